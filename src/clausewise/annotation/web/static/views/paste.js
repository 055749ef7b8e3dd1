// Labelling pasted text.

import { byId, h } from "../dom.js";
import { frameRows } from "../editor/frames.js";
import { knowRoles, rolesIn } from "../session.js";
import { slowForm } from "./slow.js";

const form = byId("paste");

slowForm(
  form,
  byId("labelled"),
  "Labelling…",
  ({ text }) => ["label", { text: text.value }],
  async (sentences) => {
    await knowRoles(sentences.flatMap(rolesIn));
    return sentences.map((sentence) =>
      h(
        "article",
        {},
        h("p", { class: "text", dir: sentence.right_to_left ? "rtl" : "ltr" }, sentence.text),
        frameRows(sentence),
        !sentence.frames.length && h("p", { class: "note" }, "The model finds no predicate."),
      ),
    );
  },
);

form.addEventListener("keydown", ({ key, ctrlKey, metaKey }) => {
  if (key === "Enter" && (ctrlKey || metaKey)) form.requestSubmit();
});
