// The three ways in which the page speaks: a status line, a refusal, and a banner for trouble.

import { byId, fill, h } from "./dom.js";

export function say(text, kind = "") {
  fill(byId("status"), text).className = kind;
}

const listed = (lead, items) => items.length > 0 && h("p", {}, `${lead}: `, items.join("; "), ".");

function sentence(text) {
  const capital = text.replace(/^\p{Ll}+(?= )/u, (word) => word[0].toUpperCase() + word.slice(1));
  return capital.replace(/(?<![.?!])$/, ".");
}

export const isRefusing = () => !byId("refusal").hidden;

/** Stays until it is dismissed, or until a later change is stored. */
export function refuse(cause, lost = []) {
  fill(byId("refusal-text"), h("strong", {}, sentence(cause)), listed("Not stored", lost));
  byId("refusal").hidden = false;
  say("");
}

export function dismiss() {
  byId("refusal").hidden = true;
  if (byId("status").className === "unstored") say("");
}

/** Shows why nothing can be stored and what is waiting. With no cause, hides the banner. */
export function trouble(cause, waiting = []) {
  const banner = byId("trouble");
  const kept = listed("Kept in this browser, to be stored as soon as possible", waiting);
  const content = h("div", {}, cause && [h("strong", {}, sentence(cause)), kept]);
  // A screen reader would read the alert again at each retry.
  if (banner.textContent !== content.textContent) fill(banner, content);
  banner.hidden = !cause;
}

byId("dismiss").addEventListener("click", dismiss);
