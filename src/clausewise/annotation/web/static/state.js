// What the server last told us. Nothing is written here before the server has stored it.

export const state = {
  project: null,
  sentence: null,
  roles: { revision: 0, roles: [] },
  progress: null,
  undo: null, // the last step as this tab saw it, so that it cannot undo another tab's unawares
  view: null,
  origin: null, // the list that the sentence was opened from
};

const listeners = [];

/** Calls `listener` whenever one of the named parts is set. */
export function watch(names, listener) {
  listeners.push({ names, listener });
}

export function update(parts) {
  Object.assign(state, parts);
  for (const { names, listener } of listeners) {
    if (names.some((name) => name in parts)) listener();
  }
}
