// The table's sentences: for the banner, the buttons and a screen reader.

import { cardName } from "./cards.js";
import { capital, printedName } from "./dom.js";
import { frameOf } from "./frames.js";
import { moneyText, sign, signedText } from "./money.js";

const DECLINES = { insure: "No insurance", raise: "No raise", switch: "No switch" };

/** An action's label: the game's own word, if it has one. */
export function actionName(action, { words, round }) {
  if (words[action] !== action) return capital(words[action]);
  if (action === "insure") return "Insurance";
  if (action !== "decline") return printedName(action);
  const offer = round?.legal_actions.find((legal) => Object.hasOwn(DECLINES, legal));
  return DECLINES[offer] ?? "Play on";
}

/** The amount picker's label, and a note on where the amount goes. */
export function amountWords(action, state) {
  if (action === "insure") return { label: `${actionName(action, state)} of`, note: "" };
  const { seats, hand_index } = state.round;
  const bet = stakeText(seats[0].hands[hand_index]);
  const whose = action === "raise" && seats[0].hands.length > 1 ? "each" : "your";
  return {
    label: `${actionName(action, state)} ${action === "raise" ? "by" : "for"}`,
    note: `(added to ${whose} bet of ${bet})`,
  };
}

/** "Win +10", "Lose −10", "Lose 0" or "Push". */
export function resultText(outcome, net) {
  const isPlainPush = outcome === "push" && sign(net) === 0;
  return isPlainPush ? "Push" : `${capital(outcome)} ${signedText(net)}`;
}

/** The player's own money on a hand, and any that the house has put up. */
export function stakeText({ staked, free }) {
  const shares = [];
  if (sign(staked) > 0) shares.push(moneyText(staked));
  if (sign(free) > 0) shares.push(`${moneyText(free)} free`);
  return shares.join(" + ");
}

/** How the round ended, or the question that is put before play. */
export function headline(state) {
  const { round } = state;
  if (round.void) return "Void round: your stake is back";
  if (round.over) {
    if (sign(state.net) > 0) return `You win ${moneyText(state.net)}`;
    if (sign(state.net) < 0) return `You lose ${moneyText(state.net)}`;
    return "You break even";
  }
  if (!round.legal_actions.includes("decline")) return "";
  const offer = round.legal_actions.find((action) => action !== "decline");
  if (offer === "switch") return `${actionName(offer, state)} the last cards?`;
  if (offer === "insure") return `${actionName(offer, state)}?`;
  return `${actionName(offer, state)}, or play on?`;
}

/** Why less was taken than the hands lost. */
export function waiver({ waived }) {
  if (sign(waived) === 0) return "";
  return `That was all that you had, so the other ${moneyText(waived)} is waived.`;
}

/** What a player with too few chips for a bet can do about it. */
export function outOfChips(state) {
  if (!state.out_of_chips || state.open_games.includes(state.game)) return "";
  if (state.can_reset) return "You are out of chips. Reset them to play on.";
  return "You are out of chips. Finish your open round to play on.";
}

function handInWords(hand) {
  const parts = [...hand.cards.map(cardName), hand.total, hand.tier_name, ...hand.counting];
  return parts.filter(Boolean).join(", ");
}

function sideBetInWords({ name, stake, net, why, isSettled }) {
  const subject = printedName(name);
  if (!isSettled) return `${subject}: ${moneyText(stake)} staked`;
  if (sign(net) < 0) return `${subject} loses ${moneyText(net)}`;
  if (sign(net) === 0) return `${subject} is returned: ${why}`;
  return `${subject} wins ${moneyText(net)}: ${why}`;
}

function roundInWords(state) {
  const { dealer, hands, toPlay, sideBets, isShuffled } = frameOf(state);
  const sentences = [];
  const hasActed = state.round.events.some((event) => event.type === "Acted");
  if (isShuffled && !hasActed) sentences.push("Shoe shuffled");
  if (dealer.cards.length > 0) sentences.push(`Dealer: ${handInWords(dealer)}`);
  hands.forEach((hand, index) => {
    const name = hands.length > 1 ? `Hand ${index + 1}` : "Your hand";
    const label = index === toPlay ? `${name}, to play` : name;
    sentences.push(`${label}: ${handInWords(hand) || "no cards yet"}`);
    const { result } = hand;
    if (result) sentences.push(`${resultText(result.outcome, result.net)}: ${result.why}`);
  });
  return [...sentences, ...sideBets.map(sideBetInWords), headline(state), waiver(state)];
}

/** The table, for a screen reader. */
export function tableInWords(state) {
  const sentences = state.round && !state.was_reset ? roundInWords(state) : [];
  sentences.push(`Chips: ${moneyText(state.balance)}`, outOfChips(state));
  const ended = (sentence) => (/[.?]$/.test(sentence) ? sentence : `${sentence}.`);
  return sentences.filter(Boolean).map(ended).join(" ");
}
