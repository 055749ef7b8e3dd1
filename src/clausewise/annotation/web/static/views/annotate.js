// The view with the sentence in hand.

import { byId, fill, h } from "../dom.js";
import { discard, run, selectArgument, undo } from "../editor/commands.js";
import { cursor, frameAt } from "../editor/cursor.js";
import { frameRows } from "../editor/frames.js";
import { KEYS } from "../editor/keyboard.js";
import "../editor/mouse.js";
import { drawPanel, pressing } from "../editor/panel.js";
import { drawWords } from "../editor/words.js";
import { pending } from "../outbox.js";
import { enqueue } from "../queue.js";
import { show } from "../session.js";
import { state, watch } from "../state.js";
import { badges } from "./sentences.js";

let opened = null; // the sentence that the address named
let drawn = null; // the sentence and the word that were last scrolled to

export async function enter(sentence, predicate, head) {
  opened = Number.isInteger(sentence) ? sentence : null;
  if (!pending().length) await show(opened);
  if (state.sentence && frameAt(predicate)) await selectArgument(predicate, head);
  byId("words").focus({ preventScroll: true });
}

function drawAbout({ id, status, has_draft: hasDraft, held_aside: isHeldAside, flag }) {
  fill(
    byId("about"),
    h("h2", {}, `Sentence ${id + 1}`),
    badges({ status, has_draft: hasDraft, flag }),
    isHeldAside &&
      h("span", { class: "badge" }, "Kept aside: no guesses, so that it can test the model"),
    hasDraft &&
      h("button", { class: "link", onclick: pressing(() => run(discard)) }, "Drop my edits"),
  );
}

function drawRemarks({ frames, disagreements, status }) {
  fill(
    byId("remarks"),
    disagreements.map(({ predicate, head, reason }) =>
      h(
        "p",
        { class: "notice" },
        "A label disagrees with the rest: ",
        reason,
        " ",
        h(
          "button",
          { class: "link", onclick: pressing(() => run(selectArgument, predicate, head)) },
          "Select it",
        ),
      ),
    ),
    !frames.length &&
      status !== "accepted" &&
      h(
        "p",
        { class: "note" },
        "No predicate yet. Type a word's letter and Space, or accept the sentence if it has none.",
      ),
  );
}

function drawNotices() {
  const { notices, verdict, advice } = state.progress;
  const lines = [...notices, ...(verdict === "stopped paying" ? [advice] : [])];
  const place = byId("model-notices");
  if (place.textContent === lines.join("")) return; // or each poll would undo a selection in it
  fill(
    place,
    lines.map((line) => h("p", { class: "notice" }, line)),
  );
}

function follow({ id }) {
  // A reload must come back to a sentence that was reopened, and not to the next one.
  const isReopened = state.sentence.status !== "open" || id === opened;
  history.replaceState(null, "", isReopened ? `#annotate/${id}` : "#annotate");
  const word = cursor.word ?? cursor.predicate;
  if (drawn?.id !== id) scrollTo(0, 0);
  else if (drawn.word !== word) byId(`word-${word}`)?.scrollIntoView({ block: "nearest" });
  drawn = { id, word };
}

function draw() {
  const { sentence, progress, view } = state;
  byId("verdicts").hidden = view !== "annotate" || !sentence;
  byId("undo").title = state.undo?.description ?? "There is nothing to undo";
  byId("undo").ariaDisabled = String(!state.undo);
  if (!progress || view !== "annotate") return;
  // Once shown, its steps stay until they have all been taken.
  if (!state.roles.roles.length) byId("welcome").hidden = false;
  else if (progress.accepted) byId("welcome").hidden = true;
  byId("finished").hidden = Boolean(sentence);
  byId("editor").hidden = !sentence;
  if (!sentence) return history.replaceState(null, "", "#annotate");
  drawAbout(sentence);
  drawWords();
  drawRemarks(sentence);
  drawPanel();
  fill(byId("text"), sentence.text);
  fill(byId("frames"), frameRows(sentence, cursor.predicate));
  // The user may already have asked for another place, which must not be overwritten.
  if (!location.hash || location.hash.startsWith("#annotate")) follow(sentence);
}

watch(["sentence", "cursor", "view"], draw);
watch(["progress"], drawNotices);
for (const [id, key] of Object.entries({ accept: "Enter", skip: ">", flag: "!" })) {
  byId(id).addEventListener("click", pressing(KEYS[key]));
}
byId("undo").addEventListener("click", () => {
  byId("words").focus({ preventScroll: true });
  enqueue(undo);
});
byId("help").addEventListener(
  "click",
  pressing(() => byId("keys").showModal()),
);
