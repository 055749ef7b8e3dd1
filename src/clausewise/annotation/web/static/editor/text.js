// Words as text, and roles as coloured names.

import { h } from "../dom.js";
import { state } from "../state.js";

export const textOf = (words, start, end) =>
  words
    .slice(start, end)
    .map((word) => word.form + (word.space_after ? " " : ""))
    .join("");

/** Steps of the golden angle keep the hues of any few roles far apart. */
export function hueOf(name) {
  const colour = state.roles.roles.find((role) => role.name === name)?.colour ?? 0;
  return (250 + 137.5 * colour) % 360;
}

export const doubt = () =>
  h("b", { class: "doubt", role: "img", "aria-label": "doubtful", title: "A doubtful guess" }, "?");

export const roleTag = (name, isDoubtful = false, attributes = {}) =>
  h(
    "span",
    { class: ["tag", isDoubtful && "doubtful"], "--hue": hueOf(name), ...attributes },
    h("bdi", {}, name),
    isDoubtful && doubt(),
  );

export function senseTag(frame) {
  const isDoubtful = frame.doubtful || frame.doubtful_sense;
  return h(
    "span",
    { class: ["tag", "sense", isDoubtful && "doubtful"], title: frame.sense },
    h("bdi", {}, frame.sense),
    isDoubtful && doubt(),
  );
}
