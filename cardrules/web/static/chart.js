// The strategy chart. It never scrolls sideways: a table with more columns than fit is cut into
// several, each with its own headings.

import { html } from "./dom.js";

const NEVER = "-";

// In pixels.
const ROW_LABEL_WIDTH = 72;
const NARROWEST_CELL = 26;
const LETTER_WIDTH = 8.6;

function move(tag, code, chart) {
  const meaning = chart.legend[code] ?? "";
  const element = html(tag, { class: "move", "data-move": code[0], title: meaning }, code);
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
function columnWidth({ columns, rows }) {
  const words = [
    ...columns.flatMap((name) => name.split(" ")),
    ...rows.flatMap((row) => row.cells),
  ];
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
  const headings = columns.map((name) => html("th", { scope: "col" }, name));
  const head = html(
    "thead",
    {},
    html("tr", {}, title),
    html("tr", {}, html("th", { scope: "col" }, "You"), ...headings),
  );
  const rows = section.rows.map(({ hand, cells }) => {
    const moves = cells.slice(start, end).map((code) => move("td", code, chart));
    return html("tr", {}, rowLabel(hand), ...moves);
  });
  const labelColumn = html("colgroup", {}, html("col", { class: "labels" }));
  const element = html("table", {}, labelColumn, head, html("tbody", {}, ...rows));
  element.style.setProperty("--cells", `${columns.length * columnWidth(section)}px`);
  return element;
}

function tablesOf(section, width, chart) {
  const count = section.columns.length;
  const mostColumns = Math.max(1, Math.floor((width - ROW_LABEL_WIDTH) / columnWidth(section)));
  const parts = Math.ceil(count / mostColumns);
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
  const tables = chart.sections.flatMap((section) => tablesOf(section, width, chart));
  return [
    html("h3", {}, "Basic strategy"),
    html("ul", { class: "legend" }, ...legend),
    html("p", { class: "footnote" }, chart.footnote),
    html("div", { class: "tables" }, ...tables),
  ];
}
