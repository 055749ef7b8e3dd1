// Downloading the corpus, and saving a model.

import { byId, h } from "../dom.js";
import { slowForm } from "./slow.js";

const forShell = (path) => (/^[\w./-]+$/.test(path) ? path : `'${path.replaceAll("'", "'\\''")}'`);

const notice = (warnings) =>
  warnings.length > 0 &&
  h(
    "div",
    { class: "notice" },
    warnings.map((line) => h("div", {}, line)),
  );

slowForm(
  byId("export"),
  byId("exported"),
  "Writing…",
  ({ to }) => ["export", { to: to.value }],
  ({ name, text, warnings }) => {
    const link = h("a", { download: name, href: URL.createObjectURL(new Blob([text])) }, name);
    link.click();
    return [h("p", {}, "Sent to your downloads: ", link), notice(warnings)];
  },
);

slowForm(
  byId("save-model"),
  byId("saved"),
  "Training…",
  () => ["save_model"],
  ({ folder, warnings }) => [
    h("p", {}, "Saved. To label a file with it:"),
    h("pre", {}, `clausewise roles label ${forShell(folder)} INPUT`),
    notice(warnings),
  ],
);
