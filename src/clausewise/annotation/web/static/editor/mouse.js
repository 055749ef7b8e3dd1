// The mouse, on the words and on the rows of predicates.

import { byId } from "../dom.js";
import {
  makePredicate,
  movePart,
  point,
  run,
  selectArgument,
  selectRange,
  selectWord,
} from "./commands.js";
import { argumentOver, cursor } from "./cursor.js";

const words = byId("words");
let drag = null;

const wordUnder = ({ target }) => {
  const cell = target.closest?.("[data-word]");
  return cell ? Number(cell.dataset.word) : null;
};

function markDrag() {
  const { from, to, grip } = drag ?? {};
  for (const cell of words.querySelectorAll("[data-word]")) {
    const word = Number(cell.dataset.word);
    const isBetween = Math.min(from, to) <= word && word <= Math.max(from, to);
    cell.classList.toggle("dragged", from !== to && (grip ? word === to : isBetween));
  }
}

/** A click in a span selects its argument, and a second one the word itself. */
function click(word) {
  const head = argumentOver(word)?.head ?? word;
  return selectWord(word === cursor.predicate || cursor.word === head ? word : head);
}

words.addEventListener("mousedown", (event) => {
  const word = wordUnder(event);
  if (event.button !== 0 || word === null) return;
  event.preventDefault();
  words.focus({ preventScroll: true });
  if (event.detail === 2 && !event.shiftKey) return run(makePredicate, word);
  drag = { from: word, to: word, grip: event.target.closest("[data-grip]")?.dataset.grip };
});

words.addEventListener("mouseover", (event) => {
  if (!drag) return;
  drag.to = wordUnder(event) ?? drag.to;
  markDrag();
});

addEventListener("mouseup", ({ shiftKey }) => {
  if (!drag) return;
  const { from, to, grip } = drag;
  drag = null;
  markDrag();
  run(async () => {
    if (from === to && (shiftKey || cursor.moving)) return point(to, shiftKey);
    if (from === to && grip !== "head") return click(to);
    if (!grip) return selectRange(from, to);
    if (grip === "head") await selectArgument(cursor.predicate, from);
    return movePart(grip, to);
  });
});

byId("frames").addEventListener("click", ({ target }) => {
  const row = target.closest("[data-predicate]");
  if (!row) return;
  const [predicate, head] = [
    Number(row.dataset.predicate),
    target.closest("[data-head]")?.dataset.head,
  ];
  words.focus({ preventScroll: true });
  if (head) run(selectArgument, predicate, Number(head));
  else run(selectWord, predicate, { predicate });
});
