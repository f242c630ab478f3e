// The picker for an action that can be taken for more or less. One decision has at most one.

import { $, html } from "./dom.js";
import { fromHundredths, hundredths, isLess, moneyText, readAmount } from "./money.js";

const STEPS = [25, 50, 100, 500, 2500, 10_000, 50_000, 500_000]; // In hundredths of a chip.
const MOST_PRESSES = 10;

let range = null; // The offer: its decision, its action, its least and most amounts, and its words.
let amount = null; // Null while the field holds no amount in the range.
let isPlayersOwn = false; // Whether the player has chosen the amount. Nothing else then changes it.
let changed = () => {};

export function onAmountChange(callback) {
  changed = callback;
}

export const amountAction = () => range?.action;

export const chosenAmount = () => amount;

/** What is wrong with an amount, or with null, a text that is none. */
function problemWith(given) {
  if (given === null) return "Type a number above 0, with at most two decimals.";
  if (isLess(given, range.least)) return `The least is ${moneyText(range.least)}.`;
  if (!isLess(range.most, given)) return "";
  if (range.isAllThatIsLeft) return `You have only ${moneyText(range.most)}.`;
  return `The most is ${moneyText(range.most)}.`;
}

function take(given) {
  const problem = problemWith(given);
  amount = problem ? null : given;
  $("amount-less").disabled = amount !== null && !isLess(range.least, amount);
  $("amount-more").disabled = amount !== null && !isLess(amount, range.most);
  $("amount-least").disabled = false;
  $("amount-most").disabled = false;
  $("amount").ariaInvalid = amount === null;
  $("amount-note").textContent = problem || range.note;
  changed();
}

/** Put an amount in the field, or the nearest that the range allows. */
function fillIn(wanted) {
  let nearest = wanted;
  if (isLess(wanted, range.least)) nearest = range.least;
  if (isLess(range.most, wanted)) nearest = range.most;
  $("amount").value = moneyText(nearest);
  take(nearest);
}

function chooseAmount(wanted) {
  isPlayersOwn = true;
  fillIn(wanted);
}

/** Fill in a hint's amount, unless the player has chosen one. */
export function suggestAmount(wanted) {
  if (!isPlayersOwn) fillIn(wanted);
}

/** Offer a choice of amounts, or with null, take the picker away. A decision starts at the most. */
export function offerAmounts(offer) {
  if (offer?.decision !== range?.decision) isPlayersOwn = false;
  range = offer;
  $("amount-picker").hidden = !range;
  if (!range) return;
  $("amount-least").replaceChildren(html("small", {}, "Min "), moneyText(range.least));
  $("amount-most").replaceChildren(html("small", {}, "Max "), moneyText(range.most));
  $("amount-label").textContent = range.label;
  if (isPlayersOwn) take(amount ?? readAmount($("amount").value));
  else fillIn(range.most);
}

/** Go up or down to the next round number. */
function step(direction) {
  const span = hundredths(range.most) - hundredths(range.least);
  const size = STEPS.find((each) => span <= each * MOST_PRESSES) ?? STEPS.at(-1);
  const steps = hundredths(amount ?? range.most) / size;
  const next = direction > 0 ? Math.floor(steps) + 1 : Math.ceil(steps) - 1;
  chooseAmount(fromHundredths(next * size));
}

$("amount-least").addEventListener("click", () => chooseAmount(range.least));
$("amount-most").addEventListener("click", () => chooseAmount(range.most));
$("amount-less").addEventListener("click", () => step(-1));
$("amount-more").addEventListener("click", () => step(+1));
$("amount").addEventListener("focus", () => $("amount").select());
$("amount").addEventListener("input", () => {
  isPlayersOwn = true;
  take(readAmount($("amount").value));
});
