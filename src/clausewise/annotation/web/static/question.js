// A small form in a dialog.

import { byId, fill, h, kbd, onSubmit } from "./dom.js";

/** `answer` gets the form's fields, and the name of the button that was pressed. */
export function question(title, content, buttons, answer) {
  const dialog = byId("question");
  const [first, ...others] = buttons;
  const form = h(
    "form",
    {},
    h("h2", { id: "question-title" }, title),
    content,
    h(
      "p",
      { class: "buttons" },
      h("button", { class: "primary", value: first }, first, " ", kbd("Enter")),
      others.map((name) => h("button", { value: name }, name)),
      h("button", { type: "button", onclick: () => dialog.close() }, "Cancel ", kbd("Esc")),
    ),
  );
  onSubmit(form, (fields, button) => {
    dialog.close();
    answer(fields, button.value);
  });
  fill(dialog, form).showModal();
  form.querySelector("input")?.select();
}

export const field = (label, name, value, attributes = {}) =>
  h(
    "label",
    {},
    label,
    h("input", { name, value, dir: "auto", autocomplete: "off", ...attributes }),
  );
