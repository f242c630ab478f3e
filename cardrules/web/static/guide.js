// How to play: a game's rules, house edges, chart and keys.

import { get, poll } from "./api.js";
import { drawChart } from "./chart.js";
import { actionButtons, buttonFor, focusControls } from "./controls.js";
import { $, html, printedName } from "./dom.js";

const BETTING_KEYS = [
  ["1–5", "Add a chip"],
  ["B", "Next betting circle"],
  ["C", "Clear the bet"],
  ["R", "Repeat the bet"],
  ["Enter", "Deal"],
];
const OTHER_KEYS = [
  ["− +", "Change an amount"],
  ["T", "Hint"],
  ["Esc", "Dismiss a notice"],
  ["?", "This page"],
];
const KEY_NAMES = new Map([
  ["insure", "insurance"],
  ["decline", "no thanks: play on"],
]);

let latestRequest = null;
let game = null; // The name of the game that the guide is for.
let guide = null; // The server's latest answer about its game.

const percent = (edge) => `${Math.abs(edge * 100).toFixed(2)}%`;
const favours = (edge) => `${percent(edge)} to the ${edge < 0 ? "player" : "house"}`;

function definition([term, meaning]) {
  return html("div", {}, html("dt", {}, term), html("dd", {}, meaning));
}

function drawSideBetEdges() {
  const edges = Object.entries(guide.side_bet_edges ?? {});
  const item = ([name, edge]) => html("li", {}, `${printedName(name)}: ${favours(edge)}`);
  const warnings = (guide.side_bet_warnings ?? []).map((warning) => html("li", {}, warning));
  $("side-bet-edges").replaceChildren(...edges.map(item), ...warnings);
}

function drawEdge() {
  const { status, why, house_edge, basic_house_edge } = guide;
  if (status === "solving") {
    $("edge").textContent = "Working it out. The first time on a machine takes a little while.";
  } else if (status === "failed") {
    $("edge").textContent = `${why} Open this page again to retry.`;
  } else if (status === "unavailable") {
    $("edge").textContent = `This game has no edge, chart or hints here. ${why}`;
  } else {
    $("edge").replaceChildren(
      html("strong", {}, favours(basic_house_edge)),
      ` if you follow the chart, and ${favours(house_edge)} with best play.`,
      " That is the average share of what you bet before the first card is dealt, without side",
      " bets, from a fresh shoe.",
      buttonFor("raise") ? " It is a share of the bet before any raise." : "",
    );
  }
}

function drawChartToFit() {
  if (!$("guide").open) return;
  const width = $("chart").clientWidth;
  $("chart").replaceChildren(...(guide?.chart ? drawChart(guide.chart, width) : []));
}

function show(answer) {
  if (JSON.stringify(answer) === JSON.stringify(guide)) return;
  if (answer.status === "failed" && guide?.rules) return;
  guide = answer;
  $("rules").replaceChildren(...(guide.rules ?? []).map(definition));
  drawSideBetEdges();
  drawEdge();
  drawChartToFit();
  $("printed-edge").textContent = "";
  if (guide.status !== "ready") return;
  const side = guide.basic_house_edge < 0 ? "Player" : "House";
  $("printed-edge").textContent = `${side} edge ${percent(guide.basic_house_edge)}`;
}

/** Fill in the guide. Asking for it also sets the solver going, so hints are ready in time. */
export function loadGuide(name) {
  if (name !== game) {
    game = name;
    guide = null;
    $("guide-title").textContent = `How to play ${game}`;
    $("printed-name").textContent = game;
    for (const id of ["rules", "side-bet-edges", "edge", "chart", "printed-edge"]) {
      $(id).replaceChildren();
    }
  }
  const request = Symbol();
  latestRequest = request;
  const ask = () => get("guide", { game });
  poll(ask, () => latestRequest === request, show);
}

function drawKeys({ words, side_bets }) {
  const actionKeys = actionButtons().map((button) => {
    const { action } = button.dataset;
    return [button.ariaKeyShortcuts, printedName(KEY_NAMES.get(action) ?? words[action])];
  });
  const bettingKeys = BETTING_KEYS.filter(([key]) => key !== "B" || side_bets.length > 0);
  const keys = [...bettingKeys, ...actionKeys, ...OTHER_KEYS];
  $("keys").replaceChildren(...keys.map(definition));
}

export function openGuide(state) {
  loadGuide(state.game);
  drawKeys(state);
  $("guide").showModal();
  drawChartToFit();
  $("pages").scrollTop = 0;
}

for (const button of document.querySelectorAll("[data-go-to]")) {
  button.addEventListener("click", () => {
    $(button.dataset.goTo).scrollIntoView();
    $("pages").focus();
  });
}
$("close-guide").addEventListener("click", () => $("guide").close());
$("guide").addEventListener("click", ({ target }) => {
  const isOnBackdrop = target === $("guide");
  if (isOnBackdrop) $("guide").close();
  // The paging keys work only while the pages have the focus.
  else $("pages").focus({ preventScroll: true });
});
// The focus would go back to How to play, and Enter would open it again in place of dealing.
$("guide").addEventListener("close", focusControls);
addEventListener("resize", drawChartToFit);
