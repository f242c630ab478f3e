// A frame is a round as it stood after some number of its events. A move is shown frame by frame,
// so that cards come one by one and nothing gives the result away before the last of them.
//
// A frame is found by taking the later events' cards off the round as it stands. That is right
// for any frame of the latest move: a split, a switch or a discard comes before its move's cards.

export const FACE_DOWN = "";

/** A hand without the cards that are yet to come, and with the total of the rest. */
function handBefore(hand, cards, toCome) {
  const dealt = cards.slice(0, cards.length - toCome.length);
  const faceUp = dealt.filter((card) => card !== FACE_DOWN).length;
  const isWhole = faceUp === hand.cards.length;
  return {
    ...hand,
    cards: dealt,
    total: hand.totals[faceUp - 1] ?? "",
    bust: hand.bust && isWhole,
    tier_name: isWhole ? hand.tier_name : null,
    counting: isWhole ? hand.counting : [],
  };
}

function dealerBefore(round, later) {
  const cards = [...round.dealer.cards, ...Array(round.face_down).fill(FACE_DOWN)];
  const reveal = later.find((event) => event.type === "Revealed");
  if (reveal) {
    const firstHidden = round.upcards.length;
    cards.fill(FACE_DOWN, firstHidden, firstHidden + reveal.cards.length);
  }
  const toCome = later.filter((event) => event.type === "Dealt" && event.seat === null);
  return handBefore(round.dealer, cards, toCome);
}

/** A raise, insurance and a switch are offered to the seat, and not to one of its hands. */
const handToPlay = ({ phase, hand_index }) =>
  ["raise", "insurance", "switch"].includes(phase) ? null : hand_index;

/** The frame after `count` events. With no count it is the last, which alone has the results. */
export function frameOf({ round, new_shoe }, count = Infinity) {
  const isLast = count === Infinity;
  const past = round.events.slice(0, count);
  const later = round.events.slice(count);
  const dealtLater = later.filter((event) => event.type === "Dealt" && event.seat !== null);
  const hands = round.seats[0].hands.map((hand, index) => {
    const toCome = dealtLater.filter((event) => event.hand_index === index);
    const result = isLast && !round.void ? round.results[index] : undefined;
    return { ...handBefore(hand, hand.cards, toCome), result };
  });
  const latestAtAHand = past.findLast((event) => event.seat === 0 && "hand_index" in event);
  return {
    dealer: dealerBefore(round, later),
    hands,
    toPlay: isLast ? handToPlay(round) : latestAtAHand?.hand_index,
    sideBets: round.side_bets.map((bet) => ({
      ...bet,
      isSettled: bet.event !== null && bet.event < count,
    })),
    isShuffled: new_shoe || past.some((event) => event.type === "Shuffled"),
  };
}
