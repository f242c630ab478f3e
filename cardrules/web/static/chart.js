// The strategy chart. It never scrolls sideways: a table with more columns than fit first has its
// house actions' names shortened, and is then cut into several, each with its own headings.

import { html } from "./dom.js";

const NEVER = "-";

// In pixels.
const ROW_LABEL_WIDTH = 72;
const NARROWEST_CELL = 26;
const LETTER_WIDTH = 8.6;

/** The house actions in a code such as "swap/S". The library's own moves are capital letters. */
const namesIn = (code) => code.split("/").filter((part) => /^[a-z]/.test(part));

/** Three letters for each house action. One that starts like an earlier one ends in a number. */
function shortNamesOf(chart) {
  const shortNames = new Map();
  for (const name of new Set(Object.keys(chart.legend).flatMap(namesIn))) {
    const taken = [...shortNames.values()];
    let short = name.slice(0, 3);
    for (let number = 2; taken.includes(short); number++) short = name.slice(0, 2) + number;
    shortNames.set(name, short);
  }
  return shortNames;
}

/** "swap/S" is "swa /S", which can take two lines. */
function cellText(code, shortNames) {
  if (shortNames.size === 0) return code;
  const parts = code.split("/").map((part) => shortNames.get(part) ?? part);
  return parts.join(" /");
}

function move(tag, code, chart, shortNames = new Map()) {
  const text = cellText(code, shortNames);
  const meaning = chart.legend[code] ?? "";
  const element = html(tag, { class: "move", "data-move": code[0], title: meaning }, text);
  element.classList.toggle("short", text !== code);
  element.classList.toggle("never", code === NEVER);
  element.style.background = chart.colors[code];
  return element;
}

/** "doubled hard 14 (4+ cards)" is "hard 14" over "(4+ cards)". The title says the rest. */
function rowLabel(hand) {
  const [name, cards] = hand.split(/ (?=\()/);
  const lastWords = name.split(" ").slice(-2).join(" ");
  const label = html("th", { scope: "row" }, lastWords);
  if (cards) label.append(html("small", {}, ` ${cards}`));
  return label;
}

/** The width that a section's columns need, for the longest word in a heading or a cell. */
function columnWidth({ columns, rows, shortNames }) {
  const texts = rows.flatMap((row) => row.cells).map((code) => cellText(code, shortNames));
  const words = [...columns, ...texts].flatMap((text) => text.split(" "));
  const longest = Math.max(...words.map((word) => word.length));
  return Math.max(NARROWEST_CELL, longest * LETTER_WIDTH);
}

function columnsTitle(section, shown) {
  const isWhole = shown.length === section.columns.length;
  if (isWhole) return section.columns_title;
  return `${section.columns_title}: ${shown[0]} to ${shown.at(-1)}`;
}

/** A section's columns from `start` up to `end`. */
function table(section, start, end, chart) {
  const columns = section.columns.slice(start, end);
  const title = html(
    "th",
    { colspan: columns.length + 1, class: "title" },
    html("b", {}, section.title),
    " ",
    html("span", {}, columnsTitle(section, columns)),
  );
  // The key is among the headings, so that it stays in view. No line breaks after a colon.
  const key = [...section.shortNames].map(([name, short]) => `${short}:\u00a0${name}`);
  if (key.length > 0) title.append(html("span", { class: "short-names" }, key.join(", ")));
  const headings = columns.map((name) => html("th", { scope: "col" }, name));
  const head = html(
    "thead",
    {},
    html("tr", {}, title),
    html("tr", {}, html("th", { scope: "col" }, "You"), ...headings),
  );
  const rows = section.rows.map(({ hand, cells }) => {
    const moves = cells.slice(start, end).map((code) => move("td", code, chart, section.shortNames));
    return html("tr", {}, rowLabel(hand), ...moves);
  });
  const labelColumn = html("colgroup", {}, html("col", { class: "labels" }));
  const element = html("table", {}, labelColumn, head, html("tbody", {}, ...rows));
  element.style.setProperty("--cells", `${columns.length * columnWidth(section)}px`);
  return element;
}

function mostColumns(section, width) {
  return Math.max(1, Math.floor((width - ROW_LABEL_WIDTH) / columnWidth(section)));
}

/** A section with the short names that it needs, which is none if the whole names fit. */
function withShortNames(section, width, chart) {
  const whole = { ...section, shortNames: new Map() };
  if (mostColumns(whole, width) >= section.columns.length) return whole;
  const used = section.rows.flatMap((row) => row.cells).flatMap(namesIn);
  const needed = [...shortNamesOf(chart)].filter(([name]) => used.includes(name));
  return { ...section, shortNames: new Map(needed) };
}

function tablesOf(section, width, chart) {
  const count = section.columns.length;
  const parts = Math.ceil(count / mostColumns(section, width));
  const columnsEach = Math.ceil(count / parts);
  const tables = [];
  for (let start = 0; start < count; start += columnsEach) {
    tables.push(table(section, start, start + columnsEach, chart));
  }
  return tables;
}

/** The chart's heading, legend and tables, for a space `width` pixels wide. */
export function drawChart(chart, width) {
  const legend = Object.entries(chart.legend)
    .filter(([code, meaning]) => code !== meaning) // A house action's name says it all.
    .map(([code, meaning]) => html("li", {}, move("b", code, chart), meaning));
  const sections = chart.sections.map((section) => withShortNames(section, width, chart));
  const tables = sections.flatMap((section) => tablesOf(section, width, chart));
  return [
    html("h3", {}, "Basic strategy"),
    html("ul", { class: "legend" }, ...legend),
    html("p", { class: "footnote" }, chart.footnote),
    html("div", { class: "tables" }, ...tables),
  ];
}
