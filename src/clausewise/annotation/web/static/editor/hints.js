// The letters that words wear. They depend on the words alone, so no edit moves them.

const LETTERS = [..."abcdefghijklmnopqrstuvwxyz"];
const SMALL_WORDS = ["ADP", "AUX", "CCONJ", "DET", "PART", "SCONJ"];

const rank = ({ form, tag }) => (/[\p{L}\p{N}]/u.test(form) ? +SMALL_WORDS.includes(tag) : 2);

/** One letter for each word. In a long sentence, punctuation and small words get two. */
export function hintsFor(words) {
  const size = LETTERS.length;
  const prefixes = Math.min(size, Math.max(0, Math.ceil((words.length - size) / (size - 1))));
  const singles = LETTERS.slice(0, size - prefixes);
  const pairs = LETTERS.slice(size - prefixes).flatMap((first) => LETTERS.map((to) => first + to));
  const ranked = [...words.keys()].sort((one, other) => rank(words[one]) - rank(words[other]));
  const short = new Set(ranked.slice(0, singles.length));
  return words.map((_, word) => (short.has(word) ? singles : pairs).shift() ?? "");
}
