"""Whether a count's options fit the game, and which of them changed nothing."""

import itertools
from collections import Counter
from collections.abc import Iterator, Sequence

from .._hooks import Upcards
from .._scoring import Scoring
from .._strategy.charts.indices import IndexPlay
from .._strategy.charts.rows import Row, cell_name, column_of, value_of
from .._variant import Variant
from ..analysis._counting import Count
from ..errors import InputError

_NO_HANDS = Row("", "hard", 0)
"""No play is for this row, so checking against it checks only the columns."""
_LEAST_SOFT = 12
_MOST_NAMED = 3


def options_without_effect(game: Variant, count: Count | None) -> Iterator[str]:
    """A sentence for each.

    >>> from cardrules import Count, load, simulate
    >>> simulate(load("pontoon"), 1000, count=Count(insure_at=3)).notes
    ('Insuring by the count had no effect: pontoon offers no insurance.',)
    """
    if count is None:
        return
    if count.insure_at is not None and not _offers_insurance(game):
        yield f"Insuring by the count had no effect: {game.name} offers no insurance."
    if count.half_decks and not count.true_count:
        yield "Half decks had no effect: a running count is not divided by the decks unseen."
    whole_tags = all(count.tags[card].denominator == 1 for card in set(game.cards))
    if count.rounding != "down" and whole_tags and not count.true_count:
        yield "The rounding had no effect: this running count is always a whole number."
    plays_by_count = count.indices or count.insure_at is not None
    if count.exact_plays and (count.for_plays == count or not plays_by_count):
        yield "Exact plays had no effect: no play would have gone by another count."
    if game.cut == 1:
        yield f"Counting cannot change the bet: {game.name} is shuffled before every round."


def plays_without_effect(game: Variant, plays: Sequence[IndexPlay]) -> Iterator[str]:
    """One sentence for all the index plays that never apply, if there are any.

    >>> from cardrules import load
    >>> list(plays_without_effect(load("pontoon"), []))
    []
    """
    if plays:
        names = ", ".join(cell_name(play.row, play.column) for play in plays[:_MOST_NAMED])
        if len(plays) > _MOST_NAMED:
            names += f" and {len(plays) - _MOST_NAMED:,} more"
        yield f"Some index plays had no effect: {game.name} has no decision for {names}."


def check_index_columns(game: Variant, count: Count | None) -> None:
    """Refuse index plays for up-cards that the game never shows. It takes no tables.

    >>> from cardrules import load
    >>> check_index_columns(load("pontoon"), Count("hi-lo"))
    """
    if count and count.indices:
        columns = {column_of(upcards, game) for upcards in _possible_upcards(game)}
        count.indices.check({(_NO_HANDS, column): () for column in columns}, game.name)


def check_index_rows(game: Variant, count: Count | None) -> None:
    """Refuse an index play that would never apply, as its label cannot mean what it says.

    >>> from cardrules import load
    >>> check_index_rows(load("blackjack"), Count("hi-lo"))
    """
    if not (count and count.indices):
        return
    indices = count.indices
    highest_value = max(10, *(value_of(card) for card in game.cards))
    target = game.scoring.target
    least_totals = _least_totals(game.scoring)

    def has_play_at(total: int, play: IndexPlay) -> bool:
        """A range, such as "hard 17+" or "soft 17 or less", runs on past the totals that can be."""
        return bool(indices.plays_for(play.row._replace(total=total), play.column))

    for play in indices.plays:
        row = play.row
        where = f"The index play for {cell_name(row, play.column)} does not fit {game.name}"
        if row.kind == "pair" and row.total > highest_value:
            raise InputError(
                f"{where}, where no card counts {row.total}. Name a pair by one card, as in "
                "pair 8 or pair A."
            )
        if row.kind not in least_totals:
            continue
        if row.total > target and not has_play_at(row.total - 1, play):
            raise InputError(f"{where}, where a total over {target} is bust.")
        least = least_totals[row.kind]
        if row.total < least and not has_play_at(row.total + 1, play):
            raise InputError(
                f"{where}, where no {row.kind} total is under {least}. Name a hand with an ace by "
                "its soft total or its cards, as in soft 19 or A8."
            )


def _least_totals(scoring: Scoring) -> dict[str, int]:
    """By kind of row, a total that no hand of two cards or more is under."""
    if scoring.has_own_total:
        return {"hard": 0, "soft": 0}
    # A hard hand has no ace that counts 1, or else is too high for one to count more.
    with_no_low_ace = 2 * min(scoring.other_values | (scoring.ace_values - {1}))
    with_a_low_ace = next(
        total for total in itertools.count(2) if scoring.usual_total(total, low_aces=1) == total
    )
    return {"hard": min(with_no_low_ace, with_a_low_ace), "soft": _LEAST_SOFT}


def _offers_insurance(game: Variant) -> bool:
    return any(game.referee.opening(upcards).insurance for upcards in _possible_upcards(game))


def _possible_upcards(game: Variant) -> Iterator[Upcards]:
    """A card may come twice only if the shoe holds it twice."""
    copies = Counter(game.cards)
    for upcards in itertools.product(copies, repeat=game.referee.upcard_count):
        if all(upcards.count(card) <= copies[card] for card in upcards):
            yield upcards
