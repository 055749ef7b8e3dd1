// Building elements. Strings only ever become text nodes, so no text can become markup.

export const byId = (id) => document.getElementById(id);

const present = (children) => children.flat(Infinity).filter((child) => child || child === 0);

/** Replaces an element's children. Lists are flattened, and null and false are left out. */
export function fill(element, ...children) {
  element.replaceChildren(...present(children));
  return element;
}

function dress(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name === "class") element.setAttribute(name, present([value]).join(" "));
    else if (value === null || value === undefined || value === false) continue;
    else if (name.startsWith("--")) element.style.setProperty(name, value);
    else element.setAttribute(name, value);
  }
  return fill(element, children);
}

export const h = (tag, attributes = {}, ...children) =>
  dress(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  dress(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

export const kbd = (key) => h("kbd", {}, key);

/** The user's own text within a sentence of ours, which its direction must not reorder. */
export const quoted = (text) => `“\u2068${text}\u2069”`;

export const figure = (number) => Math.round(number).toLocaleString("en");

export const counted = (number, noun) => `${figure(number)} ${noun}${number === 1 ? "" : "s"}`;

/** Text as it is compared when someone types to find it. */
export const folded = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase().trim();

export function onSubmit(form, handle) {
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    handle(form.elements, event.submitter);
  });
}
