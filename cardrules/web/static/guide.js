// How to play: a game's rule sheet, house edge and chart.

import { poll } from "./api.js";
import { $, capital, html } from "./dom.js";

let latest;
let loaded = false;

const percent = (edge) => `${Math.abs(edge * 100).toFixed(2)}%`;
const favours = (edge) => `${percent(edge)} to the ${edge < 0 ? "player" : "house"}`;
const define = ([term, meaning]) => [html("dt", {}, term), html("dd", {}, meaning)];

function cell(tag, code, meaning = "") {
  return html(tag, { class: "move", "data-move": code[0].toUpperCase(), title: meaning }, code);
}

function chartTable({ title, columns, rows }, legend) {
  const head = html(
    "tr",
    {},
    html("td"),
    ...columns.map((name) => html("th", { scope: "col" }, name)),
  );
  const body = rows.map(({ hand, cells }) =>
    html(
      "tr",
      {},
      html("th", { scope: "row" }, hand),
      ...cells.map((code) => cell("td", code, legend[code])),
    ),
  );
  const table = html(
    "table",
    {},
    html("caption", {}, title),
    html("thead", {}, head),
    html("tbody", {}, ...body),
  );
  return html("div", { class: "section", tabindex: 0, role: "group", "aria-label": title }, table);
}

function show({ rules, status, why, chart, house_edge, basic_house_edge }) {
  loaded = status !== undefined; // A failed request has none, and opening the guide tries again.
  if (rules && !$("rules").firstChild) $("rules").append(...rules.flatMap(define));
  if (status !== "ready") {
    $("edge").textContent = why
      ? `This game has no edge, chart or hints here. ${why}`
      : "Working it out. The first time on a machine takes a little while.";
    return;
  }
  $("printed-edge").textContent =
    `${basic_house_edge < 0 ? "Player" : "House"} edge ${percent(basic_house_edge)}`;
  $("edge").replaceChildren(
    html("strong", {}, favours(basic_house_edge)),
    ` by the chart, and ${favours(house_edge)} with best play: the share of each opening bet, on average, from a fresh shoe.`,
  );
  const legend = Object.entries(chart.legend).map(([code, meaning]) =>
    html("li", {}, cell("b", code), meaning),
  );
  $("chart").replaceChildren(
    html("h3", {}, "Basic strategy"),
    html("ul", { class: "legend" }, ...legend),
    ...chart.sections.map((section) => chartTable(section, chart.legend)),
  );
}

/** Fill in the guide. Asking for it also sets the solver going, so hints are ready in time. */
export function loadGuide(game) {
  const mine = (latest = {});
  $("guide-title").textContent = `How to play ${game}`;
  $("printed-name").textContent = game;
  for (const id of ["rules", "edge", "chart", "printed-edge"]) $(id).replaceChildren();
  poll("guide", game, () => latest === mine, show);
}

export function openGuide({ game, words }) {
  if (!loaded) loadGuide(game);
  const special = { insure: "insurance", decline: "no insurance, or play on" };
  const actions = [...document.querySelectorAll("[data-action]")].map((button) => [
    button.ariaKeyShortcuts,
    capital(special[button.dataset.action] ?? words[button.dataset.action]),
  ]);
  const betting = [
    ["1–5", "Add a chip"],
    ["C", "Clear the bet"],
    ["R", "Repeat the bet"],
    ["Enter", "Deal"],
  ];
  $("keys").replaceChildren(
    ...[...betting, ...actions, ["T", "Hint"], ["?", "This page"]].flatMap(define),
  );
  $("guide").showModal();
}
