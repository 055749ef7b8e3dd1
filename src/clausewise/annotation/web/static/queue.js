// One thing at a time. A key that is pressed while an edit is being stored waits its turn, and so
// acts on the result of that edit.

import { Failure } from "./api.js";
import { refuse, trouble } from "./messages.js";
import { pending } from "./outbox.js";

let last = Promise.resolve();
let length = 0;

export function report(error) {
  if (!(error instanceof Failure)) reportError(error);
  else if (error.isPassing)
    trouble(
      error.message,
      pending().map(({ summary }) => summary),
    );
  else refuse(error.message);
}

export function enqueue(task) {
  const mark = (step) => (document.querySelector("main").ariaBusy = String((length += step) > 0));
  mark(1);
  last = last
    .then(task)
    .catch(report)
    .finally(() => mark(-1));
  return last;
}
