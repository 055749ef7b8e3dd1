// The sentence, with the spans of one predicate.

import { byId, fill, h } from "../dom.js";
import { state } from "../state.js";
import { argumentOver, covers, cursor, frameAt, selectedArgument } from "./cursor.js";
import { hueOf, roleTag, senseTag } from "./text.js";

// The blocks of Unicode that run from right to left.
const RIGHT_TO_LEFT =
  /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\u{10800}-\u{10fff}\u{1e800}-\u{1efff}]/u;

function tagsOf(frame, word) {
  const own = frame.arguments.filter(({ head }) => head === word);
  return h(
    "span",
    {},
    frame.predicate === word && senseTag(frame),
    own.map(({ role, doubtful }) => roleTag(role, doubtful, { "data-grip": "head", title: role })),
  );
}

function spoken(word, argument) {
  const [own, isHead] = [frameAt(word), argument?.head === word];
  return [
    state.sentence.words[word].form,
    own && `predicate ${own.sense}`,
    argument && `${isHead ? "head of" : "in"} ${argument.role}`,
    (own?.doubtful || own?.doubtful_sense || (isHead && argument.doubtful)) && "doubtful",
    `key ${[...cursor.hints[word]].join(" ")}`,
  ]
    .filter(Boolean)
    .join(", ");
}

function cell({ form, lemma, tag }, word, outline) {
  const frame = frameAt(cursor.predicate);
  const argument = argumentOver(word);
  const selected = selectedArgument();
  const hint = cursor.hints[word];
  const grip = (edge) => h("span", { class: ["grip", edge], "data-grip": edge });
  const labelled = state.sentence.frames.map((other) => [other, tagsOf(other, word)]);
  return h(
    "span",
    {
      id: `word-${word}`,
      role: "option",
      "aria-label": spoken(word, argument),
      "aria-selected": String(word === cursor.word),
      "data-word": word,
      "--hue": argument && hueOf(argument.role),
      class: [
        "word",
        frameAt(word) && "predicate",
        word === cursor.predicate && "active",
        argument && ["inside", argument.doubtful && "doubtful"],
        argument?.start === word && "first",
        argument?.end === word + 1 && "last",
        argument?.head === word && "head",
        outline && covers(outline, word) && "outlined",
      ],
    },
    h("span", { class: ["hint", !hint.startsWith(cursor.typed) && "ruled-out"], dir: "ltr" }, hint),
    h(
      "span",
      { class: "band", title: `${lemma} · ${tag}` },
      selected?.start === word && grip("start"),
      // A bracket takes the sentence's direction, which mirrors it.
      h(/[\p{L}\p{N}]/u.test(form) ? "bdi" : "span", { class: "form" }, form),
      selected?.end === word + 1 && grip("end"),
    ),
    // The other predicates' names take up their room unseen, so no word moves between predicates.
    h(
      "span",
      { class: "tags" },
      labelled.map(([other, tags]) => {
        tags.className = other === frame ? "shown" : "";
        return tags.hasChildNodes() && tags;
      }),
    ),
  );
}

/** The browser does not reorder boxes, so a run of words in the other direction is set here. */
function inRuns(cells, words, isRightToLeft) {
  const sides = words.map(({ form }) => (/\p{L}/u.test(form) ? RIGHT_TO_LEFT.test(form) : null));
  const runs = [];
  for (let start = 0; start < cells.length;) {
    let end = start + 1;
    if (sides[start] === !isRightToLeft) {
      const stop = sides.indexOf(isRightToLeft, start);
      end = sides.lastIndexOf(!isRightToLeft, stop < 0 ? sides.length : stop) + 1;
    }
    const run = cells.slice(start, end);
    const dir = isRightToLeft ? "ltr" : "rtl";
    runs.push(run.length > 1 ? h("span", { dir, role: "presentation" }, run) : run);
    start = end;
  }
  return runs;
}

export function drawWords() {
  const { words, right_to_left: isRightToLeft } = state.sentence;
  const isNew = cursor.word !== cursor.predicate && !selectedArgument();
  const [start, end] = cursor.range ?? (isNew ? cursor.choices?.span : null) ?? [];
  const cells = words.map((entry, word) => cell(entry, word, { start, end }));
  const list = fill(byId("words"), inRuns(cells, words, isRightToLeft));
  list.dir = isRightToLeft ? "rtl" : "ltr";
  list.classList.toggle("long", words.length > 45);
  list.classList.toggle("aiming", Boolean(cursor.moving || cursor.typed));
  if (cursor.word === null) list.removeAttribute("aria-activedescendant");
  else list.setAttribute("aria-activedescendant", `word-${cursor.word}`);
}
