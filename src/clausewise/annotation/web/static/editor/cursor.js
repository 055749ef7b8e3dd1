// Where the user is in the sentence.

import { state, update, watch } from "../state.js";
import { hintsFor } from "./hints.js";

const NOTHING = {
  word: null,
  range: null, // [start, end) of several selected words
  asArgument: false, // the predicate's own word is selected as its argument
  moving: null, // "head", "start" or "end": the next word named is where it goes
  typed: "", // the first letter of a word that wears two
  choices: null, // the roles, senses and span that the server offers for the word
};

export const cursor = { sentence: null, hints: [], predicate: null, ...NOTHING };

export function move(parts) {
  update({ cursor: Object.assign(cursor, parts) });
}

export const select = (parts = {}) => move({ ...NOTHING, ...parts });

export const frameAt = (word) => state.sentence.frames.find(({ predicate }) => predicate === word);

export const argumentAt = (word) =>
  frameAt(cursor.predicate)?.arguments.find(({ head }) => head === word);

export const covers = ({ start, end }, word) => start <= word && word < end;

/** The argument that a word is drawn in: its own, or else the narrowest around it. */
export function argumentOver(word) {
  const around = (frameAt(cursor.predicate)?.arguments ?? []).filter((one) => covers(one, word));
  const length = ({ start, end }) => end - start;
  return argumentAt(word) ?? around.sort((one, other) => length(one) - length(other))[0];
}

export const isOnPredicate = () =>
  cursor.word !== null && cursor.word === cursor.predicate && !cursor.asArgument && !cursor.range;

export const selectedArgument = () =>
  cursor.range || isOnPredicate() ? undefined : argumentAt(cursor.word);

watch(["sentence"], () => {
  const { id = null, words = [], frames = [] } = state.sentence ?? {};
  const first = frames[0]?.predicate ?? null;
  if (id !== cursor.sentence) {
    Object.assign(cursor, NOTHING, { sentence: id, hints: hintsFor(words), predicate: first });
  } else if (id !== null && !frameAt(cursor.predicate)) {
    const next = frames.find(({ predicate }) => predicate > cursor.predicate) ?? frames.at(-1);
    Object.assign(cursor, NOTHING, { predicate: next?.predicate ?? null });
  }
});
