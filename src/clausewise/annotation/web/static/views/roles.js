// Defining, describing, renaming and merging roles, and importing an inventory.

import { ask } from "../api.js";
import { byId, counted, figure, fill, folded, h, onSubmit, quoted } from "../dom.js";
import { DIGITS, digitOf, pin } from "../editor/digits.js";
import { roleTag } from "../editor/text.js";
import { dismiss, refuse, say } from "../messages.js";
import { pending, send } from "../outbox.js";
import { field, question } from "../question.js";
import { enqueue } from "../queue.js";
import { loadRoles, take } from "../session.js";
import { state, watch } from "../state.js";

const SHOWN = 200;
export const enter = loadRoles;

function change(name, body, summary) {
  const waiting = pending().filter((other) => "name" in other.body).length;
  return send(name, { revision: state.roles.revision + waiting, ...body }, summary);
}

const rename = ({ name }) =>
  question(
    `Rename ${quoted(name)}`,
    field("New name", "to", name, { required: true }),
    ["Rename"],
    ({ to }) =>
      to.value !== name &&
      enqueue(() =>
        change("rename_role", { name, to: to.value }, `${quoted(name)} is now ${quoted(to.value)}`),
      ),
  );

const describe = ({ name, description }) =>
  question(
    `Describe ${quoted(name)}`,
    field("Description", "text", description),
    ["Store"],
    ({ text }) =>
      enqueue(() =>
        change(
          "define_role",
          { name, description: text.value },
          `the description of ${quoted(name)}`,
        ),
      ),
  );

function merge({ name, count }) {
  const others = state.roles.roles.filter((role) => role.name !== name);
  const options = others.map((role) => h("option", { value: role.name }, role.name));
  const content = h(
    "label",
    {},
    `Its ${counted(count, "label")} will have the role`,
    h("select", { name: "into", required: true }, h("option", { value: "" }, "Choose…"), options),
  );
  question(`Merge ${quoted(name)} into another role`, content, ["Merge"], ({ into }) =>
    enqueue(() =>
      change(
        "merge_roles",
        { name, into: into.value },
        `${quoted(name)} is merged into ${quoted(into.value)}`,
      ),
    ),
  );
}

const remove = ({ name }) =>
  enqueue(() => change("remove_role", { name }, `${quoted(name)} is removed`));

function row(role) {
  const control = (what) => ({
    id: `${what}-${role.colour}`,
    "aria-label": `${what} ${role.name}`,
  });
  const button = (text, act) =>
    h("button", { class: "link", ...control(text), onclick: () => act(role) }, text);
  const onchange = ({ target }) => {
    pin(role, target.value);
    draw();
  };
  return h(
    "tr",
    {},
    h("th", { scope: "row" }, roleTag(role.name)),
    h("td", {}, h("bdi", {}, role.description)),
    h("td", { class: "figure" }, figure(role.count)),
    h(
      "td",
      {},
      h(
        "select",
        { ...control("Key"), onchange },
        ["", ...DIGITS].map((digit) =>
          h("option", { value: digit, selected: digit === digitOf(role) }, digit || "–"),
        ),
      ),
    ),
    h(
      "td",
      { class: "actions" },
      button("Describe", describe),
      button("Rename", rename),
      state.roles.roles.length > 1 && button("Merge", merge),
      role.count === 0 && button("Remove", remove),
    ),
  );
}

function draw() {
  if (state.view !== "roles") return;
  const { roles } = state.roles;
  const wanted = folded(byId("role-filter").value);
  const found = roles.filter(({ name, description }) =>
    folded(`${name} ${description}`).includes(wanted),
  );
  const focused = document.activeElement.closest("#role-rows [id]")?.id;
  fill(byId("role-rows"), found.slice(0, SHOWN).map(row));
  if (focused) (byId(focused) ?? byId("role-filter")).focus();
  byId("role-table").hidden = !found.length;
  const shown = Math.min(found.length, SHOWN);
  fill(
    byId("role-count"),
    roles.length
      ? `${shown < roles.length ? `${shown} of ` : ""}${counted(roles.length, "role")}. ` +
          "A digit that no role keeps as its key offers a likely role for the selected word."
      : "No roles yet. Any names will do, such as Agent and Patient, or ARG0 and ARG1. They can be renamed and merged later.",
  );
}

onSubmit(byId("new-role"), ({ role, description }) => {
  const body = { name: role.value.trim(), description: description.value, revision: null };
  if (state.roles.roles.some(({ name }) => name === body.name)) {
    return refuse(`There is already a role ${quoted(body.name)}`);
  }
  role.form.reset();
  role.focus();
  enqueue(async () => {
    const isStored = await send("define_role", body, `the new role ${quoted(body.name)}`);
    // What was refused comes back, to be mended.
    if (!isStored && !pending().length && !role.value)
      [role.value, description.value] = [body.name, body.description];
  });
});

byId("inventory").addEventListener("change", ({ target }) => {
  const files = new FormData();
  for (const file of target.files) files.append("files", file);
  target.value = "";
  enqueue(async () => {
    say("Importing…");
    await take(await ask("import_frames", files));
    dismiss();
    say("Stored: the inventory", "stored");
  });
});
byId("role-filter").addEventListener("input", draw);
watch(["roles"], draw);
