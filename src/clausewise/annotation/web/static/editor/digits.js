// Which digit gives which role. Common roles keep theirs, so that the fingers can learn them, and
// the digits that are left offer the likeliest other roles for the selected word.

import { state, watch } from "../state.js";
import { keep, kept } from "../storage.js";

export const DIGITS = [..."0123456789"];
const MOST_FIXED = 6;
const SMALL_SCHEME = 60; // roles. A larger one has roles by frame, so few are of general use.

// By a role's colour, which outlasts a renaming. `own` has the user's choices; "" is no digit.
let pins = { own: {}, given: {} };

export const digitOf = (role) => pins.own[role.colour] ?? pins.given[role.colour] ?? "";

export const byUse = () => state.roles.roles.toSorted((one, other) => other.count - one.count);

function common() {
  const { roles } = state.roles;
  if (roles.length <= DIGITS.length) return roles;
  const total = roles.reduce((sum, { count }) => sum + count, 0);
  const isSmall = roles.length <= SMALL_SCHEME;
  const enough = total * (isSmall ? 0.04 : 0.12);
  // A digit is lost less easily than it is won, as the fingers have learnt it by then.
  const isUsed = ({ count, colour }) =>
    count >= Math.max(5, colour in pins.given ? enough / 2 : enough);
  // Until use tells, the first roles of a small scheme are taken for its main ones.
  const first = isSmall && total < 100 ? roles.slice(0, 4) : [];
  const wanting = byUse().filter((role) => isUsed(role) || first.includes(role));
  const most = wanting.toSorted(
    (one, other) => (other.colour in pins.given) - (one.colour in pins.given),
  );
  return most.slice(0, MOST_FIXED).sort((one, other) => one.colour - other.colour);
}

function assign() {
  const taken = new Set(state.roles.roles.map(({ colour }) => pins.own[colour]));
  const wanting = common().filter(({ colour }) => !(colour in pins.own));
  const given = {};
  const give = (colour, digit) => digit && !taken.has(digit) && taken.add((given[colour] = digit));
  for (const { colour } of wanting) give(colour, pins.given[colour]);
  for (const { colour } of wanting.filter(({ colour }) => !(colour in given))) {
    give(
      colour,
      DIGITS.find((digit) => !taken.has(digit)),
    );
  }
  pins.given = given;
  keep("digits", pins);
}

export function pin(role, digit) {
  for (const [colour, other] of Object.entries(pins.own)) {
    if (digit && other === digit) delete pins.own[colour];
  }
  pins.own[role.colour] = digit;
  assign();
}

/** Pairs of a digit and a role, from choices that come likeliest first. */
export function roleMenu(choices) {
  const pinned = state.roles.roles.filter(digitOf);
  const others = choices.filter(({ name }) => !pinned.some((role) => role.name === name));
  return DIGITS.map((digit) => {
    const role = pinned.find((role) => digitOf(role) === digit);
    return [
      digit,
      role ? (choices.find(({ name }) => name === role.name) ?? role) : others.shift(),
    ];
  }).filter(([, choice]) => choice);
}

export const senseMenu = (choices) =>
  choices.slice(0, 10).map((choice, place) => [String((place + 1) % 10), choice]);

watch(["project"], () => (pins = kept("digits")[0] ?? pins));
watch(["roles"], assign);
