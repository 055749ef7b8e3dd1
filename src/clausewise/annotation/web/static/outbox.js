// Changes on their way to the server. Each is kept in the browser until the server has stored it,
// and carries a key, so that sending it twice does no harm.

import { Failure, ask } from "./api.js";
import { dismiss, refuse, say, trouble } from "./messages.js";
import { reload, take } from "./session.js";
import { forget, keep, kept } from "./storage.js";

const TAB = crypto.randomUUID();
const PATIENCE = 15; // seconds
const waiting = [];
let sending = null;

export const pending = () => [...waiting];

/** Resolves to whether the change is stored. If it cannot be yet, it waits here. */
export async function send(name, body, summary) {
  const key = crypto.randomUUID();
  const order = Math.max(Date.now(), (waiting.at(-1)?.order ?? 0) + 1);
  const change = { name, body: { ...body, key }, summary, tab: TAB, order };
  change.isKept = keep(`outbox/${key}`, change);
  waiting.push(change);
  say("Storing…");
  await flush();
  return change.isStored === true;
}

/** Takes over what a reloaded or closed tab left unsent. */
export function recover() {
  const changes = kept("outbox/").map((change) => ({ ...change, isKept: true }));
  waiting.push(...changes.sort((one, other) => one.order - other.order));
}

export function flush() {
  sending ??= sendAll().finally(() => (sending = null));
  return sending;
}

function settle(change) {
  waiting.splice(waiting.indexOf(change), 1);
  forget(`outbox/${change.body.key}`);
}

async function sendAll() {
  let wasRefused = false;
  while (waiting.length) {
    const [change] = waiting;
    try {
      await take(await ask(change.name, change.body, PATIENCE));
      change.isStored = true;
      settle(change);
      say(`Stored: ${change.summary}`, "stored");
      if (!wasRefused) dismiss();
    } catch (failure) {
      if (!(failure instanceof Failure)) throw failure;
      if (failure.isPassing) {
        say("Not stored yet", "unstored");
        return trouble(
          failure.message,
          waiting.map(({ summary }) => summary),
        );
      }
      wasRefused = true;
      await drop(change, failure);
    }
    trouble(null);
  }
}

/** Gives up a refused change, and those that its tab made on top of it. */
async function drop(change, failure) {
  const lost = waiting.filter(({ tab }) => tab === change.tab);
  lost.forEach(settle);
  const cause = failure.isConflict
    ? "This was changed in another tab. The page now shows what is stored."
    : failure.message;
  refuse(
    cause,
    lost.map(({ summary }) => summary),
  );
  await reload(change.body.sentence).catch((error) => trouble(error.message));
}

addEventListener("beforeunload", (event) => {
  if (waiting.some(({ isKept }) => !isKept)) event.preventDefault();
});
