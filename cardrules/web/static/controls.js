// The buttons under the felt, and their keys.

import { $, capital, html } from "./dom.js";
import { sign, size } from "./money.js";

const ALWAYS_SHOWN = ["hit", "stand", "double", "split"];

export const actionButtons = [...document.querySelectorAll("[data-action]")];

/** An action's label: the game's own word, if it has one. */
export function actionName(action, { words, round }) {
  const plain = {
    insure: "Insurance",
    decline: round?.phase === "insurance" ? "No insurance" : "Play on",
  };
  return (words[action] === action && plain[action]) || capital(words[action]);
}

export function drawActions(state) {
  const legal = state.round?.legal_actions ?? [];
  for (const button of actionButtons) {
    const { action } = button.dataset;
    const usual = ALWAYS_SHOWN.includes(action) && !legal.includes("decline");
    const cost = state.round?.costs[action];
    const price =
      cost && sign(cost) ? size(cost) : cost && ["double", "split"].includes(action) && "free";
    button.hidden = !usual && !legal.includes(action);
    button.disabled = !state.affordable.includes(action);
    button.title = button.disabled && cost ? `That takes ${price} chips.` : "";
    button.replaceChildren(actionName(action, state), price ? html("small", {}, ` ${price}`) : "");
  }
  $("hint").disabled = !legal.length;
  $("controls").dataset.stage = legal.length ? "playing" : "betting";
}

/** Disable every control, and return a function that puts the focus back afterwards. */
export function lock() {
  const focused = document.activeElement;
  for (const button of $("controls").querySelectorAll("button")) button.disabled = true;
  return () => {
    if (!$("controls").contains(focused) || $("guide").open) return;
    (focused.disabled || !focused.checkVisibility()
      ? $($("controls").dataset.stage)
      : focused
    ).focus({
      preventScroll: true,
    });
  };
}

/** A click that is not the second of a double click, which may land on the next decision. */
export function onSingleClick(button, act) {
  button.addEventListener("click", (event) => event.detail > 1 || act());
}

addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey || $("guide").open) return;
  if (key === "Enter" && event.repeat) return event.preventDefault();
  if (event.repeat || target.matches(key === "Enter" ? "button, a, select" : "select")) return;
  const button = [...document.querySelectorAll("[aria-keyshortcuts]")].find(
    (each) => !each.hidden && each.ariaKeyShortcuts.toLowerCase() === key.toLowerCase(),
  );
  if (!button) return;
  event.preventDefault();
  button.click();
});
