"""Asking a rule about many hands at once, and saying in words which hands it picks."""

import itertools
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from typing import Any

from .cards import SUITS, Card
from .errors import PluginError
from .hands import BEST_TOTAL, Hand
from .tracing.proxies import Branch, observe

VARIES: Any = object()
"""Stands for an answer that differs between cases, or turns on more than the samples show."""

_MAX_QUESTIONS, _MAX_EXAMPLES = 20_000, 500

Rule = Callable[..., Hashable]


def grow(start: Hand, deck: Iterable[Card], draws: Callable[[Hand], bool]) -> list[Hand]:
    """A hand for each set of values that can be drawn to `start`, and for each two ranks."""
    ranks: dict[str, dict[str, Card]] = defaultdict(dict)
    for card in deck:
        ranks[card.rank][card.suit] = card
    found: list[Hand] = []
    level = [start]
    while level:
        suit = SUITS[level[0].size % 4]
        cards = [suits.get(suit) or next(iter(suits.values())) for suits in ranks.values()]
        if level[0].size >= 2:
            cards = list({card.value: card for card in cards}.values())
        drawn = (hand.with_card(card) for hand in level for card in cards)
        level = list({(hand.values, hand.same_rank): hand for hand in drawn}.values())
        found += [hand for hand in level if hand.size >= 2]
        level = [hand for hand in level if hand.size < 2 or draws(hand)]
    return found


def _answers(rule: Rule, *domains: Sequence[Any]) -> Iterator[tuple[list[Sequence[Any]], Hashable]]:
    """Boxes of cases, each with an answer. Cases that read alike are asked once."""
    pending = [list(domains)] if all(domains) else []
    for asked in itertools.count():
        if not pending:
            return
        box = pending.pop()
        if asked >= _MAX_QUESTIONS:
            yield box, VARIES
            continue
        try:
            answer, reads = observe(rule, *(domain[0] for domain in box))
        except PluginError:  # A sample may be a hand that these rules never deal.
            yield box, VARIES
            continue
        for read, value in reads.items():
            index = read.argument
            # Samples cover hands by their values and up-cards by theirs: no suits, ranks or order.
            if read.place is not None and (read.fact != "value" or isinstance(box[index][0], Hand)):
                answer = VARIES
                break
            fetch, groups = Branch(read).fetch, defaultdict(list)
            for item in box[index]:
                groups[fetch(item)].append(item)
            box[index] = groups.pop(value)
            pending += [[*box[:index], group, *box[index + 1 :]] for group in groups.values()]
        yield box, answer


def sole_answer(rule: Rule, *domains: Sequence[Any]) -> Any:
    """The one answer, None aside, to every combination of the domains' items; or else None."""
    return sole(answer for _, answer in _answers(rule, *domains))


def sole(answers: Iterable[Hashable]) -> Any:
    seen: set[Hashable] = set()
    for answer in answers:
        if answer is not None:
            seen.add(answer)
        if len(seen) > 1 or answer is VARIES:
            return VARIES
    return next(iter(seen), None)


def example(rule: Rule, *domains: Sequence[Any]) -> tuple[Any, ...] | None:
    """A combination, early in the first domain, whose answer is true for certain."""
    boxes = (box for box, answer in _answers(rule, *domains) if answer and answer is not VARIES)
    place = {id(item): index for index, item in enumerate(domains[0])}
    cases = (tuple(domain[0] for domain in box) for box in itertools.islice(boxes, _MAX_EXAMPLES))
    return min(cases, key=lambda case: place[id(case[0])], default=None)


def answer_each(rule: Rule, items: Sequence[Any], *others: Sequence[Any]) -> list[Any]:
    """Each item's sole answer, over every combination of the other domains."""
    found: dict[int, Hashable] = {}
    for (group, *_), answer in _answers(rule, items, *others):
        for key in map(id, group):
            found[key] = answer if found.get(key, answer) == answer else VARIES
    return [found[id(item)] for item in items]


def listing(words: Sequence[str], joiner: str = "or") -> str:
    return f" {joiner} ".join(filter(None, (", ".join(words[:-1]), words[-1])))


def _ranges(chosen: set[int], possible: set[int], open_ended: bool = True) -> str:
    runs = [
        list(run)
        for picked, run in itertools.groupby(sorted(possible), chosen.__contains__)
        if picked
    ]
    words: list[str] = []
    for run in runs:
        if len(run) < 3:
            words += map(str, run)
        elif open_ended and run[-1] == max(possible):
            words.append(f"{run[0]} or more")
        elif open_ended and run[0] == min(possible):
            words.append(f"{run[-1]} or less")
        else:
            words.append(f"{run[0]} to {run[-1]}")
    return listing(words)


def _totals(chosen: Sequence[Hand], hands: Sequence[Hand]) -> str:
    totals, possible = {hand.total for hand in chosen}, {hand.total for hand in hands}
    kinds = {(hand.total, hand.soft) for hand in chosen}
    either = all((hand.total, hand.soft) in kinds for hand in hands if hand.total in totals)
    if either and any(soft for _, soft in kinds):
        return _ranges(totals, possible)
    parts = []
    for soft, word in ((False, "hard"), (True, "soft")):
        if picked := {total for total, is_soft in kinds if is_soft is soft}:
            parts.append(f"{word} {_ranges(picked, {h.total for h in hands if h.soft is soft})}")
    return ", or ".join(parts)


def describe(hands: Sequence[Hand], picked: Sequence[Any]) -> str:
    """Words for just the hands whose answer is true, or no words if there are none."""
    chosen = list(itertools.compress(hands, picked))
    if not chosen:
        return ""
    if VARIES in picked:
        return "some hands"

    def fits(test: Callable[[Hand], bool]) -> bool:
        return all(test(hand) == bool(pick) for hand, pick in zip(hands, picked, strict=True))

    if all(picked):
        return "any hand"
    if fits(lambda hand: hand.same_rank):
        return "two cards of one rank"
    if fits(lambda hand: hand.size == 2 and hand.values[0] == hand.values[1]):
        return "two cards of equal value"
    if fits(lambda hand: hand.size == 2 and hand.total == BEST_TOTAL):
        return "an ace and a ten-value"
    sizes, totals = {hand.size for hand in chosen}, {(hand.total, hand.soft) for hand in chosen}
    cards = f"{_ranges(sizes, {hand.size for hand in hands}, open_ended=False)} cards"
    if fits(lambda hand: hand.size in sizes):
        return f"any {cards}"
    if fits(lambda hand: (hand.total, hand.soft) in totals):
        return _totals(chosen, hands)
    if fits(lambda hand: hand.size in sizes and (hand.total, hand.soft) in totals):
        return f"{cards} that make {_totals(chosen, [h for h in hands if h.size in sizes])}"
    return "some hands"
