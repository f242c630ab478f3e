// Building the page. Strings become text nodes, so nothing from a variant is ever read as markup.

export const $ = (id) => document.getElementById(id);

function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

export function html(tag, attributes = {}, ...children) {
  return filled(document.createElement(tag), attributes, children);
}

export function svg(tag, attributes = {}, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  return filled(element, attributes, children);
}

export const capital = (text) => text.replace(/^./u, (first) => first.toUpperCase());

/** A name as the felt prints it: "perfect-pairs" is "Perfect pairs". */
export const printedName = (name) => capital(name.replace(/(\p{L})-(?=\p{L})/gu, "$1 "));

export const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
