// The picker for an action that can be taken for more or less. One decision has at most one.

import { $, html } from "./dom.js";
import { fromHundredths, hundredths, isLess, moneyText, readAmount } from "./money.js";

const STEPS = [25, 50, 100, 500, 2500, 10_000, 50_000, 500_000]; // In hundredths of a chip.
const MOST_PRESSES = 10;

let range = null; // The action, and its least and most amounts.
let amount = null; // Null while the field holds no amount in the range.
let changed = () => {};

export function onAmountChange(callback) {
  changed = callback;
}

export const amountAction = () => range?.action;

export const chosenAmount = () => amount;

const isInRange = (given) => !isLess(given, range.least) && !isLess(range.most, given);

function drawButtons() {
  const isLeast = amount !== null && !isLess(range.least, amount);
  const isMost = amount !== null && !isLess(amount, range.most);
  $("amount-less").disabled = isLeast;
  $("amount-more").disabled = isMost;
  $("amount-least").disabled = false;
  $("amount-most").disabled = false;
  $("amount").ariaInvalid = amount === null;
}

/** Choose an amount, or the nearest that the range allows. */
export function chooseAmount(wanted) {
  amount = wanted;
  if (isLess(wanted, range.least)) amount = range.least;
  if (isLess(range.most, wanted)) amount = range.most;
  $("amount").value = moneyText(amount);
  drawButtons();
  changed();
}

/** Offer a choice of amounts, starting at the most, or with null, take the picker away. */
export function offerAmounts(offer) {
  range = offer;
  $("amount-picker").hidden = !range;
  if (!range) return;
  const least = moneyText(range.least);
  const most = moneyText(range.most);
  $("amount-least").replaceChildren(html("small", {}, "Min "), least);
  $("amount-most").replaceChildren(html("small", {}, "Max "), most);
  $("amount").ariaLabel = `Amount, from ${least} to ${most}`;
  chooseAmount(range.most);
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
  const typed = readAmount($("amount").value);
  amount = typed !== null && isInRange(typed) ? typed : null;
  drawButtons();
  changed();
});
