"""Choosing the detail that the tables need, from the gaps that building them shows.

A gap in a hand's cards is closed in the first of these ways that is within reach:

1. The hands in question are few, and are followed card by card.
2. The rule reads only the first, second or last card, which becomes a feature.
3. The rule is put to the provers, and the tables carry its proof.
4. The hands are followed card by card after all, though they are many.

Each covers every case. If none will do, the rule is refused by name.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from typing import Any, NamedTuple

from .._proving import Composition, Proof, UnprovedError
from .._tracing.partition import replaced
from .._variant import Variant
from ..errors import UnsolvableError
from .card_classes import CardClasses
from .detail import DEFINITIONS, SUIT_OF, Detail, Feature, HandDetail
from .domains import ORIGIN, Hands
from .hook_queries import SETTLEMENT
from .looping_rules import LoopingRule
from .proof_states import detail_for
from .queries import Gap, Query, examples_of
from .refusals import both_hands_refusal, loop_refusal, named_with_place
from .rows import Rows
from .summaries import count_orders

FEW_ORDERS = 4_000
MAX_ORDERS = 60_000

_MAX_PROVED_GROWTH = 12
_SAMPLES = 12
_ASKED_OF_BOTH_SIDES = ("is_natural", "is_card_trick", "hand_total")
_OF_FIRST_TWO = {Feature.FIRST, Feature.SECOND, Feature.FIRST_SUIT, Feature.SECOND_SUIT}


class DetailError(Exception):
    """The tables need this detail, for a reason that is no gap. `rule` is whose reason it is."""

    def __init__(self, detail: Detail, rule: str = "") -> None:
        self.detail = detail
        self.rule = rule


class _CardReads(NamedTuple):
    """What a rule read of the cards of one hand."""

    size: int
    reads: set[tuple[str, int]]
    shares_rank: list[bool]
    """By place, whether the card's denomination has other ranks too."""


