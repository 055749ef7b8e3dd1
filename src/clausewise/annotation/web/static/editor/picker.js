// Finding or creating a role or a sense by typing.

import { byId, fill, folded, h, quoted } from "../dom.js";
import { state } from "../state.js";
import { askForWord, choose, hasMenu, offered, run } from "./commands.js";
import { cursor, isOnPredicate } from "./cursor.js";
import { roleTag } from "./text.js";

const SHOWN = 60;
const [dialog, input, list] = ["picker", "picker-text", "picker-list"].map(byId);
let place = 0;
let isReady = false;

/** The whole name first, then parts of names, then descriptions; and last, a new name. */
function matches(text) {
  const [name, wanted] = [text.trim().normalize(), folded(text)];
  const tests = [
    (choice) => choice.name === name,
    (choice) => folded(choice.name) === wanted,
    (choice) => folded(choice.name).startsWith(wanted),
    (choice) => folded(choice.name).includes(wanted),
    (choice) => folded(choice.description).includes(wanted),
  ];
  const found = [...new Set(tests.flatMap((test) => offered().filter(test)))].slice(0, SHOWN);
  return name && !found.some(tests[0]) ? [...found, { name, isNew: true }] : found;
}

function take(text, chosen) {
  dialog.close();
  run(() => {
    if (!hasMenu()) return askForWord();
    const match = matches(text)[chosen];
    if (match) return choose(match.name);
  });
}

function draw() {
  if (!isReady) return;
  const kind = isOnPredicate() ? "sense" : "role";
  const found = matches(input.value);
  place = found.length && (place + found.length) % found.length;
  const { form } = state.sentence.words[cursor.word];
  fill(byId("picker-title"), `Find or create a ${kind} for ${quoted(form)}`);
  fill(
    list,
    found.map(({ name, description, isNew }, index) =>
      h(
        "li",
        {
          id: `match-${index}`,
          role: "option",
          "aria-selected": String(index === place),
          onclick: () => take(input.value, index),
        },
        isNew || kind === "sense"
          ? h("b", {}, isNew ? `New ${kind} ${quoted(name)}` : h("bdi", {}, name))
          : roleTag(name),
        h("bdi", { class: "note" }, description),
      ),
    ),
  );
  input.setAttribute("aria-activedescendant", `match-${place}`);
  list.children[place]?.scrollIntoView({ block: "nearest" });
}

/** Opens at once, to catch the next letters, and fills once the earlier keys have had their turn. */
export function openPicker() {
  [input.value, place, isReady] = ["", 0, false];
  fill(list);
  dialog.showModal();
  run(() => {
    isReady = hasMenu();
    if (isReady) return draw();
    fill(
      byId("picker-title"),
      "First select a word, once there is a predicate. Press Esc, then its letter.",
    );
    askForWord();
  });
}

input.addEventListener("input", () => {
  place = 0;
  draw();
});
input.addEventListener("keydown", (event) => {
  // An input method uses these keys to choose its characters.
  if (event.isComposing || event.keyCode === 229) return;
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (!step && event.key !== "Enter") return;
  event.preventDefault();
  if (!step) return take(input.value, place);
  place += step;
  draw();
});
