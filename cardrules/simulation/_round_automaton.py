"""A round of one hand as one automaton, which takes the cards in the order that a table deals them.

This is the simulator's model of the order of play: the steps of the deal, the player's hand, and
the dealer's. The rules themselves are in the two `_hand_automata`, which it joins together.

Each method below stands for a point in a round. Given what has to be remembered there, it returns
the number of the *state* that plays out the rest. A state is described only by what follows it, and
equal states get one number, so whatever no longer matters is forgotten and the automaton is as
small as it can be. That keeps the kernel's table in the processor's cache.

Split hands would multiply the states past use. So each is played as if it were alone, from `Split`
to `HandEnd`, while the kernel remembers the rest. The dealer then plays on to a `SplitSettlement`.
"""

import functools
from collections.abc import Callable, Hashable, Sequence
from typing import Any, NamedTuple

from .._deal_order import Deal
from .._numeric.numbering import Numbering
from .._referee import VOID, Verdict
from ..amounts import Exact, simplest
from ..deal import Raise, ToDealer, ToSeats
from ._hand_automata import (
    ByCount,
    DealerAutomaton,
    Draw,
    Ending,
    Finished,
    FirstCards,
    KernelLimitError,
    Need,
    PlayerAutomaton,
    Splits,
)

MAX_STATES = 400_000


def require_few_states(count: int) -> None:
    """Refuse a round that has too many states."""
    if count > MAX_STATES:
        raise KernelLimitError(f"A round has over {MAX_STATES:,} states, the kernel's limit.")


class Symbol(NamedTuple):
    """What the automaton can tell of a card."""

    card_class: int
    tag: int


class Terminal(NamedTuple):
    """A round of one hand is over."""

    verdict: Verdict
    net: Exact
    """With insurance and any raise."""
    side_column: int


class CountCheck(NamedTuple):
    """The count decides. The dealer's hidden cards are dealt, but must not be counted."""

    index: Exact  # type: ignore[assignment]
    below: int
    at_or_above: int
    hidden_cards: int
    hidden_tags: int


class Split(NamedTuple):
    """Two new hands begin. A resplit has no plan: the kernel keeps the first split's."""

    kept: int
    moved: int
    plan: int


class HandEnd(NamedTuple):
    """A split hand is over."""

    ending: int
    need: Need


class DealerEnding(NamedTuple):
    """All that a hand's ending is settled by."""

    first_two: int
    column: int
    bet: Exact


class SplitSettlement(NamedTuple):
    """The dealer has finished, after a split."""

    dealer: int
    insurance_net: Exact
    side_column: int


class InitialDeal(NamedTuple):
    """What the deal leaves behind, apart from the player's hand."""

    dealer: int
    """The dealer's node."""
    hidden_tags: int
    bet: Exact
    """The opening bet, after any raise."""
    insured: Exact
    """The bet as it was when it was insured, or else 0."""


class SplitPlan(NamedTuple):
    """All that the initial deal means to the rest of a round with a split."""

    starts: tuple[int, ...]
    """By new hand and then count of hands, the state at which a split hand begins."""
    dealer_starts: tuple[int, ...]
    """By need, the state that follows the last split hand."""


class Showdown(NamedTuple):
    """What waits on the dealer's draws."""

    hand: int | None
    """The player's ending, or None after a split."""
    first_two: int
    bet: Exact
    insurance_net: Exact


def _remembered(method: Callable[..., int]) -> Callable[..., int]:
    """Work a point of the round out once. `functools.cache` would keep every automaton alive."""

    @functools.wraps(method)
    def remembering(self: "RoundAutomaton", *arguments: Hashable) -> int:
        key = (method, arguments)
        state = self.known.get(key)
        if state is None:
            state = self.known[key] = method(self, *arguments)
        return state

    return remembering


