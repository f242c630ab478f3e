"""Random rounds, biased toward the corners that a fair deal seldom reaches.

Every choice goes through `choose`, whose first item is always the simplest. A check passes a
seeded generator's `choice`; a strategy passes Hypothesis' `draw`, and so shrinks for free.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Container, Sequence
from fractions import Fraction
from typing import Any, NamedTuple

from .._cards import RANKS, Card
from .._hooks import Action
from .._house_actions import Choice
from .._shoe import Shoe
from .._variant import Variant
from ..amounts import Exact
from ..play._bets import USUAL_TERMS, Terms
from ..play._money import round_down
from ..play._round import Move, Round
from ._script import (
    UNBOUNDED_REPEATS,
    UNBOUNDED_SPLITS,
    Bets,
    PlayedRound,
    SeatStakes,
    passive_action,
    play_round,
)

Choose = Callable[[Sequence[Any]], Any]

BETS = (1, 10, 25, Fraction(5, 2), Fraction(1, 3))
SEEDS = range(2**16)

_SEAT_COUNTS = (1, 1, 1, 1, 1, 2, 2, 3, 7)
_SIDE_STAKES = (0, 1, 5, Fraction(1, 2))
_CHIPS = (None, 1, 5, Fraction(1, 2))
_SPARE_BETS = (None, 0, 1, Fraction(1, 2), 2, 5)
"""What a seat has beyond its opening stakes, in opening bets. None is no limit."""
_RUN_LENGTHS = (4, 12, 12, 24)
_FAVOUR = 8
"""How many more chances a favoured action has than any other."""


class _Theme(NamedTuple):
    """The ranks to stack, each as often as it should come, and the actions that suit them."""

    ranks: str
    favoured: tuple[Action, ...] = ()


_THEMES = (
    _Theme(""),
    _Theme("".join(RANKS)),
    _Theme("KQJTAAAA9", (Action.INSURE,)),
    _Theme("KA", (Action.INSURE,)),
    _Theme("KAAAAAA5", (Action.SPLIT,)),
    _Theme("K88888832", (Action.SPLIT, Action.REDRAW)),
    _Theme("KKKQJTA", (Action.SPLIT,)),
    _Theme("43322A", (Action.HIT,)),
    _Theme("8777765", (Action.HIT,)),
    _Theme("K65432A", (Action.DOUBLE,)),
    _Theme("K976A", (Action.SURRENDER, Action.REDRAW)),
)


def choose_bets(choose: Choose) -> tuple[Exact, ...]:
    """One bet a seat."""
    return tuple(choose(BETS) for _ in range(choose(_SEAT_COUNTS)))


def choose_side_bets(game: Variant, seats: int, choose: Choose) -> SeatStakes:
    """Stakes on the game's side bets. Most often, every seat has the same."""

    def stakes() -> dict[str, Exact]:
        chosen = {name: choose(_SIDE_STAKES) for name in game.side_bets}
        return {name: stake for name, stake in chosen.items() if stake}

    if not game.side_bets:
        return ()
    if seats > 1 and choose((False, False, True)):
        by_seat = tuple(stakes() for _ in range(seats))
    else:
        by_seat = (stakes(),) * seats
    return by_seat if any(by_seat) else ()


def choose_terms(choose: Choose) -> Terms:
    """A table's banker and chip."""
    return Terms(live_banker=choose((False, True, True)), chip=choose(_CHIPS))


def seat_real_players(
    game: Variant, bets: tuple[Exact, ...], side_bets: SeatStakes, terms: Terms, choose: Choose
) -> tuple[Bets, SeatStakes, Terms]:
    """The stakes in whole chips, with some seats left empty, and the terms with funds for each."""

    def in_chips(stake: Exact) -> Exact:
        return math.ceil(stake) * terms.chip if terms.chip else stake

    always_seated = choose(range(len(bets)))
    seated: list[Exact | None] = []
    stakes: list[dict[str, Exact]] = []
    funds: list[Exact | None] = []
    for seat, bet in enumerate(bets):
        if seat != always_seated and choose((False, False, True)):
            seated.append(None)
            stakes.append({})
            funds.append(None)
            continue
        own_bet = in_chips(bet)
        sides = side_bets[seat] if side_bets else {}
        seated.append(own_bet)
        stakes.append({name: in_chips(stake) for name, stake in sides.items()})
        opening = own_bet * game.referee.deal.hands + sum(stakes[seat].values())
        spare = choose(_SPARE_BETS)
        funds.append(None if spare is None else opening + spare * own_bet)
    terms = terms._replace(funds=tuple(funds) if any(funds) else ())
    return tuple(seated), tuple(stakes) if any(stakes) else (), terms


