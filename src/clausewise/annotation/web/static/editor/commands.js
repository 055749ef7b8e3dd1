// What the keys, the mouse and the buttons do. The project decides what each edit means.

import { ask } from "../api.js";
import { quoted } from "../dom.js";
import { isRefusing, say } from "../messages.js";
import { pending, send } from "../outbox.js";
import { enqueue, report } from "../queue.js";
import { knowRoles, loadRoles } from "../session.js";
import { state, watch } from "../state.js";
import {
  argumentAt,
  argumentOver,
  cursor,
  frameAt,
  isOnPredicate,
  move,
  select,
  selectedArgument,
} from "./cursor.js";
import { byUse, roleMenu, senseMenu } from "./digits.js";
import { textOf } from "./text.js";

const DOUBLE_PRESS = 300; // milliseconds: nobody has read a sentence by then
let arrived = -Infinity;

const isLeaving = () => pending().some(({ name }) => ["accept", "skip", "undo"].includes(name));

watch(["sentence"], () => {
  if (["accept", "skip"].includes(pending()[0]?.name)) arrived = performance.now();
});

/** Runs a command in its turn, unless the sentence that it was meant for has gone by then. */
export function run(command, ...values) {
  const meant = state.sentence?.id;
  return enqueue(() => {
    if (isLeaving()) return say("Nothing more can be changed until that is stored", "unstored");
    // Or a fast typist would go on, and accept, without seeing that an edit was refused.
    if (isRefusing()) return say("Read the message above, then press Esc to go on", "unstored");
    if (state.sentence && state.sentence.id === meant) return command(...values);
  });
}

const named = (start, end = start + 1) => quoted(textOf(state.sentence.words, start, end).trim());

function change(name, body, summary) {
  const { id, revision } = state.sentence;
  // Each change that still waits will raise the revision by one.
  const last = pending().findLast((other) => other.body.sentence === id)?.body.revision;
  return send(name, { sentence: id, revision: last + 1 || revision, ...body }, summary);
}

const edit = (kind, fields, summary) =>
  change("edit", { edit: { kind, predicate: cursor.predicate, ...fields } }, summary);

export async function selectWord(word, parts = {}) {
  select({ word, ...parts });
  if (cursor.predicate === null) return;
  try {
    const place = { sentence: cursor.sentence, predicate: cursor.predicate, word };
    const choices = await ask("choices", place, 5);
    await knowRoles(choices.roles.map(({ name }) => name));
    move({ choices });
  } catch (failure) {
    if (!pending().length) report(failure);
    move({ choices: { roles: byUse(), senses: [] } }); // so that edits can still be made and kept
  }
}

export const selectArgument = (predicate, head) =>
  selectWord(head, { predicate, asArgument: true });

export const selectRange = (one, other) =>
  selectWord(one, {
    range: one === other ? null : [Math.min(one, other), Math.max(one, other) + 1],
  });

/** Names a word: as the place to move something to, or else as the selection. */
export function point(word, isShifted = false) {
  const argument = selectedArgument();
  if (cursor.moving) return movePart(cursor.moving, word);
  if (!isShifted || cursor.word === null) return selectWord(word);
  if (!argument) return selectRange(cursor.word, word);
  if (word === argument.head) return setSpan(argument, word, word + 1);
  return movePart(word < argument.head ? "start" : "end", word);
}

export function typeLetter(letter, isShifted) {
  const typed = cursor.typed + letter;
  const word = cursor.hints.indexOf(typed);
  const isPrefix = word < 0 && cursor.hints.some((hint) => hint.startsWith(typed));
  move({ typed: isPrefix ? typed : "" });
  // Half a word's letters select nothing, so that no other key acts on the word before.
  if (isPrefix && !isShifted && !cursor.moving) select({ typed });
  if (word >= 0) return point(word, isShifted);
  if (isPrefix) return;
  select(); // or a digit that follows the slip would land on the word selected before
  say(`No word wears ${quoted(typed)}`);
}

export function stepWord(step) {
  const { length } = state.sentence.words;
  const word = (cursor.word ?? cursor.predicate ?? (step > 0 ? -1 : length)) + step;
  return selectWord(Math.max(0, Math.min(length - 1, word)));
}

export function stepPredicate(step) {
  const { frames } = state.sentence;
  const next = frames.at((frames.indexOf(frameAt(cursor.predicate)) + step) % frames.length);
  if (!next) return;
  select({ predicate: next.predicate });
  say(`Predicate ${named(next.predicate)}`);
}

export function nextDoubt() {
  const doubts = state.sentence.frames.flatMap(({ predicate, ...frame }) => [
    ...(frame.doubtful || frame.doubtful_sense ? [[predicate, predicate, false]] : []),
    ...frame.arguments
      .filter(({ doubtful }) => doubtful)
      .map(({ head }) => [predicate, head, true]),
  ]);
  if (!doubts.length) return say("No guess here is doubtful");
  // The guess just corrected is no longer in the list, so go on from its place.
  const order = (predicate, word, asArgument) => predicate * 1e4 + (asArgument ? word : -1);
  const here =
    cursor.word === null
      ? order(cursor.predicate, 0, false) - 1
      : order(cursor.predicate, cursor.word, !isOnPredicate());
  const [predicate, word, asArgument] = doubts.find((doubt) => order(...doubt) > here) ?? doubts[0];
  return selectWord(word, { predicate, asArgument });
}

