// The letters that words wear. They depend on the words alone, so no edit moves them.

const LETTERS = [..."abcdefghijklmnopqrstuvwxyz"];
// Universal tags of the words that are most often predicates or heads, the likeliest last.
const LIKELY = ["ADJ", "NUM", "ADV", "PROPN", "NOUN", "PRON", "VERB"];

const rank = ({ form, tag }) => (/[\p{L}\p{N}]/u.test(form) ? -LIKELY.indexOf(tag) : 2);

/** One letter for each word. In a long sentence, those least often needed get two. */
export function hintsFor(words) {
  const size = LETTERS.length;
  const prefixes = Math.min(size, Math.max(0, Math.ceil((words.length - size) / (size - 1))));
  const singles = LETTERS.slice(0, size - prefixes);
  const pairs = LETTERS.slice(size - prefixes).flatMap((first) => LETTERS.map((to) => first + to));
  const ranked = [...words.keys()].sort((one, other) => rank(words[one]) - rank(words[other]));
  const short = new Set(ranked.slice(0, singles.length));
  return words.map((_, word) => (short.has(word) ? singles : pairs).shift() ?? "");
}
