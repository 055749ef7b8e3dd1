// A form whose request may take seconds.

import { ask } from "../api.js";
import { fill, h, onSubmit } from "../dom.js";

/** On submit, sends what `request` makes of the fields, and puts `shown(answer)` in `place`. */
export function slowForm(form, place, waiting, request, shown) {
  onSubmit(form, async (fields) => {
    if (form.ariaBusy === "true") return;
    form.ariaBusy = "true";
    fill(place, h("p", { class: "note" }, waiting));
    try {
      fill(place, await shown(await ask(...request(fields))));
    } catch (failure) {
      fill(place, h("p", { class: "notice" }, `That did not work: ${failure.message}`));
    }
    form.ariaBusy = "false";
  });
}
