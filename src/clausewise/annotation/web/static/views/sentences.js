// Searching the sentences, to reopen one.

import { ask } from "../api.js";
import { byId, counted, fill, h, onSubmit } from "../dom.js";
import { roleTag } from "../editor/text.js";
import { report } from "../queue.js";
import { loadRoles } from "../session.js";
import { state } from "../state.js";

const form = byId("search");
let latest = 0;
let timer;

export const badges = ({ status, has_draft: hasDraft, flag }) => [
  status !== "open" &&
    h("span", { class: ["badge", status] }, status === "accepted" ? "✓ Accepted" : "Skipped"),
  hasDraft && h("span", { class: "badge" }, "Edited, not yet accepted"),
  flag !== null && h("span", { class: "badge flagged" }, "⚑ ", h("bdi", {}, flag || "Flagged")),
];

export const sentenceRow = (address, id, text, ...details) =>
  h(
    "li",
    {},
    h(
      "a",
      { href: `#annotate/${address}` },
      h("span", { class: "number" }, id + 1),
      h("span", { class: "text", dir: "auto" }, text),
      h("span", { class: "details" }, details),
    ),
  );

function marked(text, query) {
  const pattern = new RegExp(`(${query.trim().replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")})`, "iu");
  const parts = query.trim() ? text.split(pattern) : [text];
  return parts.map((part, place) => (place % 2 ? h("mark", {}, part) : part));
}

async function search(offset = 0) {
  const { query, role, among } = form.elements;
  const wanted = { query: query.value, role: role.value || null, among: among.value, offset };
  const turn = ++latest;
  const { total, hits } = await ask("search", wanted);
  if (turn !== latest) return;
  const rows = hits.map((hit) =>
    sentenceRow(
      hit.id,
      hit.id,
      marked(hit.text, wanted.query),
      badges(hit),
      hit.roles.map((name) => roleTag(name)),
    ),
  );
  fill(byId("hits"), offset > 0 && [...byId("hits").children], rows);
  if (offset) rows[0]?.firstChild.focus();
  fill(byId("hit-count"), total ? counted(total, "sentence") : "No sentence matches.");
  byId("more-hits").hidden = offset + hits.length >= total;
}

export async function enter() {
  await loadRoles();
  const { role } = form.elements;
  const chosen = role.value;
  fill(
    role,
    h("option", { value: "" }, "Any"),
    state.roles.roles.map(({ name }) =>
      h("option", { value: name, selected: name === chosen }, name),
    ),
  );
  await search();
}

onSubmit(form, () => search().catch(report));
form.addEventListener("input", () => {
  clearTimeout(timer);
  timer = setTimeout(() => search().catch(report), 150);
});
byId("more-hits").addEventListener("click", () =>
  search(byId("hits").children.length).catch(report),
);
