// What the browser keeps for this project, across reloads and closed tabs.

import { state } from "./state.js";

const full = (name) => `clausewise/${state.project.id}/${name}`;

/** The browser's storage may be full too, or switched off. */
function attempt(use, otherwise) {
  try {
    return use(localStorage);
  } catch {
    return otherwise;
  }
}

/** Gives whether the value could be kept. */
export const keep = (name, value) =>
  attempt((storage) => storage.setItem(full(name), JSON.stringify(value)) ?? true, false);

export const forget = (name) => attempt((storage) => storage.removeItem(full(name)));

/** The values whose names start with `prefix`. */
export const kept = (prefix) =>
  attempt((storage) => Object.entries(storage), [])
    .filter(([name]) => name.startsWith(full(prefix)))
    .map(([, text]) => JSON.parse(text));
