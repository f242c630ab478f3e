// The felt. It shows a round as it stood after any number of its events, so that cards come one
// by one and nothing gives the result away before the last of them.

import { cardName, drawCard } from "./cards.js";
import { $, capital, html, pause } from "./dom.js";
import { pile, sign, signed, size, times } from "./money.js";

const PACE = { Dealt: 340, Revealed: 520, Peeked: 650, Shuffled: 800, Acted: 120 };
const OUTCOMES = { win: "Win", lose: "Lose", push: "Push" };
const stillness = matchMedia("(prefers-reduced-motion: reduce)");

/** The hands after `count` events. A split is a move's first event, so no later one shifts them. */
function handsAfter(round, count) {
  const toCome = round.events.slice(count);
  const partial = (hand, cards, seat, index) => {
    const due = toCome.filter(
      (e) => e.type === "Dealt" && e.seat === seat && e.hand_index === index,
    );
    return { ...hand, cards: cards.slice(0, cards.length - due.length) };
  };
  const unturned = toCome.find((event) => event.type === "Revealed")?.cards.length ?? 0;
  const dealt = [...round.dealer.cards, ...Array(round.face_down).fill("")];
  dealt.fill("", round.upcards.length, round.upcards.length + unturned);
  return {
    dealer: partial(round.dealer, dealt, null, 0),
    hands: round.seats[0].hands.map((hand, index) => partial(hand, hand.cards, 0, index)),
  };
}

const total = (hand) => hand.totals[hand.cards.filter(Boolean).length - 1] ?? "";

function drawHand(element, hand, ...captions) {
  if (!element.firstChild) element.append(html("div", { class: "cards" }), html("div"));
  const [row, caption] = element.children;
  row.style.setProperty("--count", Math.max(1, hand.cards.length));
  // Cards that are already down stay, so that one in flight is not cut short.
  hand.cards.forEach((card, place) => {
    const old = row.children[place];
    if (old?.dataset.card === card) return;
    const drawn = drawCard(card);
    drawn.style.setProperty("--place", place);
    if (old) old.replaceWith(drawn);
    else row.append(drawn);
  });
  while (row.children.length > hand.cards.length) row.lastChild.remove();
  caption.replaceChildren(...captions);
}

function totalBadge(hand, ...label) {
  const bust = hand.bust && hand.cards.filter(Boolean).length === hand.totals.length;
  return html("span", { class: bust ? "total bust" : "total" }, ...label, capital(total(hand)));
}

function stakeLine(hand, bet, chips) {
  const whole = 2 ** hand.doubled;
  const free = whole - hand.stake;
  const amounts = [
    hand.stake && size(times(bet, hand.stake)),
    free && `${size(times(bet, free))} free`,
  ];
  const text = html(
    "span",
    {},
    html("span", { class: "unseen" }, "Bet "),
    amounts.filter(Boolean).join(" + "),
  );
  return html("span", { class: "stake" }, pile(times(bet, whole), chips), text);
}

const outcome = ({ outcome, net }) => `${OUTCOMES[outcome]} ${sign(net) ? signed(net) : ""}`.trim();

function verdict(result) {
  if (!result?.why) return [];
  const why = html("span", { class: "why" }, capital(result.why));
  return [html("p", { class: `result ${result.outcome}` }, html("b", {}, outcome(result)), why)];
}

function insuranceLine(round, past) {
  const settled = past.find((event) => event.type === "InsuranceSettled");
  if (settled) return `Insurance ${sign(settled.net) > 0 ? "wins" : "loses"} ${size(settled.net)}`;
  const stake = round.seats[0].insurance;
  return sign(stake) && !round.void ? `Insurance ${size(stake)}` : "";
}

function headline(round) {
  if (round.void) return "Void round: your stake is back";
  if (round.phase === "insurance") return `Insurance for ${size(round.costs.insure)}?`;
  if (round.phase === "early-surrender") return "Give up this hand, or play on?";
  if (!round.over) return "";
  return [`You lose ${size(round.net)}`, "You break even", `You win ${size(round.net)}`][
    sign(round.net) + 1
  ];
}

function say(text, mood = "") {
  $("message").textContent = text;
  $("message").className = mood;
}

