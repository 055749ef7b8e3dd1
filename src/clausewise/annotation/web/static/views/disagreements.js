// The accepted labels that disagree with the rest.

import { ask } from "../api.js";
import { byId, fill, h } from "../dom.js";
import { roleTag } from "../editor/text.js";
import { sentenceRow } from "./sentences.js";

function row({ sentence, predicate, head, role, usual, examples, text, reason }) {
  const item = sentenceRow(
    `${sentence}/${predicate}/${head}`,
    sentence,
    text,
    roleTag(role),
    "or",
    roleTag(usual, true),
    h("span", {}, reason),
  );
  const links = examples.map((id) => [" ", h("a", { href: `#annotate/${id}` }, id + 1)]);
  item.append(h("p", { class: "note" }, "Compare with sentences", links));
  return item;
}

export async function enter() {
  const found = await ask("disagreements");
  fill(
    byId("disagreement-list"),
    found.length ? found.map(row) : h("li", { class: "empty" }, "None found."),
  );
  byId("disagreement-list").querySelector("a")?.focus();
}
