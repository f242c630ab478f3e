// The Hint button, and the box that presses it at every decision.

import { poll } from "./api.js";
import { actionButtons, actionName } from "./controls.js";
import { $, html } from "./dom.js";

let latest;

export function clearHint() {
  latest = null;
  $("advice").replaceChildren();
  for (const button of actionButtons) button.classList.remove("advised");
}

function show(hint, state) {
  const tell = (...parts) => $("advice").replaceChildren(...parts);
  if (hint.status === "solving") return tell("Working out this game's strategy…");
  if (hint.status !== "ready") return tell(`No hint. ${hint.why}`);
  if (hint.turn !== state.turn) return tell("No hint: this round has moved on in another tab.");

  const name = (action) => actionName(action, state);
  const advice = html("strong", {}, name(hint.action));
  const lead =
    hint.action === hint.chart_action
      ? "Basic strategy: "
      : `Too few chips to ${name(hint.chart_action).toLowerCase()}. Next best: `;
  const values = Object.entries(hint.values)
    .sort(([, first], [, second]) => second - first)
    .map(
      ([action, value]) => `${name(action)} ${value < 0 ? "−" : "+"}${Math.abs(value).toFixed(2)}`,
    );
  tell(
    html("span", {}, lead, advice),
    html("small", {}, ` Average in bets: ${values.join(" · ")}`),
  );
  actionButtons.find((button) => button.dataset.action === hint.action).classList.add("advised");
}

export function showHint(state) {
  clearHint();
  if (!state.round || state.round.over) return;
  const mine = (latest = {});
  poll(
    "hint",
    state.game,
    () => latest === mine,
    (hint) => show(hint, state),
  );
}
