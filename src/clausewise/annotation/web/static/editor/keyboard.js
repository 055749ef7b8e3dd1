// The keys.

import { byId, h } from "../dom.js";
import { dismiss, isRefusing } from "../messages.js";
import { field, question } from "../question.js";
import { enqueue } from "../queue.js";
import { state } from "../state.js";
import * as commands from "./commands.js";
import { select } from "./cursor.js";
import { keyName } from "./keys.js";
import { openPicker } from "./picker.js";

const { run } = commands;
const forwards = () => (state.sentence.right_to_left ? -1 : 1);

function askForNote() {
  const { flag } = state.sentence;
  question(
    "Flag this sentence",
    field("Note, to find it by later", "note", flag),
    flag === null ? ["Flag"] : ["Flag", "Remove the flag"],
    ({ note }, button) => run(commands.flag, button === "Flag" ? note.value : null),
  );
}

/** Skipping an accepted sentence withdraws it, which someone who only looked does not mean. */
function skip({ timeStamp }) {
  const leave = () => run(commands.leave, "skip", timeStamp);
  if (state.sentence.status !== "accepted") return leave();
  const effect = h(
    "p",
    {},
    "If you withdraw it, its labels are no longer exported or learnt from.",
  );
  question(
    "This sentence is accepted",
    effect,
    ["Keep it and go on", "Withdraw it"],
    (_, button) => {
      if (button === "Withdraw it") leave();
      else location.hash = state.origin ?? "annotate";
    },
  );
}

/** Each takes the event. The buttons on the page call them too. */
export const KEYS = {
  Enter: ({ timeStamp }) => run(commands.leave, "accept", timeStamp),
  ">": skip,
  "!": askForNote,
  " ": () => run(commands.makePredicate),
  Backspace: () => run(commands.remove),
  Delete: () => run(commands.remove),
  "/": openPicker,
  "=": () => run(commands.aim, "head"),
  "[": () => run(commands.aim, "start"),
  "]": () => run(commands.aim, "end"),
  ".": () => run(commands.nextDoubt),
  ArrowRight: () => run(commands.stepWord, forwards()),
  ArrowLeft: () => run(commands.stepWord, -forwards()),
  ArrowDown: () => run(commands.stepPredicate, 1),
  ArrowUp: () => run(commands.stepPredicate, -1),
  Escape() {
    dismiss();
    run(select);
  },
};

function actionFor(event) {
  const key = keyName(event);
  const { target, shiftKey } = event;
  const isCommand = (event.ctrlKey || event.metaKey) && !event.getModifierState("AltGraph");
  if (
    key === "Escape" &&
    state.view !== "annotate" &&
    !(target.type === "search" && target.value)
  ) {
    return () => (isRefusing() ? dismiss() : (location.hash = "annotate"));
  }
  if (target.closest("input, textarea, select")) return;
  if (isCommand) return key === "z" && !shiftKey && (() => enqueue(commands.undo));
  if (event.altKey && !["[", "]"].includes(event.key)) return;
  if (key === "?") return () => byId("keys").showModal();
  if (state.view !== "annotate" || !state.sentence) return;
  if (["Enter", " "].includes(key) && target.closest("a, button")) return;
  if (/^[a-z]$/.test(key)) return () => run(commands.typeLetter, key, shiftKey);
  if (/^\d$/.test(key)) return () => run(commands.typeDigit, key);
  return KEYS[key];
}

addEventListener("keydown", (event) => {
  if (event.defaultPrevented || event.isComposing || document.querySelector("dialog[open]")) return;
  const action = actionFor(event);
  if (!action) return;
  event.preventDefault();
  if (event.repeat && !event.key.startsWith("Arrow")) return;
  // So that Enter accepts next, and does not press whichever button had the focus.
  if (state.view === "annotate") byId("words").focus({ preventScroll: true });
  action(event);
});
