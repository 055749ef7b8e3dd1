// What the browser keeps for this project, across reloads and closed tabs.

import { state } from "./state.js";

const full = (name) => `clausewise/${state.project.id}/${name}`;

/** Whether the value could be kept: the browser's disk may be full too. */
export function keep(name, value) {
  try {
    localStorage.setItem(full(name), JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}

export const forget = (name) => localStorage.removeItem(full(name));

/** The values whose names start with `prefix`. */
export const kept = (prefix) =>
  Object.keys(localStorage)
    .filter((name) => name.startsWith(full(prefix)))
    .map((name) => JSON.parse(localStorage.getItem(name)));
