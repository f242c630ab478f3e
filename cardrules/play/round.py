"""One round, as an immutable value."""

from fractions import Fraction

import attrs

from ..amounts import LIMIT, Amount, Exact, positive
from ..errors import IllegalActionError, InputError, quote
from ..hands import Hand
from ..hooks import Action, Upcards
from ..shoe import Shoe
from ..variant import Variant
from .engine import Dealing, Phase
from .events import Acted, Event, Result, Settled
from .view import Seat, View

MAX_SEATS = 7


def read_bets(bets: tuple[Amount, ...]) -> tuple[Exact, ...]:
    if not 0 < len(bets) <= MAX_SEATS:
        raise InputError(f"A round takes one bet a seat, from 1 to {MAX_SEATS}, not {len(bets)}.")
    # Whole bets stay ints, whose arithmetic is many times faster.
    return tuple([b if type(b) is int and 0 < b <= LIMIT else positive(b, "A bet") for b in bets])


class Round:
    """A round at a decision, or over. It holds the dealer's secrets: give players `view()`."""

    __slots__ = ("_state",)

    def __init__(self, state: Dealing) -> None:
        self._state = state

    @classmethod
    def deal(cls, game: Variant, shoe: Shoe, *bets: Amount) -> "Round":
        """Deal from a shoe, shuffling it first if it is due, and play to the first decision."""
        state = Dealing.begin(game, shoe, read_bets(bets))
        state.start()
        return cls(state)

    def after(self, action: Action | str, seat: int | None = None) -> "Round":
        """The round after an action, which may be given in the game's own words."""
        state = self._state
        if not state.legal:
            raise IllegalActionError(f"Cannot {quote(str(action))}: the round is over. Deal again.")
        if seat is not None and (type(seat) is not int or seat != state.seat):
            raise IllegalActionError(
                f"Seat {quote(seat)} cannot act: it is seat {state.seat}'s turn."
            )
        if type(action) is not Action:
            action = state.variant.parse_action(action, self.hand, state.legal)
        if action not in state.legal:
            asked, *legal = (
                state.variant.action_name(a, self.hand) for a in (action, *state.legal)
            )
            raise IllegalActionError(
                f"Cannot {asked} on {self.hand} now. Choose from: {', '.join(legal)}."
            )
        state = state.copy()
        state.apply(action)
        return Round(state)

    def voided(self) -> "Round":
        """The round given up, with every stake returned."""
        if self.over:
            raise IllegalActionError("Cannot void a round that is over.")
        state = self._state.copy()
        state.give_up()
        return Round(state)

    @property
    def game(self) -> Variant:
        return self._state.variant

    @property
    def phase(self) -> Phase:
        return self._state.phase

    @property
    def over(self) -> bool:
        return not self._state.legal

    @property
    def void(self) -> bool:
        return self._state.void

    @property
    def legal_actions(self) -> tuple[Action, ...]:
        return self._state.legal

    @property
    def seat(self) -> int | None:
        """The seat that is to act, counting from 0."""
        return None if self.over else self._state.seat

    @property
    def hand(self) -> Hand | None:
        """The hand that is to act."""
        state = self._state
        return state.hands[state.seat][state.index] if state.legal else None

    @property
    def hands(self) -> tuple[tuple[Hand, ...], ...]:
        """Each seat's hands."""
        return tuple(self._state.hands)

    @property
    def bets(self) -> tuple[Fraction, ...]:
        """Each seat's opening bet."""
        return tuple(map(Fraction, self._state.bets))

    @property
    def upcards(self) -> Upcards:
        return self._state.upcards

    @property
    def dealer(self) -> Hand:
        """The dealer's whole hand, hidden cards included."""
        return self._state.dealer

    @property
    def first_shoe(self) -> Shoe:
        """The shoe that the round was given. With the bets and actions, it replays the round."""
        return self._state.first_shoe

    @property
    def shoe(self) -> Shoe:
        """The shoe as it is now."""
        shoe = self._state.shoe.at(self._state.position)
        return attrs.evolve(shoe, spent=True) if self._state.void else shoe

    @property
    def actions(self) -> tuple[Action, ...]:
        """The actions taken so far."""
        return tuple(entry[-1] for entry in self._state.log if entry[0] is Acted)

    @property
    def net(self) -> Fraction | None:
        """What the players won or lost over all seats, insurance included; None until the end."""
        state = self._state
        if state.legal:
            return None
        net: Exact = 0
        for seat, _, _, verdict in state.verdicts:
            net += verdict.net * state.bets[seat]
        for seat in state.insured:
            net += (state.insurance_net or 0) * state.bets[seat]
        return Fraction(net)

    @property
    def results(self) -> tuple[Result, ...]:
        """Each hand's result, in order of play, once the round is over."""
        bets = self.bets
        return tuple(
            Result(
                seat,
                hand,
                tier,
                outcome,
                reason,
                *(bets[seat] * n for n in (hand.bet, hand.stake, net)),
            )
            for seat, hand, tier, (outcome, reason, net) in self._state.verdicts
        )

    @property
    def events(self) -> tuple[Event, ...]:
        """Everything that has happened, in order."""
        played = (kind(*fields) for kind, *fields in self._state.log)
        return (*played, *map(Settled, self.results))

    def cost(self, action: Action) -> Fraction:
        """The further money that an action would take from the seat that is to act."""
        state, hand = self._state, self.hand
        if hand is None or action not in state.legal:
            raise IllegalActionError(f"{quote(str(action))} has no cost: it is not legal now.")
        opening_bets: Exact = 0
        if action in (Action.DOUBLE, Action.SPLIT):
            opening_bets = state.variant.referee.cost(Action(action), hand)
        elif action == Action.INSURE and state.opening.insurance:
            opening_bets = state.opening.insurance.stake
        return Fraction(opening_bets * state.bets[state.seat])

    def view(self) -> View:
        """What the players can see."""
        state = self._state
        premium = state.opening.insurance.stake if state.opening.insurance else 0
        seats = tuple(
            Seat(bet, hands, bet * premium * (seat in state.insured))
            for seat, (bet, hands) in enumerate(zip(self.bets, state.hands, strict=True))
        )
        stakes = (seat.insurance + seat.bet * sum(h.stake for h in seat.hands) for seat in seats)
        return View(
            game=state.variant.name,
            phase=state.phase,
            seats=seats,
            upcards=state.upcards,
            dealer=Hand(state.upcards, is_dealer=True) if state.face_down else state.dealer,
            face_down=len(state.face_down),
            seat=self.seat,
            hand_index=None if self.over else state.index,
            legal_actions=state.legal,
            costs={action: self.cost(action) for action in state.legal},
            staked=sum(stakes, Fraction()),
            over=self.over,
            void=state.void,
            net=self.net,
            results=self.results,
            events=self.events,
        )

    def _identity(self) -> tuple[object, ...]:
        return self.first_shoe, self.bets, self.actions, self.void

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Round)
            and self._identity() == other._identity()
            and self.game.identity == other.game.identity
        )

    def __hash__(self) -> int:
        return hash((self.bets, self.actions))

    def __repr__(self) -> str:
        if self.over:
            return f"<Round of {self.game.name}: {'void' if self.void else 'over'}, net {self.net}>"
        choices = ", ".join(self.legal_actions)
        return f"<Round of {self.game.name}: seat {self.seat} has {self.hand} and may {choices}>"


def abandoned(game: Variant, shoe: Shoe) -> Round:
    """A void round with no seats, which stands for a deal that was given up."""
    state = Dealing.begin(game, shoe, ())
    state.give_up()
    return Round(state)
