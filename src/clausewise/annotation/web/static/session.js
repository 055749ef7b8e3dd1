// Bringing the server's answers into the page's state.

import { ask } from "./api.js";
import { state, update } from "./state.js";

export const loadRoles = async () => update(await ask("roles"));

/** Loads the roles if the server has named one that we do not know. */
export async function knowRoles(names) {
  const known = new Set(state.roles.roles.map(({ name }) => name));
  if (!names.every((name) => known.has(name))) await loadRoles();
}

export const rolesIn = (sentence) =>
  (sentence?.frames ?? []).flatMap((frame) => frame.arguments.map(({ role }) => role));

/** Shows a sentence, or with null the one that the project wants next. */
export const show = async (id) => take(await ask("show", { sentence: id }));

export async function take({ roles, sentence, progress }) {
  if (roles) {
    update({ roles });
    return show(state.sentence?.id ?? null); // its roles may have new names
  }
  await knowRoles(rolesIn(sentence));
  update({ sentence, progress, undo: progress.undo });
}

export async function reload(id = state.sentence?.id ?? null) {
  await loadRoles();
  await show(id);
}