class Refinement:
    """What each rule has been found to need."""

    def __init__(self, game: Variant) -> None:
        self._cards = game.cards
        referee = game.referee
        seen = [referee.upcards_at(place) for place in referee.deal.raises]
        self._sees_first_upcard_alone = referee.upcard_count == 2 and 1 in seen
        """Whether a seat may raise between two up-cards."""
        self._needs: dict[Hashable, Detail] = {}
        self._names: dict[Hashable, list[str]] = defaultdict(list)
        """By need, the rules that led to it. Several plugins may answer one hook."""
        self.proofs: dict[Hashable, Proof] = {}
        self._unproved: dict[tuple[Query[Any], bool], UnsolvableError] = {}
        """The refusal for each rule that the provers could not cover."""

    @property
    def detail(self) -> Detail:
        whole = Detail()
        for need in self._needs.values():
            whole |= need
        # Without ranks, a player who saw one could tell something of the dealer's suits.
        if whole.dealer.has_suits:
            whole |= Detail(ranks=True)
        # A player sees which of two up-cards came first.
        if whole.dealer.features & _OF_FIRST_TWO or self._sees_first_upcard_alone:
            whole |= Detail(upcard_order=True)
        return whole

    def rules_needing(self, test: Callable[[Detail], bool] = bool) -> list[str]:
        """The names of the rules whose needs pass a test."""
        keys = [key for key, need in self._needs.items() if test(need)]
        names = [name for key in keys for name in self._names[key]]
        return list(dict.fromkeys(filter(None, names)))

    def add(self, need: Detail, rule: str = "") -> None:
        self._needs[need] = need
        self._names[need].append(rule)

    def require_compatible(self) -> None:
        """Refuse details that the solver cannot carry together."""
        detail = self.detail
        rules = " and ".join(self.rules_needing(lambda n: n.player.has_suits or n.dealer.has_suits))
        if detail.player.has_suits and detail.dealer.has_suits:
            raise UnsolvableError(
                f"The answers of {rules} turn on the suits of both the player's cards and the "
                f"dealer's. The solver can follow either, but not both. {self._for_one_side()}"
            )
        if detail.player.mixes_last_suit or detail.dealer.mixes_last_suit:
            raise UnsolvableError(
                f"The answers of {rules} turn on the suit of a hand's last card and on its other "
                "suits too. The solver can follow either, but not both."
            )
        for name in self.rules_needing(lambda need: Feature.LAST_SUIT in need.dealer.features):
            if not name.endswith(SETTLEMENT):
                raise UnsolvableError(
                    f"{name} turns on the suit of the dealer's last card, which the solver can "
                    "follow only once the dealer's hand is finished."
                )

    def _for_one_side(self) -> str:
        """Advice for rules that read both sides' suits."""
        of_dealers = self.rules_needing(lambda need: need.dealer.has_suits)
        for name in self.rules_needing(lambda need: need.player.has_suits):
            if name in of_dealers and any(f".{hook}" in name for hook in _ASKED_OF_BOTH_SIDES):
                return f"If {name} is for the player alone, have it test `hand.is_dealer` first."
        return "The game can still be played, and simulated with a strategy of your own."

    def close(self, gaps: Iterable[Gap]) -> None:
        """Add the detail that some gaps call for."""
        of_cards: dict[tuple[Query[Any], bool], list[Gap]] = {}
        for gap in gaps:
            hands = gap.hands
            place = gap.read.place
            if gap.read.fact in ORIGIN:
                self.add(Detail(origin=True))
            elif place is None:
                self.add(_for_same_rank(gap, hands))
            else:
                of_cards.setdefault((gap.query, hands.is_dealer), []).append(gap)
        for key, group in of_cards.items():
            self._close_cards(key, group)

    def _close_cards(self, key: tuple[Query[Any], bool], gaps: list[Gap]) -> None:
        query, is_dealer = key
        name = _culprit(gaps[0])
        argument = gaps[0].read.argument
        example = examples_of(gaps[0].region)
        self._names[key].append(name)
        samples = _sample_reads(gaps)
        had = self._needs.get(key, Detail())
        upcards = had
        for gap in gaps:
            upcards |= _for_upcard(gap)
        if not any(sample.reads for sample in samples) and all(map(_is_of_upcard, gaps)):
            self._needs[key] = upcards
            return

        in_order = upcards | _in_order(gaps, samples, is_dealer)
        orders = count_orders(CardClasses(self._cards, in_order), is_dealer)
        of_places = _by_place(samples, is_dealer)
        by_place = upcards | of_places
        features = by_place.side(is_dealer).features
        growth = math.prod(DEFINITIONS[feature].growth for feature in features)

        is_by_place = by_place != had and of_places != Detail() and growth <= _MAX_PROVED_GROWTH
        # A rule that comes back for longer and longer hands is better served by a feature.
        if orders <= FEW_ORDERS and in_order != had and not (is_by_place and key in self._needs):
            self._needs[key] = in_order
        elif is_by_place:
            self._needs[key] = by_place
        elif key not in self._unproved and query.start_proving(name, argument, example):
            self._needs[key] = Detail()
            self._names[key].clear()
        elif orders <= MAX_ORDERS and in_order != had:
            self._needs[key] = in_order
        else:
            raise self._unproved.get(key) or _refusal(name, gaps[-1])

    def prove(
        self, queries: Iterable[Query[Any]], drawn_to: Callable[[bool], set[Composition]]
    ) -> None:
        """Prove each rule that has guessed, and if any has, have the tables built again.

        `drawn_to` gives the compositions that the dealer, or the player, may draw to.
        """
        guessers = [
            (query, rule) for query in queries for rule in query.looping if rule.has_guessed
        ]
        for query, rule in guessers:
            try:
                proof = rule.prove(self._cards, drawn_to(rule.is_dealer))
            except UnprovedError as error:
                self._give_up_proving(query, rule, error)
            else:
                self.add_proof(rule, rule.name, proof, rule.is_dealer)
                query.forget()
        if guessers:
            raise DetailError(Detail())

    def add_proof(self, key: Hashable, name: str, proof: Proof, is_dealer: bool) -> None:
        """Carry a proof, in place of any earlier one with the same key."""
        self._needs[key] = detail_for(proof, self._cards, is_dealer)
        self.proofs[key] = proof
        self._names[key] = [named_with_place(name, proof.place)]

    def _give_up_proving(self, query: Query[Any], rule: LoopingRule, error: UnprovedError) -> None:
        query.stop_proving(rule)
        self._needs.pop(rule, None)
        self._unproved[query, rule.is_dealer] = loop_refusal(
            rule.name, error.place, rule.is_dealer, error.obstacles
        )


