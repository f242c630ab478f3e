// A round on the felt: the hands, their results and the side bets.

import { drawCard } from "./cards.js";
import { $, capital, html, printedName } from "./dom.js";
import { moneyText, outcomeOf, pile, sign } from "./money.js";
import { resultText, stakeText } from "./words.js";

function removeChildrenFrom(element, count) {
  while (element.children.length > count) element.lastChild.remove();
}

/** Cards that are already down stay, so that one in flight is not cut short. */
function drawHand(element, cards, captions) {
  if (!element.firstChild) {
    element.append(html("div", { class: "cards" }), html("div", { class: "caption" }));
  }
  const [row, caption] = element.children;
  row.style.setProperty("--count", Math.max(1, cards.length));
  cards.forEach((card, place) => {
    const old = row.children[place];
    if (!old) row.append(drawCard(card));
    else if (old.dataset.card !== card) old.replaceWith(drawCard(card));
  });
  removeChildrenFrom(row, cards.length);
  caption.replaceChildren(...captions);
}

function totalBadge(hand, label) {
  const badge = html("span", { class: "total" }, capital(hand.total));
  badge.classList.toggle("bust", hand.bust);
  badge.classList.toggle("named", Boolean(hand.tier_name));
  if (label) badge.prepend(html("small", {}, `${label} `));
  return badge;
}

/** A bare number is labelled, or it could be taken for the stake beside it. */
function totalLabel(hand) {
  if (hand.bust) return "Bust";
  if (hand.tier_name) return capital(hand.tier_name);
  return /^\d/.test(hand.total) ? "Total" : "";
}

/** The rules that make a total other than a player would expect, if there are any. */
function countingLines({ counting }) {
  if (counting.length === 0) return [];
  const notes = counting.map((note) => html("span", {}, capital(note)));
  return [html("p", { class: "counting" }, ...notes.flatMap((note) => [", ", note]).slice(1))];
}

function stakeLine(hand, chips) {
  const text = html("span", {}, html("small", {}, "Bet "), stakeText(hand));
  const onTheFelt = sign(hand.staked) > 0 ? hand.staked : hand.free;
  return html("span", { class: "stake" }, pile(onTheFelt, chips), text);
}

function resultLines({ outcome, net, why }) {
  const heading = html("b", {}, resultText(outcome, net));
  const reason = html("span", { class: "why" }, capital(why));
  return html("p", { class: `result ${outcome}` }, heading, " ", reason);
}

function drawDealer(dealer) {
  let label = dealer.bust ? "Dealer bust" : "Dealer";
  if (dealer.tier_name) label = `Dealer's ${dealer.tier_name}`;
  $("dealer").style.setProperty("--longest", Math.max(1, dealer.cards.length));
  drawHand($("dealer"), dealer.cards, [totalBadge(dealer, label), ...countingLines(dealer)]);
}

function drawHands({ hands, toPlay }, chips) {
  const row = $("hands");
  const isSplit = hands.length > 1;
  row.style.setProperty("--longest", Math.max(1, ...hands.map((hand) => hand.cards.length)));
  removeChildrenFrom(row, hands.length);
  hands.forEach((hand, index) => {
    if (!row.children[index]) row.append(html("div", { class: "hand", role: "group" }));
    const element = row.children[index];
    element.ariaLabel = isSplit ? `Hand ${index + 1} of ${hands.length}` : "Your hand";
    element.ariaCurrent = isSplit && index === toPlay ? "true" : null;

    const total = totalBadge(hand, totalLabel(hand));
    const captions = [html("p", { class: "facts" }, total, stakeLine(hand, chips))];
    captions.push(...countingLines(hand));
    if (hand.result) captions.push(resultLines(hand.result));
    drawHand(element, hand.cards, captions);
  });
}

function sideResult({ name, stake, net, why, isSettled }) {
  const title = html("span", { class: "name" }, printedName(name));
  const item = html("li", { "data-side-bet": name }, title, " ");
  if (!isSettled) {
    item.append(html("b", {}, `Bet ${moneyText(stake)}`));
    return item;
  }
  item.className = outcomeOf(net);
  item.append(html("b", {}, resultText(outcomeOf(net), net)));
  if (why) item.append(" ", html("span", { class: "line" }, capital(why)));
  return item;
}

/** Fill the banner in the middle of the felt. `outcome` colours it. */
export function say(text, { detail = "", outcome = "" } = {}) {
  $("message").textContent = text;
  $("message-detail").textContent = detail;
  $("banner").className = outcome;
}

export function drawFrame(frame, chips) {
  $("felt").dataset.shows = "round";
  $("shuffled").hidden = !frame.isShuffled;
  drawDealer(frame.dealer);
  drawHands(frame, chips);
  $("side-results").replaceChildren(...frame.sideBets.map(sideResult));
}

/** Take the cards away, which uncovers the betting circles. */
export function clearFelt() {
  $("felt").dataset.shows = "bet";
  $("shuffled").hidden = true;
  for (const id of ["dealer", "hands", "side-results"]) $(id).replaceChildren();
}
