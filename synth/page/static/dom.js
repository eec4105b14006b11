// Building elements. Strings only ever become text nodes, so no cell can be markup.

export const $ = (id) => document.getElementById(id);

function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element[name] = value;
    else if (name === "style") Object.assign(element.style, value);
    else if (value != null) element.setAttribute(name, value);
  }
  element.append(...present(children));
  return element;
}

const present = (children) => children.flat(Infinity).filter(Boolean);

export const html = (tag, attributes = {}, ...children) =>
  filled(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

export const number = (n) => n.toLocaleString("en");
export const counted = (n, noun) => `${number(n)} ${noun}${n === 1 ? "" : "s"}`;
export const quoted = (text) => (text === null ? "nothing" : `“${text}”`);

// As a person types it: two quotation marks stand for empty text.
const NO_TEXT = '""';
export const toOutput = (typed) => (typed === NO_TEXT ? "" : typed || null);
export const toTyped = (output) => (output === "" ? NO_TEXT : (output ?? ""));

export const replace = (parent, ...children) => parent.replaceChildren(...present(children));

// Redraws, and gives the focus back to the element with the same `data-key`.
export function keepingFocus(draw) {
  const { key } = document.activeElement.dataset;
  draw();
  if (key) document.querySelector(`[data-key="${CSS.escape(key)}"]`)?.focus({ preventScroll: true });
}
