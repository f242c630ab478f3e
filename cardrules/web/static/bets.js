// The bets that the player is placing, and the circles that hold them.

import { $, capital, html, printedName } from "./dom.js";
import { fromHundredths, hundredths, moneyText, pile } from "./money.js";
import { recall, remember } from "./storage.js";

/** The main bet's circle. Any other goes by its side bet's name, which is never empty. */
export const MAIN = "";

/** Stakes, in hundredths of a chip, by circle. */
export class Bets {
  constructor(stakes = []) {
    this.stakes = new Map(stakes);
  }

  /** The bets that a round was dealt with. */
  static of(round) {
    const { first_bet, side_bets } = round.seats[0];
    const stakes = [[MAIN, first_bet], ...Object.entries(side_bets)];
    return new Bets(stakes.map(([circle, stake]) => [circle, hundredths(stake)]));
  }

  /** The last bets at a table. The browser keeps them too, since a void round may be gone. */
  static last({ game, round }) {
    return round ? Bets.of(round) : new Bets(recall(`bets:${game}`));
  }

  rememberFor(game) {
    remember(`bets:${game}`, [...this.stakes]);
  }

  on(circle) {
    return this.stakes.get(circle) ?? 0;
  }

  get total() {
    return [...this.stakes.values()].reduce((sum, stake) => sum + stake, 0);
  }

  /** What a deal takes, where the main bet goes on each of some hands. */
  cost(hands) {
    return this.total + this.on(MAIN) * (hands - 1);
  }

  withChip(circle, chip) {
    return new Bets([...this.stakes, [circle, this.on(circle) + chip * 100]]);
  }

  /** Without the side bets that a table does not offer. */
  offeredAt(state) {
    const circles = circlesAt(state);
    return new Bets([...this.stakes].filter(([circle]) => circles.includes(circle)));
  }

  /** The fields of a request to deal. */
  toRequest() {
    const amounts = new Map();
    for (const [circle, stake] of this.stakes) amounts.set(circle, (stake / 100).toFixed(2));
    const bet = amounts.get(MAIN);
    amounts.delete(MAIN);
    return { bet, side_bets: Object.fromEntries(amounts) };
  }
}

export const circlesAt = (state) => [MAIN, ...state.side_bets.map((bet) => bet.name)];

export const circleName = (circle) => (circle === MAIN ? "Main bet" : printedName(circle));

function payTable({ name, pays }) {
  const rows = pays.map(({ line, odds }) =>
    html("tr", {}, html("th", { scope: "row" }, capital(line)), html("td", {}, odds)),
  );
  const caption = html("caption", {}, `${printedName(name)} pays`);
  return html("table", { class: "pays" }, caption, html("tbody", {}, ...rows));
}

function circleButton(circle) {
  const ring = html("span", { class: "ring" });
  const name = html("span", { class: "name" }, circleName(circle));
  return html("button", { class: "circle", "data-circle": circle }, ring, name, " ", html("b"));
}

let drawnSideBets;

/** The circles are made again only for other side bets, so that the focus stays on one. */
function makeCircles(sideBets) {
  if (drawnSideBets === JSON.stringify(sideBets)) return;
  drawnSideBets = JSON.stringify(sideBets);
  const side = (bet) => html("div", { class: "side" }, circleButton(bet.name), payTable(bet));
  $("side-circles").replaceChildren(...sideBets.map(side));
  $("side-circles").style.setProperty("--count", sideBets.length);
  $("side-circles").firstChild?.classList.add("latest");
  $("main-circle").replaceChildren(circleButton(MAIN));
}

/** Show the bets in their circles. Chips go on the `chosen` one. */
export function drawCircles(state, bets, chosen, chips) {
  makeCircles(state.side_bets);
  for (const button of $("felt").querySelectorAll(".circle")) {
    const { circle } = button.dataset;
    const stake = fromHundredths(bets.on(circle));
    button.ariaPressed = circle === chosen;
    button.querySelector(".ring").replaceChildren(pile(stake, chips));
    const count = circle === MAIN && state.hands_per_seat > 1 ? `${state.hands_per_seat} × ` : "";
    button.querySelector("b").textContent = bets.on(circle) > 0 ? count + moneyText(stake) : "";
  }
  if (chosen === MAIN) return;
  for (const side of $("side-circles").children) {
    side.classList.toggle("latest", side.firstChild.dataset.circle === chosen);
  }
}
