// Fits what is on the felt into the window, so that a whole round is always in view.
//
// The felt takes the height that the header, notices and controls leave. Its contents are tried
// at one size of card after another, to find the largest that fits. Where that would be small,
// the felt is "tight": its text shrinks and its ornaments go. If the smallest cards do not fit, it is
// "cramped" too: cards show only their tops, and text is at its least. Only then does it scroll.

import { $ } from "./dom.js";

// In pixels.
const LARGEST_CARD = 124;
const SMALLEST_ROOMY_CARD = 64;
const SMALLEST_CARD = 34;
const CLOSE_ENOUGH = 3; // Each size that is tried costs a layout.
const ROOMY_HAND = 156;
const NARROW_HAND = 104;
const NARROWEST_HAND = 80;
const NARROWEST_PAY_TABLE = 172;

const felt = $("felt");

const fits = () => $("layout").offsetHeight <= felt.clientHeight;

function fitsWithCards(width) {
  felt.style.setProperty("--largest-card", `${width}px`);
  return fits();
}

/** Use the widest cards that fit, or else `least`. */
function growCards(least) {
  let fitting = least;
  let tooWide = LARGEST_CARD + 1;
  while (tooWide - fitting > CLOSE_ENOUGH) {
    const width = Math.floor((fitting + tooWide) / 2);
    if (fitsWithCards(width)) fitting = width;
    else tooWide = width;
  }
  fitsWithCards(fitting);
}

/** Put the hands in as few rows as the width allows, and share them evenly between those. */
function arrangeHands(leastWidth) {
  const hands = $("hands");
  const count = Math.max(1, hands.children.length);
  const mostInARow = Math.max(1, Math.floor(hands.clientWidth / leastWidth));
  const rows = Math.ceil(count / mostInARow);
  hands.style.setProperty("--columns", Math.ceil(count / rows));
}

function fitRound() {
  arrangeHands(NARROW_HAND);
  const handWidth = $("hands").firstChild?.offsetWidth;
  const isRoomy = handWidth > ROOMY_HAND && fitsWithCards(SMALLEST_ROOMY_CARD);
  felt.classList.toggle("tight", !isRoomy);
  if (!fitsWithCards(SMALLEST_CARD)) arrangeHands(NARROWEST_HAND);
  felt.classList.toggle("cramped", !fits());
  if (!felt.matches(".cramped")) growCards(isRoomy ? SMALLEST_ROOMY_CARD : SMALLEST_CARD);
  if (!fits()) felt.querySelector("[aria-current]")?.scrollIntoView({ block: "nearest" });
}

/** Where every pay table cannot be shown at once, only that of the chosen circle is. */
function fitCircles() {
  const count = $("side-circles").children.length;
  const isCrowded = count * NARROWEST_PAY_TABLE > felt.clientWidth || (count > 1 && !fits());
  felt.classList.toggle("crowded", isCrowded);
  felt.classList.toggle("tight", !fits());
}

export function fit() {
  felt.classList.remove("tight", "cramped", "crowded");
  if (felt.dataset.shows === "round") fitRound();
  else fitCircles();
}

new ResizeObserver(fit).observe(felt, { box: "border-box" });
