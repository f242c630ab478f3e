// Notices. They have a strip of their own above the felt, so they never cover a card.

import { $, html } from "./dom.js";

function notice(text, kind) {
  const dismiss = html("button", { "aria-label": "Dismiss" });
  const element = html("div", { class: "notice", "data-kind": kind }, html("p", {}, text), dismiss);
  dismiss.addEventListener("click", () => element.remove());
  return element;
}

function replace(kind, texts) {
  const shown = [...$("notices").querySelectorAll(`[data-kind="${kind}"]`)];
  const shownTexts = shown.map((element) => element.textContent);
  // A screen reader would read the same words out again.
  if (shownTexts.join("\n") === texts.join("\n")) return;
  for (const element of shown) element.remove();
  $("notices").append(...texts.map((text) => notice(text, kind)));
}

/** Say what happened at the table, in place of what was last said of it. */
export const notify = (...texts) => replace("table", texts);

/** Say what is wrong with the connection, or with no text, that nothing is. */
export const notifyOfConnection = (...texts) => replace("connection", texts);

export const dismissNotices = () => $("notices").replaceChildren();
