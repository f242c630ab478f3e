"""The hands on which to ask a function that looks at the cards of a long hand.

`reachable` keeps a long hand in one order and one set of suits, as a *model* for all of its values.
That is too few for a *reader*, a function that was seen to read such a hand's cards.

- A reader of the dealer's first card alone gets each of the dealer's models behind each up-card.
- Any other is put to the provers. Its proof knows each hand's *behaviour*, and a model is replaced
  by a hand of each behaviour. Hands of one behaviour are alike to the reader, so its reads of their
  cards need no longer be traced.
- A reader that has no proof is left to `samples`.
"""

import functools
from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from ..._cards import SUITS, Card
from ..._hands import Hand
from ..._numeric.garbage import collector_paused
from ..._proving import (
    NO_CARDS,
    Composition,
    Proof,
    Questions,
    Rule,
    UnprovedError,
    composition_of,
    prove,
    with_parameters,
)
from ..._tracing.partition import Box, Group, replaced
from .._recorder import HookRecorder, RecordedHook
from .domains import HookDomain
from .reachable import ReachableHands

_FEW_COPIES = 2
"""With so few of a card, the first hand of a state may hold one that a later state needs."""

Order = tuple[Card, ...]
States = tuple[int, ...]
"""One for each of several proofs."""
Orders = dict[Composition, dict[States, dict[tuple[int, int], Order]]]
"""By composition, by behaviours, and by the first and the last value: a hand that has them."""


class Reader(NamedTuple):
    """A function that read the cards of a long hand, at this place in a domain's boxes.

    A function of another game has no record.
    """

    recorded: RecordedHook | None
    argument: int
    is_upcard_alone: bool = False


class Cover(NamedTuple):
    """A domain's boxes for some readers, and those of the readers that have a proof, or none."""

    boxes: list[Box]
    proved: Collection[Reader] = ()
    unproved: Collection[Reader] = ()


class LongHands:
    """Makes covers for a recorder's game."""

    def __init__(self, recorder: HookRecorder, reachable: ReachableHands) -> None:
        self._recorder = recorder
        self._reachable = reachable
        self._proofs: dict[Hashable, Proof | None] = {}
        self._orders = functools.cache(functools.partial(_orders, reachable))
        self._behind_each_upcard = functools.cache(self._find_behind_each_upcard)
        self._by_behaviour = functools.cache(self._find_by_behaviour)

    @collector_paused()
    def cover(self, domain: HookDomain, readers: Collection[Reader]) -> Cover:
        """Boxes that have every case which these readers can tell apart, if they have proofs."""
        boxes = domain.boxes
        looped = {each.argument for each in readers if not each.is_upcard_alone}
        for argument in {each.argument for each in readers} - looped:
            boxes = [replaced(b, argument, self._behind_each_upcard(b[argument])) for b in boxes]
        asked = domain._replace(boxes=boxes)

        proved: list[Reader] = []
        unproved: list[Reader] = []
        for argument in sorted(looped):
            proofs: dict[bool, dict[Proof, None]] = {False: {}, True: {}}
            for reader in (each for each in readers if each.argument == argument):
                found = self._proofs_of(reader, asked, readers)
                (unproved if found is None else proved).append(reader)
                for is_dealer, proof in (found or {}).items():
                    proofs[is_dealer][proof] = None
            by_side = tuple(proofs[False]), tuple(proofs[True])
            keeps_total = domain.hook != "hand_total"
            boxes = [
                replaced(box, argument, group)
                for box in boxes
                for group in self._by_behaviour(box[argument], by_side, keeps_total)
            ]
        return Cover(boxes, proved, unproved)

    def _proofs_of(
        self, reader: Reader, domain: HookDomain, readers: Collection[Reader]
    ) -> dict[bool, Proof] | None:
        """By `is_dealer`, for each side whose hands the argument takes."""
        recorded = reader.recorded
        if recorded is None or not set(recorded.found.arguments) <= {*domain.names, "upcards"}:
            return None
        others = [each for each in readers if each.recorded is recorded]
        others = [each for each in others if each.argument != reader.argument]
        if not all(each.is_upcard_alone for each in others):
            return None  # A proof takes one looped hand.
        sides = {
            side: None
            for box in domain.boxes
            for side in box[reader.argument].parts("is_dealer", None)
        }
        proofs = {}
        for is_dealer in map(bool, sides):
            context = bool(others) and "dealer" in recorded.found.arguments
            inner_answers = len(recorded.inner_answers)
            key = recorded, domain.hook, reader.argument, is_dealer, context, inner_answers
            if key not in self._proofs:
                self._proofs[key] = self._prove(recorded, domain, reader.argument, is_dealer)
            if not (proof := self._proofs[key]):
                return None
            proofs[is_dealer] = proof
        return proofs

    def _prove(
        self, recorded: RecordedHook, domain: HookDomain, argument: int, is_dealer: bool
    ) -> Proof | None:
        taken = recorded.found.arguments
        looped = domain.names[argument]
        parameters = list(taken)
        if "upcards" not in domain.names and "dealer" in (*taken, looped):
            parameters = list(dict.fromkeys("dealer" if n == "upcards" else n for n in taken))

        def adapt(function: Callable[..., Any]) -> Callable[..., Any]:
            watched = self._recorder.watched(recorded, recorded.as_plain(function))
            return with_parameters(watched, taken, parameters, domain.upcard_count)

        boxes = self._boxes_of(parameters, domain, looped, is_dealer)
        if recorded.found.wrapper:
            boxes = [(*box, Group(list(recorded.inner_answers))) for box in boxes]
        reachable = self._reachable
        drawn_to = reachable.drawn_to[is_dealer]
        questions = Questions(boxes, parameters.index(looped), reachable.copies, drawn_to)
        try:
            return prove(Rule(recorded.found.function, adapt), questions)
        except UnprovedError:
            return None

    def _boxes_of(
        self, parameters: Sequence[str], domain: HookDomain, looped: str, is_dealer: bool
    ) -> list[Box]:
        """A box for each group of looped hands, with all that they meet. Few boxes prove fast."""
        met: dict[Group, dict[str, dict[Group, None]]] = defaultdict(lambda: defaultdict(dict))
        for box in domain.boxes:
            groups = {"upcards": self._reachable.upcards} | dict(
                zip(domain.names, box, strict=True)
            )
            if hands := groups[looped].parts("is_dealer", None).get(is_dealer):
                for name in parameters:
                    met[hands][name][hands if name == looped else groups[name]] = None
        return [tuple(_joined(each[name]) for name in parameters) for each in met.values()]

    def _find_by_behaviour(
        self, group: Group, proofs: tuple[tuple[Proof, ...], ...], keeps_total: bool
    ) -> list[Group]:
        """A group's hands and their examples, by behaviour. `proofs` are by `is_dealer`."""
        by_behaviour = defaultdict(list)
        with self._recorder.forgetting():
            for model in group.members:
                own = proofs[model.is_dealer]
                for behaviours, hand in self._examples(model, own, keeps_total):
                    by_behaviour[model.is_dealer, behaviours].append(hand)
        return list(map(Group, by_behaviour.values()))

    def _examples(
        self, model: Hand, proofs: tuple[Proof, ...], keeps_total: bool
    ) -> Iterator[tuple[States, Hand]]:
        reachable = self._reachable
        found = {}
        if model.size > 2 and proofs:
            found = self._orders(proofs, model.is_dealer).get(composition_of(model), {})
        if len(found) == 1:  # As for most values, no order or suit makes a difference.
            yield next(iter(found)), model
            return
        own = tuple([proof.behaviour_of(model._faces) for proof in proofs])
        if own not in found or reachable.is_in_shoe(model.cards):
            yield own, model
            found = {behaviours: each for behaviours, each in found.items() if behaviours != own}
        for behaviours, orders in found.items():
            for order in orders.values():
                hand = reachable.fits(model, order) and reachable.with_cards(model, order)
                if hand and (hand.total == model.total or not keeps_total):
                    yield behaviours, hand
                    break

    def _find_behind_each_upcard(self, dealers: Group) -> Group:
        reachable = self._reachable
        hands = []
        with self._recorder.forgetting():
            for model in dealers.members:
                hands.append(model)
                if model.size <= 2:
                    continue
                orders = self._orders((), True).get(composition_of(model), {}).get((), {})
                for first, *rest in {order[0].value: order for order in orders.values()}.values():
                    for upcard in reachable.cards_by_value[first.value]:
                        hand = reachable.with_cards(model, (upcard, *rest))
                        if hand and hand.total == model.total:
                            hands.append(hand)
        return Group(hands)