export async function makePredicate(word = cursor.word) {
  if (word === null) return say("Type a word's letter first");
  const fields = { predicate: word };
  const isThere =
    frameAt(word) ?? (await edit("AddPredicate", fields, `${named(word)} is a predicate`));
  if (isThere || pending().length) await selectWord(word, fields);
}

export const hasMenu = () => cursor.word !== null && cursor.predicate !== null;

export const offered = () => cursor.choices?.[isOnPredicate() ? "senses" : "roles"] ?? [];

export const menu = () => (isOnPredicate() ? senseMenu : roleMenu)(offered());

export function askForWord() {
  say(cursor.word === null ? "Type a word's letter first" : "Make a predicate first, with Space");
}

export function typeDigit(digit) {
  if (!hasMenu()) return askForWord();
  const [, choice] = menu().find(([other]) => other === digit) ?? [];
  return choice ? choose(choice.name) : say(`Nothing is on ${digit}. Press / to find or create it`);
}

/** Gives the selection this role, or the selected predicate this sense. */
export async function choose(name) {
  const { word, range } = cursor;
  const summary = `${named(...(range ?? [word]))} is ${quoted(name)}`;
  const argument = selectedArgument();
  if (isOnPredicate()) {
    const { sense, doubtful, doubtful_sense: isUnsure } = frameAt(word) ?? {};
    if (sense !== name || doubtful || isUnsure) await edit("SetSense", { sense: name }, summary);
  } else if (argument) {
    const isSettled = argument.role === name && !argument.doubtful && !pending().length;
    if (!isSettled) await edit("SetRole", { head: word, role: name }, summary);
  } else {
    await edit(
      "AddArgument",
      { role: name, ...(range ? { span: range } : { head: word }) },
      summary,
    );
    if (range) await selectSpan(...range);
  }
  const isNew = !offered().some((choice) => choice.name === name);
  if (isNew && hasMenu()) await selectWord(cursor.word, { asArgument: cursor.asArgument });
}

export async function remove() {
  const { word, range } = cursor;
  if (word === null || range) return say("Type the letter of an argument or a predicate first");
  const { head } = selectedArgument() ?? (frameAt(word) ? {} : argumentOver(word)) ?? {};
  if (head === undefined && !frameAt(word)) return say(`${named(word)} has no label`);
  select();
  if (head === undefined)
    await edit("RemovePredicate", { predicate: word }, `${named(word)} is no predicate`);
  else await edit("RemoveArgument", { head }, `${named(head)} has no role`);
}

export function aim(part) {
  if (part === "head" && isOnPredicate()) return move({ asArgument: true });
  if (!selectedArgument()) return say("Type the letter of an argument's head first");
  move({ moving: part });
  say(`Type the letter of the new ${part}, or click it`);
}

export async function movePart(part, word) {
  const argument = selectedArgument();
  move({ moving: null });
  if (!argument) return;
  const { head, start, end, role } = argument;
  if (part === "start") return setSpan(argument, word, Math.max(end, word + 1));
  if (part === "end") return setSpan(argument, Math.min(start, word), word + 1);
  if (word === head) return;
  await edit("MoveHead", { head, to: word }, `the head of ${quoted(role)} is ${named(word)}`);
  if (argumentAt(word)) await selectArgument(cursor.predicate, word);
}

async function setSpan({ head, role, ...old }, start, end) {
  if (start === old.start && end === old.end) return;
  await edit("SetSpan", { head, start, end }, `${quoted(role)} is ${named(start, end)}`);
  if (!argumentAt(head)) await selectSpan(start, end);
}

/** Selects the argument with these edges, whose head the project chose. */
function selectSpan(start, end) {
  const found = frameAt(cursor.predicate)?.arguments.find(
    (a) => a.start === start && a.end === end,
  );
  return found ? selectArgument(cursor.predicate, found.head) : select();
}

/** Accepts or skips. `pressed` is when the key went down. */
export async function leave(name, pressed) {
  if (pressed - arrived < DOUBLE_PRESS && cursor.word === null) {
    return say("Stored. A second press so soon is ignored", "stored");
  }
  const { origin, sentence } = state;
  const verb = { accept: "accepted", skip: "skipped" }[name];
  if (!(await change(name, {}, `sentence ${sentence.id + 1} is ${verb}`))) return;
  if (origin) location.hash = origin;
  await loadRoles(); // their counts decide which keep a digit
  select();
}

export const flag = (note) => change("flag", { note }, note === null ? "no flag" : "the flag");

export const discard = () => change("discard", {}, "the edits are dropped");

export async function undo() {
  if (pending().length) return say("Undo must wait until the rest is stored", "unstored");
  if (!state.undo) return say("There is nothing to undo");
  const { id, description, sentence } = state.undo;
  select();
  const isStored = await send("undo", { step: id }, `undo of ${quoted(description)}`);
  if (isStored && sentence !== null && state.view !== "annotate")
    location.hash = `annotate/${sentence}`;
}
