// The keyboard. A button names its own key, in aria-keyshortcuts.

import { amountAction, chosenAmount } from "./amount.js";
import { buttonFor, explain, focusControls } from "./controls.js";
import { $ } from "./dom.js";
import { dismissNotices } from "./notices.js";

const withoutButtons = new Map([["escape", dismissNotices]]);

/** Give a key something to do that no button does. */
export function onKey(key, act) {
  withoutButtons.set(key.toLowerCase(), act);
}

function buttonWithKey(key) {
  const name = key === "+" ? "plus" : key;
  const buttons = [...document.querySelectorAll("[aria-keyshortcuts]:not([hidden])")];
  return buttons.find((each) => each.ariaKeyShortcuts.toLowerCase().split(" ").includes(name));
}

/** Letters that are typed for an amount are mistakes, and not moves, but for the amount's own. */
function isTypedAsAnAmount(key) {
  const ownKey = buttonFor(amountAction()).ariaKeyShortcuts.toLowerCase();
  return key.length === 1 && (key !== ownKey || chosenAmount() === null);
}

/** Whether the element with the focus has its own use for a key. */
function isKeptBy(target, key) {
  if (target === $("amount")) return isTypedAsAnAmount(key);
  if (key !== "enter") return false;
  return target.matches("button, a") && target.ariaPressed !== "true";
}

addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || $("guide").open) return;
  const { target } = event;
  const key = event.key.toLowerCase();
  // Typing in the game picker would jump to the game that starts with that letter.
  if (target === $("game") && /^\S$/u.test(key)) event.preventDefault();
  // A held Enter would press a button again and again.
  if (event.repeat && key === "enter") event.preventDefault();
  if (event.repeat || isKeptBy(target, key)) return;

  if (key === "escape" && target === $("amount")) focusControls();
  const isAmountEntered = key === "enter" && target === $("amount");
  const button = isAmountEntered ? buttonFor(amountAction()) : buttonWithKey(key);
  if (button) {
    event.preventDefault();
    if (button.disabled) explain(button);
    else button.click();
  } else {
    withoutButtons.get(key)?.();
  }
});