/** Show a round after `count` of its events, or as it stands. */
export function drawRound({ round, new_shoe }, chips, count = Infinity) {
  const past = round.events.slice(0, count);
  const done = count === Infinity;
  const { dealer, hands } = handsAfter(round, count);
  $("felt").dataset.shows = "round";
  $("shuffled").hidden = !new_shoe && !past.some((event) => event.type === "Shuffled");
  drawHand($("dealer"), dealer, totalBadge(dealer, html("small", {}, "Dealer ")));

  const row = $("hands");
  row.style.setProperty("--hands", hands.length);
  while (row.children.length > hands.length) row.lastChild.remove();
  hands.forEach((hand, index) => {
    const element =
      row.children[index] ?? row.appendChild(html("div", { class: "hand", role: "group" }));
    const active = done ? round.hand_index : past.findLast((event) => event.seat === 0)?.hand_index;
    element.ariaLabel = hands.length > 1 ? `Hand ${index + 1} of ${hands.length}` : "Your hand";
    element.ariaCurrent = hands.length > 1 && index === active ? "true" : null;
    const facts = html(
      "p",
      { class: "facts" },
      totalBadge(hand),
      stakeLine(hand, round.seats[0].bet, chips),
    );
    drawHand(element, hand, facts, ...verdict(done ? round.results[index] : null));
  });

  $("insurance").textContent = insuranceLine(round, past);
  if (done) say(headline(round), round.over ? ["lose", "push", "win"][sign(round.net) + 1] : "");
  else say(past.at(-1)?.type === "Peeked" ? "The dealer peeks…" : "");
}

/** Clear the cards away, and show the bet that is being built. */
export function drawBet(amount, chips, prompt) {
  $("felt").dataset.shows = "bet";
  $("shuffled").hidden = true;
  for (const id of ["dealer", "hands", "insurance"]) $(id).replaceChildren();
  $("spot").replaceChildren(pile(amount, chips), html("b", {}, sign(amount) ? size(amount) : ""));
  say(prompt);
}

function move(event) {
  if (event.type === "Dealt") {
    const hand = event.seat === null ? $("dealer") : $("hands").children[event.hand_index];
    const card = hand.firstChild.lastChild;
    const [from, to] = [$("shoe"), card].map((element) => element.getBoundingClientRect());
    const start = `translate(${from.x - to.x}px, ${from.y - to.y}px) rotate(-25deg) scale(.6)`;
    card.animate({ transform: [start, "none"] }, { duration: 300, easing: "ease-out" });
  } else if (event.type === "Revealed") {
    for (const card of [...$("dealer").firstChild.children].slice(-event.cards.length)) {
      card.animate({ transform: ["scaleX(0)", "none"] }, { duration: 260, easing: "ease-out" });
    }
  } else if (event.type === "Shuffled") {
    $("shoe").animate(
      { rotate: ["0deg", "-5deg", "5deg", "0deg"] },
      { duration: 230, iterations: 3 },
    );
  }
}

/** Play out the events that a move brought. */
export async function dealOut(state, chips) {
  const { round, dealing } = state;
  if (!round || round.void || stillness.matches) return;
  for (const [index, event] of round.events.entries()) {
    if (index < dealing.from_event || !(event.type in PACE)) continue;
    drawRound(state, chips, index + 1);
    move(event);
    await pause(PACE[event.type]);
  }
}

/** The round in sentences, for a screen reader. */
export function describe({ round }) {
  const { dealer, hands } = handsAfter(round, Infinity);
  const read = (hand) => [...hand.cards.map(cardName), total(hand)].filter(Boolean).join(", ");
  const yours = hands.map((hand, index) => {
    const name = hands.length > 1 ? `Hand ${index + 1}` : "Your hand";
    const result = round.results[index];
    const ending = result?.why ? `. ${outcome(result)}: ${result.why}` : "";
    return `${name}${index === round.hand_index ? ", to play" : ""}: ${read(hand)}${ending}`;
  });
  const shuffled = !$("shuffled").hidden && !round.events.some((event) => event.type === "Acted");
  const parts = [shuffled && "Shoe shuffled", `Dealer: ${read(dealer)}`, ...yours];
  return [...parts, insuranceLine(round, round.events), headline(round)].filter(Boolean);
}
