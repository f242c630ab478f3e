// Building the page. Strings become text nodes, so nothing from a variant is ever read as markup.

export const $ = (id) => document.getElementById(id);

function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

export const html = (tag, attributes = {}, ...children) =>
  filled(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

export const capital = (text) => text.replace(/^./u, (first) => first.toUpperCase());

export const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
