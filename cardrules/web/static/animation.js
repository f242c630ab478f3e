// Shows the events that a move brought, one after another.

import { $, pause } from "./dom.js";
import { drawFrame, say } from "./felt.js";
import { fit } from "./fit.js";
import { frameOf } from "./frames.js";

const PAUSE_MS = { Dealt: 320, Discarded: 260, Revealed: 520, Peeked: 650, Shuffled: 800 };
const SPLIT_PAUSE_MS = 220;
const SWITCH_PAUSE_MS = 450;
const SIDE_BET_PAUSE_MS = 450;

const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");

/** How long an event's frame stays up. It is 0 for an event that changes nothing on the felt. */
function pauseAfter(round, index) {
  const event = round.events[index];
  if (round.side_bets.some((bet) => bet.event === index)) return SIDE_BET_PAUSE_MS;
  if (event.action === "split") return SPLIT_PAUSE_MS;
  if (event.action === "switch") return SWITCH_PAUSE_MS;
  return PAUSE_MS[event.type] ?? 0;
}

function flyFromShoe(card) {
  const from = $("shoe").getBoundingClientRect();
  const to = card.getBoundingClientRect();
  const start = `translate(${from.x - to.x}px, ${from.y - to.y}px) rotate(-25deg) scale(.6)`;
  card.animate({ transform: [start, "none"] }, { duration: 260, easing: "ease-out" });
}

function placesOfCards() {
  const cards = [...$("felt").querySelectorAll(".card")];
  return new Map(cards.map((card) => [card, card.getBoundingClientRect()]));
}

/** The cards that were already down slide aside for a new one. */
function slideFrom(places) {
  for (const [card, to] of placesOfCards()) {
    const from = places.get(card);
    if (!from || card.getAnimations().length > 0) continue;
    const start = `translate(${from.x - to.x}px, ${from.y - to.y}px)`;
    card.animate({ transform: [start, "none"] }, { duration: 200, easing: "ease-out" });
  }
}

/** Each hand's last card comes across from the other hand. */
function crossOver() {
  const cards = [...$("hands").querySelectorAll(".card:last-child")];
  const places = cards.map((card) => card.getBoundingClientRect());
  cards.forEach((card, index) => {
    const [from, to] = [places[1 - index], places[index]];
    const start = `translate(${from.x - to.x}px, ${from.y - to.y}px)`;
    card.animate({ transform: [start, "none"] }, { duration: 360, easing: "ease-in-out" });
  });
}

function turnOver(card) {
  card.animate({ transform: ["scaleX(0)", "none"] }, { duration: 260, easing: "ease-out" });
}

function animate(event) {
  if (event.type === "Dealt") {
    const hand = event.seat === null ? $("dealer") : $("hands").children[event.hand_index];
    flyFromShoe(hand.querySelector(".card:last-child"));
  } else if (event.type === "Revealed") {
    const cards = [...$("dealer").querySelectorAll(".card")];
    cards.slice(-event.cards.length).forEach(turnOver);
  } else if (event.action === "switch") {
    crossOver();
  } else if (event.type === "Shuffled") {
    const rocking = { rotate: ["0deg", "-5deg", "5deg", "0deg"] };
    $("shoe").animate(rocking, { duration: 230, iterations: 3 });
  }
}

export async function showMove(state, chips) {
  const { round, dealing } = state;
  if (!round || round.void || reducedMotion.matches) return;
  for (let index = dealing.from_event; index < round.events.length; index++) {
    const event = round.events[index];
    const duration = pauseAfter(round, index);
    if (duration === 0) continue;
    const places = placesOfCards();
    drawFrame(frameOf(state, index + 1), chips);
    say(event.type === "Peeked" ? "The dealer peeks…" : "");
    fit();
    slideFrom(places);
    animate(event);
    // The player may act again as soon as their card is on its way.
    const isPlayersTurn = event.type === "Dealt" && index === round.events.length - 1;
    if (!isPlayersTurn) await pause(duration);
  }
}
