// Each predicate as a row of its own, so that a whole sentence can be checked at a glance.

import { h } from "../dom.js";
import { hueOf, roleTag, senseTag, textOf } from "./text.js";

const CONTEXT = 2; // words shown at each end of a long stretch

function shortened(words, start, end) {
  if (end - start <= 2 * CONTEXT + 1) return textOf(words, start, end);
  return `${textOf(words, start, start + CONTEXT)}… ${textOf(words, end - CONTEXT, end)}`;
}

function phrase(words, { start, head, end, role, doubtful }) {
  const { form, space_after: isSpaced } = words[head];
  return h(
    "span",
    { class: ["phrase", doubtful && "doubtful"], "--hue": hueOf(role), "data-head": head },
    roleTag(role, doubtful),
    " ",
    h(
      "span",
      {},
      shortened(words, start, head),
      h("b", {}, form),
      isSpaced && " ",
      shortened(words, head + 1, end),
    ),
  );
}

const row = (words, frame, isActive) =>
  h(
    "div",
    { class: "frame", "data-predicate": frame.predicate, "aria-current": isActive && "true" },
    h("span", { class: "name" }, h("bdi", {}, words[frame.predicate].form), senseTag(frame)),
    h(
      "span",
      { class: "phrases" },
      frame.arguments.map((argument) => phrase(words, argument)),
      !frame.arguments.length && h("span", { class: "note" }, "No arguments"),
    ),
  );

export const frameRows = ({ words, frames, right_to_left: isRightToLeft }, active = null) =>
  h(
    "div",
    { class: "frames", dir: isRightToLeft ? "rtl" : "ltr" },
    frames.map((frame) => row(words, frame, frame.predicate === active)),
  );