def choose_shoe(game: Variant, choose: Choose, ranks: str | None = None) -> Shoe:
    """A whole shoe, with a run of a few ranks on top."""
    if ranks is None:
        ranks = choose(_THEMES).ranks
    shoe = Shoe.new(game.cards, choose(SEEDS))
    if not ranks:
        return shoe
    by_rank: dict[str, list[Card]] = defaultdict(list)
    for card in shoe.cards:
        by_rank[card.rank].append(card)
    # No theme names a joker, so a deck that has any adds them to each.
    chances = [*ranks, *(rank for rank in by_rank if rank not in RANKS)]
    wanted = (choose(chances) for _ in range(choose(_RUN_LENGTHS)))
    return shoe.stacked([by_rank[rank].pop() for rank in wanted if by_rank[rank]])


def _cut_short(game: Variant, shoe: Shoe, choose: Choose) -> Shoe:
    """A few cards to deal, behind a few from earlier rounds, with the cut card not yet reached."""
    cards, rest = shoe.draw(min(choose((3, 4, 5, 6, 9)), len(shoe)))
    discards, _ = rest.draw(min(choose((30, 30, 2, 0)), game.cut - 1, len(rest)))
    return Shoe(discards + cards, len(discards), shoe.key, shoe.shuffles)


def choose_move(round: Round, choose: Choose, favoured: Container[Choice] = ()) -> Move:
    """A legal action, and an amount for it if there is a choice."""
    passive = passive_action(round)
    assert round.hand is not None
    repeats = round.hand.redrawn + len(round.hand.taken)
    if max(map(len, round.hands)) > UNBOUNDED_SPLITS or repeats > UNBOUNDED_REPEATS:
        return Move(passive)
    others = [action for action in round.legal_actions if action is not passive]
    extra_chances = [action for action in others if action in favoured] * _FAVOUR
    action = choose([passive, *others, *extra_chances])

    least, most = round.amounts.get(action, (0, 0))
    if least == most:
        return Move(action)
    amounts = [most, round_down(Fraction(least + most, 2), round.chip) or most]
    if action is Action.DOUBLE:  # A raise and insurance must be for more than their least.
        amounts.append(least)
    return Move(action, choose(amounts))


def random_round(
    game: Variant, choose: Choose, shoe: Shoe | None = None, *, real_players: bool = False
) -> PlayedRound:
    """A round from this shoe, or else from one that is made for it."""
    theme = choose(_THEMES)
    if shoe is None:
        shoe = choose_shoe(game, choose, theme.ranks)
        if choose(range(6)) == 5:
            shoe = _cut_short(game, shoe, choose)
    return random_play(
        game, shoe, choose_bets(choose), choose, theme.favoured, real_players=real_players
    )


def random_play(
    game: Variant,
    shoe: Shoe,
    bets: tuple[Exact, ...],
    choose: Choose,
    favoured: Container[Choice] = (),
    *,
    real_players: bool = False,
) -> PlayedRound:
    """A round of these bets from this shoe, with random side bets and moves.

    With `real_players`, it may have a live banker, chips, funds and empty seats.
    """
    seated: Bets = bets
    side_bets = choose_side_bets(game, len(bets), choose)
    terms = USUAL_TERMS
    if real_players:
        terms = choose_terms(choose)
        seated, side_bets, terms = seat_real_players(game, bets, side_bets, terms, choose)
    return play_round(
        game, shoe, seated, lambda round: choose_move(round, choose, favoured), side_bets, terms
    )
