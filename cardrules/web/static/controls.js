// The action buttons under the felt.

import { amountAction, chosenAmount, offerAmounts, onAmountChange } from "./amount.js";
import { $, html } from "./dom.js";
import { moneyText, sign } from "./money.js";
import { actionName } from "./words.js";

const DOUBLE_CLICK_MS = 250;

export const actionButtons = [...document.querySelectorAll("[data-action]")];

export const buttonFor = (action) => actionButtons.find((each) => each.dataset.action === action);

/** These keep their places while they are not legal, so that the others do not move. */
const STEADY = ["hit", "stand", "double", "split"];

/** What an action costs, in a word or two. */
function price(action, { round }) {
  const cost = round?.costs[action];
  if (cost === undefined) return "";
  if (action === "surrender") return surrenderPrice(round);
  const amount = action === amountAction() ? chosenAmount() : null;
  if (sign(cost) > 0) return moneyText(amount ?? cost);
  if (amount !== null) return `${moneyText(amount)} free`;
  return ["double", "split"].includes(action) ? "free" : "";
}

function surrenderPrice({ surrender_loss, surrender_loss_to_natural }) {
  if (surrender_loss === null) return "";
  const losses = new Set([surrender_loss, surrender_loss_to_natural ?? surrender_loss]);
  return `lose ${[...losses].map(moneyText).join(" or ")}`;
}

function drawButton(button, state) {
  const { action } = button.dataset;
  const legal = state.round?.legal_actions ?? [];
  const keepsItsPlace = STEADY.includes(action) && !legal.includes("decline");
  const canPay = state.affordable.includes(action) || action in state.amounts;
  const needsAnAmount = action === amountAction() && chosenAmount() === null;
  button.hidden = !keepsItsPlace && !legal.includes(action);
  button.disabled = !canPay || needsAnAmount;
  button.title = legal.includes(action) && !canPay ? "You have too few chips for that." : "";
  button.replaceChildren(actionName(action, state));
  const text = price(action, state);
  if (text) button.append(html("small", {}, ` ${text}`));
}

export function drawActions(state) {
  const drawButtons = () => actionButtons.forEach((button) => drawButton(button, state));
  const [action] = Object.keys(state.amounts);
  onAmountChange(drawButtons);
  offerAmounts(action ? { action, ...state.amounts[action] } : null);
  drawButtons();
  const isPlaying = Boolean(state.round && !state.round.over);
  $("hint").disabled = !isPlaying;
  $("controls").dataset.stage = isPlaying ? "playing" : "betting";
}

/** The fields of a request to take an action. */
export function actionRequest(action) {
  return action === amountAction() ? { action, amount: chosenAmount() } : { action };
}

/** Put the focus where Enter deals and Tab reaches the buttons. */
export function focusControls() {
  $($("controls").dataset.stage).focus({ preventScroll: true });
}

/** Disable every control, and return a function that puts the focus back afterwards. */
export function lockControls() {
  const focused = document.activeElement;
  $("table").ariaBusy = "true";
  $("amount").disabled = true;
  $("felt").inert = $("felt").dataset.shows === "bet";
  for (const button of $("controls").querySelectorAll("button")) button.disabled = true;
  return function unlock() {
    $("table").ariaBusy = "false";
    $("amount").disabled = false;
    $("felt").inert = false;
    if (!$("table").contains(focused) || $("guide").open) return;
    const canRefocus = focused !== $("amount") && !focused.disabled && focused.checkVisibility();
    if (canRefocus) focused.focus({ preventScroll: true });
    else focusControls();
  };
}

let lastPress = { button: null, time: 0 };

/**
 * Listen for presses that are meant. A browser counts any clicks within about half a second as a
 * double click, so two quick hits look like one. A second click is taken for an accident only if
 * it is too quick to follow a look at the cards, or if another button has come under the pointer.
 */
export function onPress(button, act) {
  button.addEventListener("click", (event) => {
    const isTooQuick = event.timeStamp - lastPress.time < DOUBLE_CLICK_MS;
    const isAccident = event.detail > 1 && (isTooQuick || button !== lastPress.button);
    if (isAccident) return;
    lastPress = { button, time: event.timeStamp };
    act();
  });
}
