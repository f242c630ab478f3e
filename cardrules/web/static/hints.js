// The hint above the action buttons.

import { amountAction, suggestAmount } from "./amount.js";
import { get, poll } from "./api.js";
import { watched } from "./connection.js";
import { actionButtons, buttonFor } from "./controls.js";
import { $, html } from "./dom.js";
import { moneyText } from "./money.js";
import { actionName } from "./words.js";

let latestRequest = null;
let hasFailed = false;

/** Whether the hint that was last asked for got no answer. */
export const hintHasFailed = () => hasFailed;

const tell = (...parts) => $("advice").replaceChildren(...parts);

export function clearHint() {
  latestRequest = null;
  hasFailed = false;
  tell();
  $("why-not").className = "";
  for (const button of actionButtons()) button.classList.remove("advised");
}

function valueText(value, places) {
  const digits = Math.abs(value).toFixed(places);
  if (Number(digits) === 0) return digits;
  return value < 0 ? `−${digits}` : `+${digits}`;
}

/** The advised action first, and then the others from best to worst. */
function valuesLine({ action, values, amounts }, name) {
  const others = Object.keys(values).filter((other) => other !== action);
  others.sort((first, second) => values[second] - values[first]);
  const isClose = others.some((other) => Math.abs(values[other] - values[action]) < 0.01);
  const places = isClose ? 3 : 2;
  const items = [action, ...others].map((each) => {
    const label = Object.hasOwn(amounts, each) ? `${name(each)} ${moneyText(amounts[each])}:` : name(each);
    const item = `${label} ${valueText(values[each], places)}`;
    return html("span", {}, item);
  });
  const spaced = items.flatMap((item) => [" · ", item]).slice(1);
  return html("small", {}, " Average in bets: ", ...spaced);
}

function lead({ action, chart_action, amounts }, name) {
  if (action === chart_action) return "Basic strategy: ";
  const wanted = name(chart_action).toLowerCase();
  const howMuch = Object.hasOwn(amounts, chart_action) ? " in full" : "";
  return `Too few chips to ${wanted}${howMuch}. Next best: `;
}

function advise(hint, state) {
  const name = (action) => actionName(action, state);
  const hasAmount = hint.action === amountAction() && hint.amount !== null;
  const advice = hasAmount ? `${name(hint.action)} ${moneyText(hint.amount)}` : name(hint.action);
  tell(html("span", {}, lead(hint, name), html("strong", {}, advice)), valuesLine(hint, name));
  if (hint.best !== hint.action) {
    const reason = ` ${name(hint.best)} is better for just these cards, but not for all such hands.`;
    $("advice").append(html("small", { class: "exception" }, reason));
  }
  buttonFor(hint.action).classList.add("advised");
  if (hasAmount) suggestAmount(hint.amount);
}

/** Show a hint for the hand on the screen. If the table has moved on, call `catchUp` instead. */
export function showHint(state, catchUp) {
  clearHint();
  if (!state.round || state.round.over) return;
  const request = Symbol();
  latestRequest = request;
  const ask = () => watched(get("hint", { game: state.game }));
  const isWanted = () => latestRequest === request;
  poll(ask, isWanted, (hint) => {
    if (hint.turn !== state.turn) {
      hasFailed = hint.status === "failed";
      tell(hasFailed ? `No hint. ${hint.why}` : "");
      if (!hasFailed) catchUp();
    } else if (hint.status === "ready") {
      advise(hint, state);
    } else {
      tell(
        hint.status === "solving" ? "Working out this game's strategy…" : `No hint. ${hint.why}`,
      );
    }
  });
}
