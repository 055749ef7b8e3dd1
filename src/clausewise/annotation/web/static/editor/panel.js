// Beside the sentence: what can be done with the selection, and by which key.

import { byId, fill, h, kbd, quoted } from "../dom.js";
import { state } from "../state.js";
import { choose, hasMenu, menu, offered, run, selectWord } from "./commands.js";
import { argumentOver, cursor, frameAt, isOnPredicate, selectedArgument } from "./cursor.js";
import { roleMenu } from "./digits.js";
import { KEYS } from "./keyboard.js";
import { roleTag, textOf } from "./text.js";

const KEY_NAMES = { " ": "Space", ArrowDown: "↓" };

/** A button hands the focus back to the sentence, where Enter accepts. */
export const pressing = (action) => (event) => {
  byId("words").focus({ preventScroll: true });
  if (event.detail < 2) action(event);
};

const action = (key, text) =>
  h("button", { onclick: pressing(KEYS[key]) }, kbd(KEY_NAMES[key] ?? key), h("span", {}, text));

const entry = (digit, { name, description }, isSense) => [
  kbd(digit),
  h(
    "span",
    {},
    isSense ? h("bdi", { class: "sense-name" }, name) : roleTag(name),
    " ",
    h("bdi", { class: "note" }, description),
  ),
];

function choices() {
  const current = isOnPredicate() ? frameAt(cursor.word)?.sense : selectedArgument()?.role;
  const entries = cursor.choices ? menu() : [];
  const more = offered().length - entries.length;
  return h(
    "div",
    { class: "menu" },
    entries.map(([digit, choice]) =>
      h(
        "button",
        {
          "aria-pressed": String(choice.name === current),
          title: choice.description,
          onclick: pressing(() => run(choose, choice.name)),
        },
        entry(digit, choice, isOnPredicate()),
      ),
    ),
    action(
      "/",
      more > 0 ? `Find among ${more} more, or create` : `New ${isOnPredicate() ? "sense" : "role"}`,
    ),
  );
}

function selection() {
  const { words } = state.sentence;
  const { word, range, predicate } = cursor;
  const text = quoted(textOf(words, ...(range ?? [word, word + 1])).trim());
  const argument = selectedArgument();
  const around = !argument && !range && word !== predicate && argumentOver(word);
  const title = isOnPredicate() ? `Sense of ${text}` : hasMenu() ? `Role of ${text}` : text;
  return [
    h(
      "h2",
      {},
      title,
      hasMenu() && !isOnPredicate() && h("small", {}, ` for ${quoted(words[predicate].form)}`),
    ),
    hasMenu() && choices(),
    h(
      "div",
      { class: "menu" },
      argument && action("Backspace", "Remove the argument"),
      argument && [
        action("=", "Move its head"),
        action("[", "Move its start"),
        action("]", "Move its end"),
      ],
      word !== predicate &&
        !range &&
        action(" ", frameAt(word) ? "Go to this predicate" : "Make it a predicate"),
      around &&
        h(
          "button",
          { onclick: pressing(() => run(selectWord, around.head)) },
          kbd(cursor.hints[around.head]),
          h("span", {}, "Select the ", roleTag(around.role), " around it"),
        ),
      !argument && frameAt(word) && action("Backspace", "Remove the predicate"),
      isOnPredicate() && action("=", "Give it a role of its own"),
    ),
  ];
}

function overview() {
  const { frames } = state.sentence;
  const isDoubtful = (guess) => guess.doubtful || guess.doubtful_sense;
  const doubts = frames.flatMap((frame) => [frame, ...frame.arguments]).filter(isDoubtful).length;
  const fixed = roleMenu([]);
  return [
    h("h2", {}, "Type a word's letter"),
    h(
      "p",
      { class: "note" },
      "Then a digit gives it a role, ",
      kbd("Space"),
      " makes it a predicate, and ",
      kbd("Backspace"),
      " removes its label.",
    ),
    fixed.length > 0 &&
      h(
        "div",
        { class: "menu" },
        fixed.map(([digit, role]) => h("div", {}, entry(digit, role))),
      ),
    (doubts > 0 || frames.length > 1) &&
      h(
        "div",
        { class: "menu" },
        doubts > 0 && action(".", `Next doubtful guess, of ${doubts}`),
        frames.length > 1 && action("ArrowDown", `Next predicate, of ${frames.length}`),
      ),
  ];
}

export const drawPanel = () => fill(byId("panel"), cursor.word === null ? overview() : selection());
