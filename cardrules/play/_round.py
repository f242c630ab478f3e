"""One round, as an immutable value."""

import contextlib
import functools
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from typing import Any, NamedTuple, NoReturn

import attrs

from .._hands import Hand
from .._hooks import Action, Outcome, Upcards
from .._house_actions import Choice
from .._hypothesis import has_strategy
from .._referee import Verdict
from .._shoe import Shoe
from .._variant import Variant, in_use
from ..amounts import Amount, Exact, money_text, ratio, read_number, simplest
from ..errors import IllegalActionError, InputError, PluginError, quote
from ._bets import SideStakes, read_bets, read_side_bets
from ._engine import Migrated, Phase, RoundState, Settlement, Setup
from ._explanation import deciding_rule
from ._notebook import round_html
from ._view import Seat, View
from .events import Acted, Event, Result, Settled, SideBetSettled, SideResult

_whole_money = functools.lru_cache(maxsize=1024)(Fraction)

_TAKES_AN_AMOUNT = frozenset({Action.RAISE, Action.DOUBLE, Action.INSURE})


def _money(amount: Exact) -> Fraction:
    # Making a Fraction takes a twentieth of a round's time, and most whole amounts recur.
    return _whole_money(amount) if type(amount) is int else Fraction(amount)


class Move(NamedTuple):
    """An action, with its amount of money if it takes one."""

    action: Choice
    """What was chosen: an :class:`Action`, or the name of a house action."""
    amount: Fraction | None = None
    """The money in a raise, a double or insurance."""


