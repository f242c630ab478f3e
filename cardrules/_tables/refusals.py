"""The words in which a rule that reads too much of the cards is refused."""

from collections.abc import Sequence

from ..errors import UnsolvableError

_WAYS_THAT_ARE_PROVED = (
    'To count cards, use hand.count(rank="7", suit="H"), with any of rank, suit and color; to see '
    "which there are, use hand.suits, hand.colors or hand.ranks. A comprehension over the hand "
    "alone, not joined to other cards, is proved too, inside sum, any, all, len or set, if it has "
    "only a few counts to remember. "
    "For anything else, first pick out a few hands, by hand.values or a small hand.size."
)


def named_with_place(name: str, place: str) -> str:
    return f"{name} ({place})" if place else name


def loop_refusal(
    name: str, place: str, is_dealer: bool, obstacles: Sequence[str] = ()
) -> UnsolvableError:
    whose = "the dealer's" if is_dealer else "the player's"
    why = f", since {' and '.join(obstacles)}" if obstacles else ""
    return UnsolvableError(
        f"{named_with_place(name, place)} reads more of the order or suits of {whose} cards than "
        f"can be proved{why}. {_WAYS_THAT_ARE_PROVED}"
    )


def both_hands_refusal(name: str, place: str) -> UnsolvableError:
    return UnsolvableError(
        f"{named_with_place(name, place)} loops over both the player's cards and the dealer's, and "
        "only a loop over one can be proved. Of the other hand, read its values, as in "
        "dealer.values.count(7), or first pick out a few hands by their values or a small size."
    )


def too_large(rules: list[str], most_cells: int) -> UnsolvableError:
    limit = f"{most_cells:,} combinations of a hand and up-cards, the solver's limit"
    if not rules:
        return UnsolvableError(
            f"The rules lead to over {limit}. Fewer doubles on one hand would bring that down."
        )
    return UnsolvableError(
        f"Following the cards that are read by {' and '.join(rules)} takes over {limit}. Fewer "
        "doubles or split hands would bring that down. So would a rule that first picks out a few "
        "hands, by hand.values or a small hand.size, or that counts fewer cards, as "
        'hand.count(rank="7", suit="H") does.'
    )
