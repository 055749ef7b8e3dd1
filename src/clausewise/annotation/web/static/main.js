// Starting the page, moving between its views, and keeping in touch with the server.

import { ask } from "./api.js";
import { byId, counted, fill } from "./dom.js";
import { say, trouble } from "./messages.js";
import { flush, pending, recover } from "./outbox.js";
import { enqueue, report } from "./queue.js";
import { loadRoles, show } from "./session.js";
import { state, update, watch } from "./state.js";
import * as annotate from "./views/annotate.js";
import * as disagreements from "./views/disagreements.js";
import * as exporting from "./views/export.js";
import * as paste from "./views/paste.js";
import * as progress from "./views/progress.js";
import * as roles from "./views/roles.js";
import * as sentences from "./views/sentences.js";

const VIEWS = { annotate, sentences, disagreements, roles, progress, paste, export: exporting };
const POLL = 1500; // milliseconds

/** Follows the address: #VIEW, or #annotate/SENTENCE/PREDICATE/WORD with the last parts optional. */
function route() {
  const [name, ...place] = location.hash.slice(1).split("/");
  const view = Object.hasOwn(VIEWS, name) ? name : "annotate";
  const isFromList = place.length > 0 && ["sentences", "disagreements"].includes(state.view);
  update({ view, origin: isFromList ? state.view : null });
  for (const other of Object.keys(VIEWS)) byId(`${other}-view`).hidden = other !== view;
  for (const link of document.querySelectorAll("nav a")) {
    link.ariaCurrent = link.hash === `#${view}` ? "page" : null;
  }
  byId(`${view}-view`).querySelector("[data-first]")?.focus();
  enqueue(() => VIEWS[view].enter?.(...place.map(Number)));
}

function drawTally() {
  const { accepted, labels, curve } = state.progress;
  const score = curve.length ? ` · F1 ${Math.round(curve.at(-1).f1)}` : "";
  fill(byId("tally"), `${counted(accepted, "sentence")} · ${counted(labels, "label")}${score}`);
}

async function poll() {
  try {
    if (pending().length) await flush();
    else if (!state.progress) await enqueue(load);
    else if (!document.hidden) {
      const [before, progress] = [state.progress, await ask("progress", {}, 15)];
      if (state.progress === before) update({ progress }); // or a change brought a newer one
      if (!pending().length) trouble(null);
    }
  } catch (error) {
    report(error);
  }
  setTimeout(poll, POLL);
}

async function load() {
  await loadRoles();
  await flush();
  if (!state.progress) await show(pending()[0]?.body.sentence ?? null);
}

watch(["progress"], drawTally);
say("Loading…");
update({ project: await (await fetch("project")).json() });
document.title = `${state.project.name} · Clausewise`;
fill(byId("project-name"), state.project.name);
recover();
say("");
enqueue(load);
route();
addEventListener("hashchange", route);
document.querySelector("nav").addEventListener("click", ({ target }) => {
  if (target.hash === location.hash) route();
});
setTimeout(poll, POLL);
