"""Making the view of a round that one player is given."""

import contextlib
from fractions import Fraction
from typing import TYPE_CHECKING

import attrs

from .._hands import Hand
from .._hooks import Action, Tier
from ..amounts import simplest
from ..errors import InputError, PluginError, quote
from ._bets import MAX_SEATS
from ._engine import RoundState
from ._money import as_fraction, round_down
from ._privacy import Privacy
from ._state import Phase
from ._view import Seat, View, Viewer
from .events import Peeked, Result, Settled, SideBetSettled

if TYPE_CHECKING:
    from ._round import Round


def view_of(round: "Round", viewer: Viewer | None) -> View:
    """What a viewer may know of a round. With no viewer, it is what all the seats know together."""
    _check_viewer(viewer)
    state = round._state
    hands = round.hands
    results = round.results
    if viewer is not None and state.referee.private_actions:
        privacy = Privacy(state, viewer)
        hands = privacy.hands()
        shown_hands = [hand for seat in hands for hand in seat]
        results = tuple(map(_as_shown, results, shown_hands))
        events = (*privacy.events(), *map(Settled, results))
    else:
        events = round._events(results)

    first_bets = map(as_fraction, state.setup.bets)
    insurance = map(as_fraction, state.insurance())
    seats = tuple(map(Seat, round.bets, hands, insurance, first_bets, round.side_bets))
    has_looked = viewer == "banker" and any(isinstance(event, Peeked) for event in events)
    face_down = 0 if has_looked else len(state.face_down)
    # What a hand may do, and for how much, tells of its cards and of its seat's funds.
    is_to_act = viewer is None or viewer == round.seat
    legal = state.legal if is_to_act else ()
    return View(
        game=round.game.name,
        rules=round.game.digest,
        phase=state.phase,
        deal_step=round.deal_step,
        seats=seats,
        upcards=state.upcards,
        dealer=round.game.hand(state.upcards, is_dealer=True) if face_down else state.dealer,
        face_down=face_down,
        seat=round.seat,
        hand_index=None if round.over else state.index,
        hand_count=state.hand_count,
        legal_actions=legal,
        costs={action: round.cost(action) for action in legal},
        amounts=round.amounts if is_to_act else {},
        surrender_loss=_surrender_loss(state) if Action.SURRENDER in legal else None,
        staked=as_fraction(sum(simplest(seat.staked) for seat in seats)),
        over=round.over,
        void=state.void,
        net=round.net,
        results=results,
        side_results=tuple([each.result for each in events if isinstance(each, SideBetSettled)]),
        events=events,
        seat_nets=round.seat_nets,
        next_banker=round.next_banker,
        turn=state.turn,
    )


def _check_viewer(viewer: object) -> None:
    # A seat that has no part in the round may watch it.
    is_seat = type(viewer) is int and 0 <= viewer < MAX_SEATS
    if not (is_seat or viewer in (None, "banker", "public")):
        raise InputError(
            f"The seat to view from is {quote(viewer)}, but must be from 0 to {MAX_SEATS - 1}, "
            "'banker' or 'public'."
        )


def _as_shown(result: Result, hand: Hand) -> Result:
    return attrs.evolve(result, hand=hand, tier=Tier.POINTS) if hand.face_down else result


def _surrender_loss(state: RoundState) -> Fraction | None:
    hand = state.hands[state.seat][state.index]
    # A faulty `surrender_loss` is reported on surrendering, and not on looking.
    with contextlib.suppress(PluginError):
        early = state.phase is Phase.EARLY_SURRENDER
        verdict = state.referee.surrender(hand, early, dealer_natural=False)
        net = round_down(verdict.net * state.bets[state.seat], state.setup.terms.chip)
        return as_fraction(-net)
    return None
