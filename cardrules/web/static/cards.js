// Cards, drawn as SVG on a 100 by 140 grid, so that they need no font for their suits.

import { html, svg } from "./dom.js";
import { FACE_DOWN } from "./frames.js";

const SUITS = {
  S: {
    name: "spades",
    outline: "M0-10C3-5 9-2 9 3c0 5-6 6-8 2 0 2 1 4 3 5h-8c2-1 3-3 3-5-2 4-8 3-8-2 0-5 6-8 9-13z",
  },
  H: {
    name: "hearts",
    outline: "M0 10C-3 5-9.5 1-9.5-4c0-6.5 8-7.5 9.5-1.5C1.5-11.5 9.5-10.5 9.5-4 9.5 1 3 5 0 10z",
  },
  D: {
    name: "diamonds",
    outline: "M0-10.5Q3.5-4.5 8 0 3.5 4.5 0 10.5-3.5 4.5-8 0-3.5-4.5 0-10.5z",
  },
  C: {
    name: "clubs",
    outline:
      "M-2.8-2a4.6 4.6 0 1 1 5.6 0A4.6 4.6 0 1 1 1 4c0 3 1 5 3 6h-8c2-1 3-3 3-6a4.6 4.6 0 1 1-1.8-6z",
  },
};
const JOKER = "JK";
const STAR = "M0-10 2.6-3.6 9.5-3.1 4.2 1.4 5.9 8.1 0 4.4-5.9 8.1-4.2 1.4-9.5-3.1-2.6-3.6z";
const RANK_NAMES = { A: "ace", T: "10", J: "jack", Q: "queen", K: "king" };

// The heights of the pips in the two side columns, and in the middle one.
const PIPS = {
  2: { sides: [], middle: [34, 106] },
  3: { sides: [], middle: [34, 70, 106] },
  4: { sides: [34, 106], middle: [] },
  5: { sides: [34, 106], middle: [70] },
  6: { sides: [34, 70, 106], middle: [] },
  7: { sides: [34, 70, 106], middle: [52] },
  8: { sides: [34, 70, 106], middle: [52, 88] },
  9: { sides: [31, 57, 83, 109], middle: [70] },
  T: { sides: [31, 57, 83, 109], middle: [44, 96] },
};
const HEADWEAR = {
  K: "M40 35l-2-13 7 6 5-8 5 8 7-6-2 13z",
  Q: "M41 35l-2-8 5 2 2-5 4 3 4-3 2 5 5-2-2 8z",
  J: "M39 36c-2-9 9-12 17-9l8-5-2 8c1 2 0 4-1 6z",
};
const HAIR = {
  K: "M40 34h20l2 14-6 4-6 7-6-7-6-4z",
  Q: "M41 33h18c4 8 2 14 6 22H35c4-8 2-14 6-22z",
  J: "M40 34h20l2 13H38z",
};

export function cardName(card) {
  if (card === FACE_DOWN) return "face-down card";
  if (card === JOKER) return "joker";
  const [rank, suit] = card;
  return `${RANK_NAMES[rank] ?? rank} of ${SUITS[suit].name}`;
}

/** A suit's symbol. Those in the lower half of a card are upside down. */
function pip(suit, x, y, scale, turn = y > 70 ? 180 : 0) {
  const transform = `translate(${x} ${y}) scale(${scale}) rotate(${turn})`;
  return svg("path", { d: SUITS[suit].outline, transform });
}

const bothWaysUp = (half) => [half(), svg("g", { transform: "rotate(180 50 70)" }, half())];

function corner(rank, suit) {
  const narrow = rank === "T" ? { textLength: 21, lengthAdjust: "spacingAndGlyphs" } : {};
  const letter = svg("text", { x: 14, y: 24, ...narrow }, rank === "T" ? "10" : rank);
  return svg("g", {}, letter, pip(suit, 14, 37, 0.75));
}

function royal(rank) {
  return svg(
    "g",
    {},
    svg("path", { d: "M28 70c0-12 8-17 22-19 14 2 22 7 22 19z" }),
    svg("path", { class: "gold", d: "M38 54l12 16 12-16-4-1-8 10-8-10z" }),
    svg("path", { class: `hair ${rank}`, d: HAIR[rank] }),
    svg("ellipse", { class: "skin", cx: 50, cy: 41, rx: 7.5, ry: 9 }),
    svg("path", { class: "features", d: "M46 40h2m4 0h2m-6 5.5q2 1 4 0" }),
    svg("path", { class: "gold", d: HEADWEAR[rank] }),
  );
}

function centre(rank, suit) {
  if (rank === "A") return [pip(suit, 50, 70, 2.5)];
  if (rank in HEADWEAR) {
    const frame = svg("rect", { class: "frame", x: 27, y: 16, width: 46, height: 108, rx: 3 });
    return [frame, ...bothWaysUp(() => royal(rank))];
  }
  const { sides, middle } = PIPS[rank];
  return [
    ...sides.flatMap((y) => [pip(suit, 35, y, 0.95), pip(suit, 65, y, 0.95)]),
    ...middle.map((y) => pip(suit, 50, y, 0.95)),
  ];
}

/** The face of a card that is too small for its pips to be counted. */
function largeIndex(rank, suit) {
  const enlarged = svg("g", { transform: "translate(-2 -4) scale(1.7)" }, corner(rank, suit));
  return svg("g", { class: "large" }, enlarged, pip(suit, 68, 108, 2.2, 0));
}

function suitedFace(rank, suit) {
  const corners = bothWaysUp(() => corner(rank, suit));
  return [svg("g", { class: "full" }, ...corners, ...centre(rank, suit)), largeIndex(rank, suit)];
}

/** A star, and the word down its edge. */
function jokersFace() {
  const star = (x, y, scale) =>
    svg("path", { d: STAR, transform: `translate(${x} ${y}) scale(${scale})` });
  const letters = () =>
    svg("g", {}, ...[..."JOKER"].map((each, row) => svg("text", { x: 13, y: 20 + 17 * row }, each)));
  const index = svg("g", {}, star(22, 26, 2), svg("text", { x: 22, y: 72 }, "JK"));
  return [
    svg("g", { class: "full" }, ...bothWaysUp(letters), star(50, 70, 2.6)),
    svg("g", { class: "large" }, index, star(68, 108, 2.2)),
  ];
}

/** A card such as "TH", a joker, or a face-down one. */
export function drawCard(card) {
  const labels = { role: "img", "aria-label": cardName(card), "data-card": card };
  if (card === FACE_DOWN) return html("div", { class: "card back", ...labels });
  const [rank, suit] = card;
  const kind = card === JOKER ? "joker" : SUITS[suit].name;
  const parts = card === JOKER ? jokersFace() : suitedFace(rank, suit);
  const face = svg("svg", { viewBox: "0 0 100 140", "aria-hidden": true }, ...parts);
  return html("div", { class: `card ${kind}`, ...labels }, face);
}
