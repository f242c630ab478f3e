// The action buttons under the felt.

import { amountAction, chosenAmount, offerAmounts, onAmountChange } from "./amount.js";
import { $, html } from "./dom.js";
import { isLess, moneyText, outcomeOf, sign, times } from "./money.js";
import { actionName, amountWords } from "./words.js";

/** The library's own actions and their keys, in the order of their buttons. */
const USUAL_KEYS = new Map([
  ["hit", "H"],
  ["stand", "S"],
  ["double", "D"],
  ["split", "P"],
  ["redraw", "W"],
  ["surrender", "U"],
  ["raise", "A"],
  ["insure", "I"],
  ["switch", "X"],
  ["decline", "N"],
]);
/** The letters that no other control has. */
const SPARE_KEYS = "EFGJKLMOQVYZ";

export const actionButtons = () => [...$("actions").children];

export const buttonFor = (action) => actionButtons().find((each) => each.dataset.action === action);

/** These keep their places while they are not legal, so that the others do not move. */
const STEADY = ["hit", "stand", "double", "split"];

/** Each action with its key. A house action has the first spare letter of its name, or any other. */
function withKeys(actions) {
  const keys = new Map([...USUAL_KEYS].filter(([action]) => actions.includes(action)));
  const spare = new Set(SPARE_KEYS);
  for (const action of actions.filter((each) => !USUAL_KEYS.has(each))) {
    const key = [...action.toUpperCase(), ...spare].find((letter) => spare.has(letter));
    spare.delete(key);
    keys.set(action, key);
  }
  return keys;
}

/** The buttons are made again only for other actions, so that the focus stays on one. */
function makeButtons(actions) {
  const keys = withKeys(actions);
  const made = actionButtons().map((button) => button.dataset.action);
  if (made.join() === [...keys.keys()].join()) return;
  const button = ([action, key]) =>
    html("button", { "data-action": action, "aria-keyshortcuts": key });
  $("actions").replaceChildren(...[...keys].map(button));
}

/** What an action costs or does, in a word or two. */
function price(action, { round }) {
  if (!round?.legal_actions.includes(action)) return "";
  const cost = round.costs[action];
  if (action === "surrender") return surrenderPrice(round);
  if (action === "switch") return switchedTotals(round);
  if (Object.hasOwn(round.settles, action)) return settlement(round.settles[action]);
  const amount = action === amountAction() ? chosenAmount() : null;
  if (action === "raise" && amount !== null) {
    return moneyText(times(amount, round.seats[0].hands.length));
  }
  if (sign(cost) > 0) return moneyText(amount ?? cost);
  if (amount !== null) return `${moneyText(amount)} free`;
  return ["double", "split"].includes(action) ? "free" : "";
}

const switchedTotals = ({ switched_totals: totals }) =>
  totals.length > 0 ? `to ${totals.join(" and ")}` : "";

function settlement(net) {
  if (sign(net) === 0) return "push";
  return `${outcomeOf(net)} ${moneyText(net)}`;
}

function surrenderPrice({ surrender_loss, surrender_loss_to_natural }) {
  if (surrender_loss === null) return "";
  const losses = new Set([surrender_loss, surrender_loss_to_natural ?? surrender_loss]);
  return `lose ${[...losses].map(moneyText).join(" or ")}`;
}

const whyNot = (action, { why_not }) => (Object.hasOwn(why_not, action) ? why_not[action] : "");

const needsAnAmount = (action) => action === amountAction() && chosenAmount() === null;

function drawButton(button, state) {
  const { action } = button.dataset;
  const legal = state.round?.legal_actions ?? [];
  const keepsItsPlace = STEADY.includes(action) && !legal.includes("decline");
  const canPay = state.affordable.includes(action) || Object.hasOwn(state.amounts, action);
  button.hidden = !keepsItsPlace && !legal.includes(action);
  button.disabled = !canPay || needsAnAmount(action);
  button.title = needsAnAmount(action) ? $("amount-note").textContent : whyNot(action, state);
  button.replaceChildren(actionName(action, state));
  const text = price(action, state);
  if (text) button.append(html("small", {}, ` ${text}`));
}

/** The choice of amounts that a table offers, if any. */
function amountOffer(state) {
  const [action] = Object.keys(state.amounts);
  if (!action) return null;
  const { least, most } = state.amounts[action];
  const [, mostAllowed] = state.round.amounts[action];
  return {
    decision: `${state.turn} ${state.game}`,
    action,
    least,
    most,
    isAllThatIsLeft: isLess(most, mostAllowed),
    ...amountWords(action, state),
  };
}

/** Say why a button is disabled, in place of the reasons for them all. */
export function explain(button) {
  if (!button.title || $("table").ariaBusy === "true") return;
  $("spoken").textContent = button.title;
  if (needsAnAmount(button.dataset.action)) return; // The picker already shows what is wrong.
  $("why-not").textContent = button.title;
  $("why-not").className = "asked";
}

// A finger cannot hover, and a disabled button gets no click.
$("actions").addEventListener("pointerup", ({ target }) => {
  const button = target.closest("button:disabled");
  if (button) explain(button);
});

export function drawActions(state) {
  makeButtons(state.actions);
  const drawButtons = () => actionButtons().forEach((button) => drawButton(button, state));
  onAmountChange(drawButtons);
  offerAmounts(amountOffer(state));
  drawButtons();
  const reasons = actionButtons().map((button) => whyNot(button.dataset.action, state));
  $("why-not").textContent = reasons.filter(Boolean).join(" ");
  $("why-not").className = "";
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

/** Disable every control, until they are next drawn. */
export function lockControls() {
  $("table").ariaBusy = "true";
  $("amount").disabled = true;
  $("felt").inert = $("felt").dataset.shows === "bet";
  for (const button of $("controls").querySelectorAll("button")) button.disabled = true;
}

/** Finish unlocking, and put the focus back on the control that had it, if that can be used. */
export function unlockControls(focused) {
  $("table").ariaBusy = "false";
  $("amount").disabled = false;
  $("felt").inert = false;
  if ($("guide").open || (focused.isConnected && !$("table").contains(focused))) return;
  const canRefocus = focused !== $("amount") && !focused.disabled && focused.checkVisibility();
  if (canRefocus) focused.focus({ preventScroll: true });
  else focusControls();
}
