// Requests to the server.

import { state } from "./state.js";

const GONE = "The server does not answer. If it has stopped, run the same command again.";
// No connection, another project on this port, a proxy with nothing behind it, or a full disk.
const PASSING = [0, 412, 502, 503, 504, 507];

export class Failure extends Error {
  constructor(status, message) {
    super(message);
    this.isPassing = PASSING.includes(status);
    this.isConflict = status === 409;
  }
}

/** The answer to a request, or a `Failure`. `patience` is in seconds. */
export async function ask(name, body = {}, patience = 3600) {
  let response, answer;
  try {
    response = await fetch(`api/${name}`, {
      method: "POST",
      headers: { "Clausewise-Project": state.project.id },
      body: body instanceof FormData ? body : JSON.stringify(body),
      signal: AbortSignal.timeout(1000 * patience),
    });
    answer = await response.json();
  } catch {
    throw new Failure(0, GONE);
  }
  if (!response.ok) throw new Failure(response.status, answer.error);
  return answer;
}