@has_strategy
class Round:
    """A round at a decision, or over. It holds the dealer's secrets: give players `view()`.

    Get one from :meth:`Table.deal` or :meth:`deal`.

    :param state: The engine's record of the round, which is internal.

    >>> from cardrules import load
    >>> game = load("blackjack")
    >>> round = Round.deal(game, Shoe.new(game.cards).stacked("TS 9H 7D 7C 2S"), 10)
    >>> round
    <Round of blackjack: seat 0 has TS 7D (17) and may double, hit, stand>
    >>> round.after("stand").net
    Fraction(-10, 1)
    """

    __slots__ = ("_state",)

    def __init__(self, state: RoundState) -> None:
        self._state = state

    @classmethod
    def deal(
        cls, game: Variant, shoe: Shoe, *bets: Amount, side_bets: SideStakes = None
    ) -> "Round":
        """Deal from a shoe, shuffling it first if it is due, and play to the first decision.

        :param game: The rules to play under.
        :param shoe: The shoe to deal from.
        :param bets: One bet for each seat.
        :param side_bets: Stakes by name: one mapping for every seat, or a list of one a seat.
        """
        return _start(in_use(game), shoe, shoe.position, bets, side_bets)

    def next_round(self, *bets: Amount, side_bets: SideStakes = None) -> "Round":
        """As `deal`, from the shoe that this round leaves.

        :param bets: One bet for each seat.
        :param side_bets: Stakes by name: one mapping for every seat, or a list of one a seat.
        """
        state = self._state
        if state.legal:
            raise IllegalActionError("Cannot deal inside a round. Finish it, or call void().")
        shoe = self.shoe if state.void else state.shoe
        return _start(state.setup.variant, shoe, state.position, bets, side_bets)

    @classmethod
    def replay(
        cls,
        game: Variant,
        shoe: Shoe,
        bets: Sequence[Amount],
        moves: Iterable[Action | str | tuple[Action | str, Amount | None]],
        side_bets: SideStakes = None,
    ) -> Iterator["Round"]:
        """The round as dealt, and then after each move.

        :param game: The rules to play under.
        :param shoe: The shoe to deal from, such as a round's `first_shoe`.
        :param bets: One bet for each seat, such as a round's `first_bets`.
        :param moves: Each is an action, or an action and an amount.
        :param side_bets: Stakes by name: one mapping for every seat, or a list of one a seat.

        >>> from cardrules import load
        >>> game = load("blackjack")
        >>> shoe = Shoe.new(game.cards).stacked("5 9 6 9 T")
        >>> [round.over for round in Round.replay(game, shoe, [10], ["hit"])]
        [False, True]
        """
        round = cls.deal(game, shoe, *bets, side_bets=side_bets)
        yield round
        for move in moves:
            action, amount = move if isinstance(move, tuple) else (move, None)
            round = round.after(action, amount=amount)
            yield round

    @classmethod
    def voided_deal(cls, game: Variant, shoe: Shoe) -> "Round":
        """A void round with no seats, which stands for a deal that was given up.

        :meta private:
        """
        state = RoundState.begin(Setup(in_use(game), shoe, shoe.position, ()))
        state.void_round()
        return cls(state)

    def after(
        self, action: Action | str, seat: int | None = None, amount: Amount | None = None
    ) -> "Round":
        """The round after an action. This round stays as it is.

        :param action: An :class:`Action`, or a word for one, which may be the game's own, or the
            name of a house action.
        :param seat: If given, it must be the seat that is to act, counting from 0.
        :param amount: The money in a raise, a double or insurance. By default, the most allowed.
        """
        state = self._state
        if not state.legal:
            raise IllegalActionError(f"Cannot {quote(str(action))}: the round is over. Deal again.")
        if seat is not None and (type(seat) is not int or seat != state.seat):
            raise IllegalActionError(
                f"Seat {quote(seat)} cannot act: it is seat {state.seat}'s turn."
            )
        if type(action) is not Action:
            action = self.game.parse_action(action, self.hand, state.legal)
        if action not in state.legal:
            self._refuse(action)
        money = None
        if amount is not None or action in _TAKES_AN_AMOUNT:
            money = self._read_amount(action, amount)
        state = state.copy()
        state.apply(action, money)
        return Round(state)

    def _word_for(self, action: Choice) -> str:
        return self.game.action_name(action, self.hand)

    def _refuse(self, action: Choice) -> NoReturn:
        legal = ", ".join(map(self._word_for, self.legal_actions))
        raise IllegalActionError(
            f"Cannot {self._word_for(action)} on {self.hand} now. Choose from: {legal}."
        )

    def _read_amount(self, action: Choice, given: Amount | None) -> Exact | None:
        """The money in a legal action, or None if it takes no amount."""
        limits = self._state.limits(action)
        if given is None:
            return limits[1] if limits else None
        if limits is None:
            raise InputError(f"Cannot {self._word_for(action)} for {quote(given)}: give no amount.")
        least, most = limits
        # A limit itself may be larger or finer than any number that can be typed.
        amount = given if type(given) is Fraction and given in limits else read_number(given)
        # To raise or insure for nothing is to decline, but a double for nothing takes a card.
        may_be_least = action is Action.DOUBLE
        if amount is not None and least <= amount <= most and (amount > least or may_be_least):
            return simplest(amount)
        if least == most:
            span = f"exactly {money_text(most)}"
        elif may_be_least:
            span = f"from {money_text(least)} to {money_text(most)}"
        else:
            span = f"more than 0 and at most {money_text(most)}"
        shown = quote(given) if amount is None else money_text(amount)
        raise InputError(f"Cannot {self._word_for(action)} for {shown}. The amount must be {span}.")

    def voided(self) -> "Round":
        """The round given up, with every stake returned."""
        if self.over:
            raise IllegalActionError("Cannot void a round that is over.")
        state = self._state.copy()
        state.void_round()
        return Round(state)

    @property
    def game(self) -> Variant:
        """The rules that it is played under."""
        return self._state.setup.variant

    @property
    def phase(self) -> Phase:
        """Where the round stands."""
        return self._state.phase

    @property
    def over(self) -> bool:
        """Whether the round is settled or void."""
        return not self._state.legal

    @property
    def void(self) -> bool:
        """Whether the round was given up."""
        return self._state.void

    @property
    def legal_actions(self) -> tuple[Choice, ...]:
        """What the seat that is to act may choose, in alphabetical order. A house action is a
        `str`."""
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
    def hand_count(self) -> int:
        """How many hands have come from the dealt hand that is in play, as the hooks are told."""
        return self._state.hand_count

    @property
    def hands(self) -> tuple[tuple[Hand, ...], ...]:
        """Each seat's hands."""
        return tuple(self._state.hands)

    @property
    def bets(self) -> tuple[Fraction, ...]:
        """Each seat's opening bet, with any raise."""
        return tuple(map(_money, self._state.bets))

    @property
    def first_bets(self) -> tuple[Fraction, ...]:
        """Each seat's bet before any raise."""
        return tuple(map(_money, self._state.setup.bets))

    @property
    def side_bets(self) -> tuple[dict[str, Fraction], ...]:
        """Each seat's stakes on side bets, by name."""
        stakes: list[dict[str, Fraction]] = [{} for _ in self._state.bets]
        for wager in self._state.setup.wagers:
            stakes[wager.seat][wager.bet.name] = wager.stake
        return tuple(stakes)

    @property
    def upcards(self) -> Upcards:
        """The cards that the dealer was dealt face up."""
        return self._state.upcards

    @property
    def dealer(self) -> Hand:
        """The dealer's whole hand, hidden cards included."""
        return self._state.dealer

    @property
    def first_shoe(self) -> Shoe:
        """The shoe that the round was given. With the bets and moves, it replays the round."""
        setup = self._state.setup
        return setup.shoe.at(setup.position)

    @property
    def shoe(self) -> Shoe:
        """The shoe as it is now."""
        shoe = self._state.shoe.at(self._state.position)
        return attrs.evolve(shoe, spent=True) if self._state.void else shoe

    @property
    def actions(self) -> tuple[Choice, ...]:
        """The actions taken so far."""
        return tuple([entry[3] for entry in self._state.log if entry[0] is Acted])

    @property
    def moves(self) -> tuple[Move, ...]:
        """The actions taken so far, with their amounts."""
        return tuple(Move(acted.action, acted.amount) for acted in self._acted())

    def _acted(self) -> list[Acted]:
        return [Acted(*entry[1:]) for entry in self._state.log if entry[0] is Acted]

    @property
    def net(self) -> Fraction | None:
        """What all the seats won or lost, with insurance and side bets; None until the end."""
        state = self._state
        if state.legal:
            return None
        net = state.side_net
        for seat, _, _, verdict, _ in state.settlements:
            net += verdict.net * state.bets[seat]
        return _money(net)

    @property
    def verdicts(self) -> tuple[Verdict, ...]:
        """Each hand's outcome, reason and net in opening bets: the quick part of `results`.

        :meta private:
        """
        return tuple([settlement[3] for settlement in self._state.settlements])

    @property
    def results(self) -> tuple[Result, ...]:
        """Each hand's result, in order of play, once the round is over."""
        return tuple(map(self._result, self._state.settlements))

    def _result(self, settlement: Settlement) -> Result:
        seat, hand, tier, (outcome, reason, net), dealer = settlement
        opening_bet = self._state.bets[seat]
        return Result(
            seat=seat,
            hand=hand,
            tier=tier,
            outcome=outcome,
            reason=reason,
            bet=_money(opening_bet * hand.bet),
            stake=_money(opening_bet * hand.stake),
            net=_money(opening_bet * net),
            odds=_money(ratio(net, hand.bet)) if outcome is Outcome.WIN else None,
            rule=deciding_rule(self.game, hand, tier, reason, dealer),
        )

    @property
    def side_results(self) -> tuple[SideResult, ...]:
        """The results of the side bets that are settled so far, in that order."""
        return tuple([entry[1] for entry in self._state.log if entry[0] is SideBetSettled])

    @property
    def events(self) -> tuple[Event, ...]:
        """Everything that has happened, in order."""
        return self._events(self.results)

    def _events(self, results: tuple[Result, ...]) -> tuple[Event, ...]:
        played = [entry[0](*entry[1:]) for entry in self._state.log]
        return (*played, *map(Settled, results))

    @property
    def amounts(self) -> dict[Choice, tuple[Fraction, Fraction]]:
        """The least and the most money of each legal action that takes an amount.

        A raise or insurance must be for more than its least, which is 0.
        """
        state = self._state
        return {
            action: (_money(limits[0]), _money(limits[1]))
            for action in state.legal
            if (limits := state.limits(action))
        }

    def cost(self, action: Choice, amount: Amount | None = None) -> Fraction:
        """The further money that an action would take from the seat that is to act.

        :param action: One of the legal actions.
        :param amount: The money in a raise, a double or insurance. By default, the most allowed.
        """
        state = self._state
        hand = self.hand
        if hand is None or action not in state.legal:
            raise IllegalActionError(f"{quote(str(action))} has no cost: it is not legal now.")
        action = state.legal[state.legal.index(action)]
        money = self._read_amount(action, amount)
        bet = state.bets[state.seat]
        if action is Action.DOUBLE or action is Action.SPLIT:
            opening_bets = None if money is None else ratio(money, bet)
            return _money(state.referee.cost(action, hand, opening_bets) * bet)
        if action is Action.RAISE:
            return _money((money or 0) * state.referee.deal.hands)
        if action in state.referee.house_actions:
            return _money(state.referee.house_actions[action].adds * bet)
        return _money(money or 0)

    def view(self) -> View:
        """What the players can see."""
        state = self._state
        seats = self._seats()
        results = self.results
        dealer = state.dealer
        if state.face_down:
            dealer = self.game.hand(state.upcards, is_dealer=True)
        return View(
            game=self.game.name,
            rules=self.game.digest,
            phase=state.phase,
            seats=seats,
            upcards=state.upcards,
            dealer=dealer,
            face_down=len(state.face_down),
            seat=self.seat,
            hand_index=None if self.over else state.index,
            hand_count=state.hand_count,
            legal_actions=state.legal,
            costs={action: self.cost(action) for action in state.legal},
            amounts=self.amounts,
            surrender_loss=self._surrender_loss(),
            staked=_money(sum(simplest(seat.staked) for seat in seats)),
            over=self.over,
            void=state.void,
            net=self.net,
            results=results,
            side_results=self.side_results,
            events=self._events(results),
        )

    def _seats(self) -> tuple[Seat, ...]:
        insurance = [_money(0)] * len(self._state.bets)
        for acted in self._acted():
            if acted.action is Action.INSURE and acted.amount:
                insurance[acted.seat] = acted.amount
        return tuple(map(Seat, self.bets, self.hands, insurance, self.first_bets, self.side_bets))

    def _surrender_loss(self) -> Fraction | None:
        state = self._state
        if Action.SURRENDER in state.legal:
            hand = state.hands[state.seat][state.index]
            # A faulty `surrender_loss` is reported on surrendering, and not on looking.
            with contextlib.suppress(PluginError):
                early = state.phase is Phase.EARLY_SURRENDER
                verdict = state.referee.surrender(hand, early, dealer_natural=False)
                return _money(-verdict.net * state.bets[state.seat])
        return None

    def __reduce__(self) -> tuple[Any, ...]:
        # A side bet's function may not pickle, so the round is replayed.
        given = self.game, self.first_shoe, self.first_bets, self.side_bets
        return resume, (*given, self.moves, self.void, self._state.setup.migrated)

    def _identity(self) -> tuple[object, ...]:
        return self.first_shoe, self.first_bets, self.side_bets, self.moves, self.void

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Round)
            and self._identity() == other._identity()
            and self.game.identity == other.game.identity
        )

    def __hash__(self) -> int:
        return hash((self.first_bets, self.actions))

    def _repr_html_(self) -> str:
        return round_html(self.view(), self.game)

    def __repr__(self) -> str:
        if self.over:
            return f"<Round of {self.game.name}: {'void' if self.void else 'over'}, net {self.net}>"
        choices = ", ".join(self.legal_actions)
        return f"<Round of {self.game.name}: seat {self.seat} has {self.hand} and may {choices}>"


def _start(
    game: Variant,
    shoe: Shoe,
    position: int,
    bets: Sequence[Amount],
    side_bets: SideStakes,
    migrated: Migrated | None = None,
) -> Round:
    amounts = read_bets(bets)
    wagers = () if side_bets is None else read_side_bets(game, len(amounts), side_bets)
    state = RoundState.begin(Setup(game, shoe, position, amounts, wagers, migrated))
    state.start()
    return Round(state)


def resume(
    game: Variant,
    shoe: Shoe,
    bets: Sequence[Amount],
    side_bets: SideStakes,
    moves: Iterable[Move],
    void: bool,
    migrated: Migrated | None,
) -> Round:
    """A round that was saved or pickled, from all that it was given."""
    if not bets:
        return Round.voided_deal(game, shoe)
    round = _start(in_use(game), shoe, shoe.position, bets, side_bets, migrated)
    for action, amount in moves:
        round = round.after(action, amount=amount)
    return round.voided() if void and not round.over else round