class RoundAutomaton:
    """`states` are of the types above, or a `Draw`. A card that cannot come leads to `void`."""

    def __init__(
        self,
        deal: Deal,
        player: PlayerAutomaton,
        dealer: DealerAutomaton,
        symbols: Sequence[Symbol],
        insure_at: Exact | None,
    ) -> None:
        self._steps = deal.steps
        self._raises = list(deal.raises)
        self._player = player
        self._dealer = dealer
        self._symbols = symbols
        self._classes = [symbol.card_class for symbol in symbols]
        self._insure_at = insure_at
        self._hidden_cards = [
            max(min(deal.dealer_cards_at(place), 1 + dealer.has_hole_card) - dealer.upcard_count, 0)
            for place in range(len(deal.steps) + 1)
        ]
        """By place in the deal, how many of the dealer's cards are face down before that step."""
        self._checks_counts = insure_at is not None or bool(player.indices)
        self._dealt_to_dealer: dict[InitialDeal, list[InitialDeal | None]] = {}
        self.known: dict[Hashable, int] = {}

        self._states: Numbering[tuple[type, Any]] = Numbering()
        self.plans: Numbering[SplitPlan] = Numbering()
        self.split_endings: Numbering[Ending] = Numbering()
        self.dealer_endings: Numbering[DealerEnding] = Numbering()

        self.void = self._state(Terminal(VOID, 0, 0))
        self.start = self._step(0, FirstCards(0), InitialDeal(0, 0, bet=1, insured=0))
        self.states = [state for _, state in self._states]

    def _state(self, state: Any) -> int:
        require_few_states(len(self._states))
        # Tuples of two types would otherwise be equal.
        return self._states.number((type(state), state))

    def _draw(self, following: Sequence[int]) -> int:
        return self._state(Draw(tuple(following)))

    def _draw_by_class(self, after: Sequence[int], point: Callable[..., int], rest: Any) -> int:
        """A draw by the player or the dealer, whose own states are `after`, by the card's class.

        `point(state, rest)` is the method that plays on from each of those.
        """
        by_symbol = list(map(after.__getitem__, self._classes))
        state_of = {each: point(each, rest) for each in dict.fromkeys(by_symbol)}
        return self._draw(list(map(state_of.__getitem__, by_symbol)))

    def _by_count(
        self, indices: Sequence[Exact], states: Sequence[int], hidden_cards: int, hidden_tags: int
    ) -> int:
        """Go to the first state under the first index, and to each other from its index upward."""
        chosen = states[0]
        for index, before, after in zip(indices, states, states[1:], strict=False):
            if after != before:
                chosen = self._state(CountCheck(index, chosen, after, hidden_cards, hidden_tags))
        return chosen

    # The deal

    def _with_card(self, hand: FirstCards) -> list[FirstCards | None]:
        """By symbol, the player's hand with that card."""
        by_class = self._player.after_card(hand)
        return [by_class[each] for each in self._classes]

    def _with_dealers_card(self, deal: InitialDeal) -> list[InitialDeal | None]:
        """By symbol, the deal once the dealer has that card, as the first or the second."""
        if deal not in self._dealt_to_dealer:
            dealer = self._dealer
            place = 1 if deal.dealer else 0
            hidden = dealer.upcard_count <= place <= dealer.has_hole_card
            following: list[InitialDeal | None] = []
            for symbol in self._symbols:
                node = dealer.after[deal.dealer][symbol.card_class]
                hidden_tags = deal.hidden_tags
                if hidden and self._checks_counts:
                    hidden_tags += symbol.tag
                after = deal._replace(dealer=node, hidden_tags=hidden_tags)
                following.append(None if node < 0 else after)
            self._dealt_to_dealer[deal] = following
        return self._dealt_to_dealer[deal]

    @_remembered
    def _step(self, place: int, hand: FirstCards | None, deal: InitialDeal | None) -> int:
        """The step in one place of the deal, or after the last of them the player's turn."""
        if hand is None or deal is None:
            return self.void
        if place == len(self._steps):
            return self._play(self._player.state(self._dealer.up[deal.dealer], hand), deal)
        step = self._steps[place]
        if isinstance(step, ToSeats):
            return self._draw([self._step(place + 1, each, deal) for each in self._with_card(hand)])
        if isinstance(step, ToDealer):
            if deal.dealer and not self._dealer.has_hole_card:
                return self._step(place + 1, hand, deal)
            deals = self._with_dealers_card(deal)
            return self._draw([self._step(place + 1, hand, each) for each in deals])
        if isinstance(step, Raise):
            return self._raise(place, hand, deal)
        return self._early_surrender(place, hand, deal)  # One hand has no switch.

    def _raise(self, place: int, hand: FirstCards, deal: InitialDeal) -> int:
        ups = self._dealer.ups[deal.dealer]
        raises = self._player.raises(self._raises.index(place), ups, hand)
        bets = [simplest(deal.bet * (1 + added)) for added in raises]
        choices = [self._step(place + 1, hand, deal._replace(bet=bet)) for bet in bets]
        hidden_cards = self._hidden_cards[place]
        return self._by_count(self._player.indices, choices, hidden_cards, deal.hidden_tags)

    # The step `Peek`

    def _early_surrender(self, place: int, hand: FirstCards, deal: InitialDeal) -> int:
        if not self._player.ever_surrenders_early:
            return self._insurance(place, hand, deal)
        endings = self._player.early_surrenders(self._dealer.up[deal.dealer], hand)
        state_of = {
            each: self._insurance(place, hand, deal) if each is None else self._play(each, deal)
            for each in dict.fromkeys(endings)
        }
        return self._play_by_count([state_of[each] for each in endings], deal.hidden_tags)

    def _insurance(self, place: int, hand: FirstCards, deal: InitialDeal) -> int:
        if not self._dealer.insurance(deal.dealer):
            return self._peek(place, hand, deal)
        insured = deal._replace(insured=deal.bet)
        if self._insure_at is None:
            insures = self._player.insures(self._dealer.up[deal.dealer], hand)
            return self._peek(place, hand, insured if insures else deal)
        choices = [self._peek(place, hand, deal), self._peek(place, hand, insured)]
        hidden_cards = self._dealer.hidden_cards
        return self._by_count([self._insure_at], choices, hidden_cards, deal.hidden_tags)

    def _peek(self, place: int, hand: FirstCards, deal: InitialDeal) -> int:
        if self._dealer.ends_round[deal.dealer]:
            return self._play(self._player.peeked(hand), deal)
        if place + 1 < len(self._steps):
            return self._step(place + 1, hand, deal)
        return self._play(self._player.state(self._dealer.up[deal.dealer], hand), deal)

    # The player's turn

    @_remembered
    def _play(self, state: int, deal: InitialDeal) -> int:
        match self._player.states[state]:
            case Draw(after):
                return self._draw_by_class(after, self._play, deal)
            case ByCount(states):
                choices = [self._play(each, deal) for each in states]
                return self._play_by_count(choices, deal.hidden_tags)
            case Splits(kept, moved):
                return self._state(Split(kept, moved, self._plan(deal)))
            case Ending(need):
                return self._dealers_turn(state, need, deal)
        return self.void

    @_remembered
    def _play_split_hand(self, state: int, hidden_tags: int) -> int:
        match self._player.states[state]:
            case Draw(after):
                return self._draw_by_class(after, self._play_split_hand, hidden_tags)
            case ByCount(states):
                choices = [self._play_split_hand(each, hidden_tags) for each in states]
                return self._play_by_count(choices, hidden_tags)
            case Splits(kept, moved):
                return self._state(Split(kept, moved, plan=-1))
            case Ending(need) as ending:
                return self._state(HandEnd(self.split_endings.number(ending), need))
        return self.void

    def _play_by_count(self, choices: Sequence[int], hidden_tags: int) -> int:
        return self._by_count(self._player.indices, choices, self._dealer.hidden_cards, hidden_tags)

    @_remembered
    def _plan(self, deal: InitialDeal) -> int:
        states = self._player.split_starts[self._dealer.up[deal.dealer]].ravel().tolist()
        starts = [self._play_split_hand(state, deal.hidden_tags) for state in states]
        dealer_starts = [self._dealers_turn(None, need, deal) for need in Need]
        return self.plans.number(SplitPlan(tuple(starts), tuple(dealer_starts)))

    # The dealer's turn

    @_remembered
    def _dealers_turn(self, hand: int | None, need: Need, deal: InitialDeal) -> int:
        dealer = self._dealer
        need = max(need, dealer.side_bets_need)
        if not dealer.is_first_two[deal.dealer]:
            if need is Need.NOTHING and not deal.insured:
                return self._settle(Showdown(hand, 0, deal.bet, 0), 0, 0)
            return self._draw(
                [
                    self.void if each is None else self._dealers_turn(hand, need, each)
                    for each in self._with_dealers_card(deal)
                ]
            )

        insurance_net = dealer.insurance_net(deal.dealer) * deal.insured if deal.insured else 0
        showdown = Showdown(hand, dealer.first_two[deal.dealer], deal.bet, insurance_net)
        if need is Need.WHOLE_HAND:
            return self._dealer_plays(dealer.state[deal.dealer], showdown)
        return self._settle(showdown, 0, dealer.side_column[deal.dealer])

    @_remembered
    def _dealer_plays(self, state: int, showdown: Showdown) -> int:
        match self._dealer.states[state]:
            case Draw(after):
                return self._draw_by_class(after, self._dealer_plays, showdown)
            case Finished(column, side_column):
                return self._settle(showdown, column, side_column)
        return self.void

    @_remembered
    def _settle(self, showdown: Showdown, column: int, side_column: int) -> int:
        dealer = DealerEnding(showdown.first_two, column, showdown.bet)
        insurance_net = showdown.insurance_net
        if showdown.hand is None:
            number = self.dealer_endings.number(dealer)
            return self._state(SplitSettlement(number, insurance_net, side_column))
        ending = self._player.states[showdown.hand]
        assert isinstance(ending, Ending)
        verdict = verdict_on(ending, dealer)
        return self._state(Terminal(verdict, verdict.net + insurance_net, side_column))


def verdict_on(ending: Ending, dealer: DealerEnding) -> Verdict:
    """How a hand fares, with its net in bets before any raise."""
    place = {Need.NOTHING: 0, Need.SECOND_CARD: dealer.first_two, Need.WHOLE_HAND: dealer.column}
    if ending.need is Need.WHOLE_HAND and dealer.column < 0:
        return VOID  # The peek ends such a round before any hand stands.
    verdict = ending.verdicts[place[ending.need]]
    return verdict._replace(net=verdict.net * dealer.bet)
