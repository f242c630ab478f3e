"""Whether a count's options fit the game, and which of them changed nothing."""

import itertools
from collections import Counter
from collections.abc import Iterator

from ..analysis.charts.rows import Row, cell_name, column_of, value_of
from ..analysis.counting import Count
from ..errors import InputError
from ..hooks import Upcards
from ..variant import Variant

_NO_HANDS = Row("", "hard", 0)
_LEAST_SOFT = 12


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
    values = {value_of(card) for card in game.cards}
    target = game.scoring.target
    for play in count.indices.plays:
        row = play.row
        where = f"The index play for {cell_name(row, play.column)} does not fit {game.name}"
        if row.kind == "pair" and row.total > max(10, *values):
            raise InputError(
                f"{where}, where no card counts {row.total}. Name a pair by one card, as in "
                "pair 8 or pair A."
            )
        if row.kind in ("hard", "soft") and row.total > target:
            # A range such as "hard 17+" runs on past the target.
            row_before = row._replace(total=row.total - 1)
            if not count.indices.plays_for(row_before, play.column):
                raise InputError(f"{where}, where a total over {target} is bust.")
        # A range such as "soft 17 or less" takes in such totals too.
        is_range = count.indices.plays_for(row._replace(total=_LEAST_SOFT), play.column)
        is_too_low = row.kind == "soft" and row.total < _LEAST_SOFT
        if is_too_low and not is_range and not game.scoring.has_own_total:
            raise InputError(
                f"{where}, where no soft total is under {_LEAST_SOFT}. Name a soft hand by its "
                "total or its cards, as in soft 19 or A8."
            )


def _offers_insurance(game: Variant) -> bool:
    return any(game.referee.opening(upcards).insurance for upcards in _possible_upcards(game))


def _possible_upcards(game: Variant) -> Iterator[Upcards]:
    """A card may come twice only if the shoe holds it twice."""
    copies = Counter(game.cards)
    for upcards in itertools.product(copies, repeat=game.referee.upcard_count):
        if all(upcards.count(card) <= copies[card] for card in upcards):
            yield upcards