def _refusal(name: str, gap: Gap) -> UnsolvableError:
    """For a rule that reads cards which its proof does not cover."""
    is_dealer = gap.hands.is_dealer
    for rule in gap.query.looping:
        if rule.name == name and rule.is_dealer != is_dealer:
            return both_hands_refusal(name, rule.place)
    return loop_refusal(name, "", is_dealer)


def _culprit(gap: Gap) -> str:
    return gap.query.culprit(examples_of(gap.region), gap.read.__eq__)


def _values_in(gap: Gap) -> set[tuple[int, ...]]:
    return {values for values in gap.rows.cut("values").values if isinstance(values, tuple)}


def _for_same_rank(gap: Gap, hands: Hands) -> Detail:
    if hands.is_dealer:
        return Detail(ranks=True)
    pairs = _values_in(gap)
    facts = frozenset((value, "rank") for values in pairs for value in values)
    return Detail(player=HandDetail(ordered=frozenset(pairs), card_facts=facts))


def _is_of_upcard(gap: Gap) -> bool:
    return gap.read.place is not None and gap.read.place < gap.hands.summaries.shown


def _for_upcard(gap: Gap) -> Detail:
    """The detail that closes a gap in an up-card. For another card, none."""
    if not _is_of_upcard(gap):
        return Detail()
    hands = gap.hands
    place = gap.read.place
    assert place is not None
    if not hands.knows_place(place, gap.rows.index).all():
        return Detail(upcard_order=True)
    values = gap.rows.cut("value", place).values
    facts: Any = frozenset((value, gap.read.fact) for value in values)
    return Detail(upcard_facts=facts)


def _sample_reads(gaps: list[Gap]) -> list[_CardReads]:
    """All that the rule reads of the cards, past the gap, for some of the hands that have it."""
    samples = []
    for gap in gaps[:: max(1, len(gaps) // _SAMPLES)]:
        hands = gap.hands
        argument = gap.read.argument
        index = gap.rows.index
        for position in {0, len(index) // 2, len(index) - 1}:
            row = Rows(hands, index[position : position + 1])
            _, reads = gap.query.trace(examples_of(replaced(gap.region, argument, row)))
            of_cards = {
                (fact, place)
                for read_argument, fact, place in reads
                if read_argument == argument and place is not None
                if place >= hands.summaries.shown
            }
            classes = hands.summaries.classes
            held = [classes.denomination[classes.class_of[card]] for card in row.example.cards]
            shares_rank = [len(classes.ranks_of(classes.unknown(each))) > 1 for each in held]
            samples.append(_CardReads(row.example.size, of_cards, shares_rank))
    return samples


def _in_order(gaps: list[Gap], samples: list[_CardReads], is_dealer: bool) -> Detail:
    """The detail that follows the gaps' hands card by card."""
    ordered = frozenset(values for gap in gaps for values in _values_in(gap))
    facts = {fact for sample in samples for fact, _ in sample.reads}
    facts |= {gap.read.fact for gap in gaps}
    # The dealer's chances turn on which ranks the player holds, so both must count them.
    ranks = is_dealer and "rank" in facts
    facts -= {"value", "rank"} if is_dealer else {"value"}
    noted = frozenset((value, fact) for values in ordered for value in values for fact in facts)
    side = HandDetail(ordered=ordered, card_facts=noted)
    return Detail.of_side(is_dealer, side) | Detail(ranks=ranks)


def _by_place(samples: list[_CardReads], is_dealer: bool) -> Detail:
    """The detail for a rule that reads only the first, second or last card. For another, none."""
    features = set()
    ranks = False
    for size, reads, shares_rank in samples:
        if size < 3:  # Its second card is also its last.
            continue
        places = {0: Feature.FIRST, 1: Feature.SECOND, size - 1: Feature.LAST}
        read_places = {place for _, place in reads}
        if not read_places <= places.keys() or {1, size - 1} <= read_places:
            return Detail()
        for fact, place in reads:
            features.add(SUIT_OF[places[place]] if fact == "suit" else places[place])
            ranks |= fact == "rank" and shares_rank[place]
    return Detail.of_side(is_dealer, HandDetail(frozenset(features))) | Detail(ranks=ranks)