def _joined(groups: Iterable[Group]) -> Group:
    members = (member for group in groups for member in group.members)
    return Group(list({id(member): member for member in members}.values()))


def _orders(reachable: ReachableHands, proofs: tuple[Proof, ...], is_dealer: bool) -> Orders:
    """Hands that the shoe can deal, for every behaviour that the proofs have together."""
    found: Orders = defaultdict(lambda: defaultdict(dict))
    has_few = min(reachable.copies.values()) <= _FEW_COPIES
    for turn in range(len(SUITS) if has_few and proofs else 1):
        for composition, states, order in _walk(reachable, proofs, is_dealer, turn):
            behaviours = tuple([p.behaviour[s] for p, s in zip(proofs, states, strict=True)])
            found[composition][behaviours].setdefault((order[0].value, order[-1].value), order)
    return found


def _walk(
    reachable: ReachableHands, proofs: tuple[Proof, ...], is_dealer: bool, turn: int
) -> Iterator[tuple[Composition, States, Order]]:
    """Each step that the proofs can take together, from a hand of each first value.

    A split hand needs a given first card. `turn` changes which of equal cards is taken.
    """
    copies = reachable.copies
    cards = sorted(copies, key=lambda card: card.suit or "")
    drawn_to = reachable.drawn_to[is_dealer]
    kinds = [NO_CARDS.after(card._face) for card in cards]
    one_of_each_kind = dict(zip(kinds, cards, strict=True))

    @functools.cache
    def after(composition: Composition) -> list[Composition]:
        """The composition that each card makes of it."""
        by_kind = {kind: composition.after(card._face) for kind, card in one_of_each_kind.items()}
        return [by_kind[kind] for kind in kinds]

    level: dict[tuple[Composition, States], dict[int, Order]]
    level = {(NO_CARDS, tuple(proof.start for proof in proofs)): {0: ()}}
    while level:
        following: dict[tuple[Composition, States], dict[int, Order]] = defaultdict(dict)
        for (composition, states), orders in level.items():
            size = len(composition.values)
            if size >= 2 and composition not in drawn_to:
                continue
            rows = [proof.after[state] for proof, state in zip(proofs, states, strict=True)]
            steps = defaultdict(list)
            for card, child in zip(cards, after(composition), strict=True):
                next_states = tuple([row[card._face.index] for row in rows])
                if any(next_states) or not proofs:
                    steps[child, next_states].append(card)
            for step, alike in steps.items():
                # Equal cards take turns, so that a hand seldom holds one twice.
                first = (size + turn) % len(alike)
                choices = alike[first:] + alike[:first]
                for order in orders.values():
                    for card in choices:
                        if size < copies[card] or order.count(card) < copies[card]:
                            longer = (*order, card)
                            following[step].setdefault(longer[0].value, longer)
                            yield *step, longer
                            break
        level = following
