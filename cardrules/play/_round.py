"""One round, as an immutable value."""

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from typing import Any, NamedTuple

import attrs

from .._hands import Hand
from .._hooks import Action, Outcome, Upcards
from .._house_actions import Choice
from .._hypothesis import has_strategy
from .._referee import Reason, Verdict
from .._shoe import Shoe
from .._variant import Variant, in_use
from ..amounts import Amount, Exact, ratio
from ..errors import IllegalActionError, quote
from ._bets import (
    USUAL_TERMS,
    Funds,
    SideStakes,
    Terms,
    Wager,
    check_stakes,
    read_bets,
    read_side_bets,
    read_terms,
    with_funds,
)
from ._engine import RoundState
from ._explanation import deciding_rule
from ._history import history
from ._money import as_fraction
from ._moves import TAKES_AN_AMOUNT, check_seat, check_turn, player_name, read_amount, refuse
from ._notebook import round_html
from ._state import BANKER, RANKED, Migrated, Phase, Settlement, Setup
from ._view import Player, View, Viewer
from ._viewing import view_of
from .events import Acted, Event, Result, Settled, SideBetSettled, SideResult

_DEFAULTS = (Action.DECLINE, Action.STAND, Action.HIT)


class Move(NamedTuple):
    """An action, with its amount of money if it takes one."""

    action: Choice
    """What was chosen: an :class:`Action`, or the name of a house action."""
    amount: Fraction | None = None
    """The money in a raise, a double or insurance."""


@has_strategy
class Round:
    """One moment of a round: a decision, or the end. It is immutable.

    Get one from :meth:`Table.deal` or :meth:`deal`. It holds the dealer's hidden cards, so give
    players only a :meth:`view`.

    >>> from cardrules import load
    >>> game = load("blackjack")
    >>> round = Round.deal(game, Shoe.new(game.cards).stacked("TS 9H 7D 7C 2S"), 10)
    >>> round
    <Round of blackjack: seat 0 has TS 7D (17) and may double, hit, stand>
    >>> round.after("stand").net
    Fraction(-10, 1)
    """

    __slots__ = ("_state",)

    def __init__(self, _state: RoundState) -> None:
        self._state = _state

    @classmethod
    def deal(
        cls,
        game: Variant,
        shoe: Shoe,
        *bets: Amount | None,
        side_bets: SideStakes = None,
        funds: Funds = None,
        live_banker: bool = False,
        chip: Amount | None = None,
    ) -> "Round":
        """Deal from a shoe, shuffling it first if it is due, and play to the first decision.

        :param game: The rules to play under.
        :param shoe: The shoe to deal from.
        :param bets: One bet for each seat, or None for an empty one.
        :param side_bets: Stakes by name, as :meth:`Table.deal` takes them.
        :param funds: Each seat's money, or None for no limit.
        :param live_banker: Whether the banker's choices are asked for.
        :param chip: The smallest unit of money, if there is one.
        """
        terms = read_terms(live_banker, chip)
        return start(in_use(game), shoe, shoe.position, bets, side_bets, funds, terms)

    def next_round(
        self, *bets: Amount | None, side_bets: SideStakes = None, funds: Funds = None
    ) -> "Round":
        """As `deal`, from the shoe that this round leaves, with the same banker and chip.

        :param bets: One bet for each seat, or None for an empty one.
        :param side_bets: Stakes by name, as :meth:`Table.deal` takes them.
        :param funds: Each seat's money, or None for no limit.
        """
        return self._next(bets, side_bets, funds)

    def _next(self, bets: Sequence[Amount | None], side_bets: SideStakes, funds: Funds) -> "Round":
        state = self._state
        if state.legal:
            raise IllegalActionError("Cannot deal inside a round. Finish it, or call void().")
        setup = state.setup
        shoe = self.shoe if state.void else state.shoe
        turn = state.turn + 1
        return start(setup.variant, shoe, state.position, bets, side_bets, funds, setup.terms, turn)

    @classmethod
    def replay(
        cls,
        game: Variant,
        shoe: Shoe,
        bets: Sequence[Amount | None],
        moves: Iterable[Action | str | tuple[Action | str, Amount | None]],
        side_bets: SideStakes = None,
        *,
        funds: Funds = None,
        live_banker: bool = False,
        chip: Amount | None = None,
    ) -> Iterator["Round"]:
        """The round as dealt, and then after each move.

        :param game: The rules to play under. Given a round's own `game`, the replay shares the
            answers that its table remembers.
        :param shoe: The shoe to deal from, such as a round's `first_shoe`.
        :param bets: One bet for each seat, such as a round's `first_bets`.
        :param moves: Each is an action, or an action and an amount.
        :param side_bets: Stakes by name, as :meth:`Table.deal` takes them.
        :param funds: Each seat's money, or None for no limit.
        :param live_banker: Whether the banker's choices are asked for.
        :param chip: The smallest unit of money, if there is one.

        >>> from cardrules import load
        >>> game = load("blackjack")
        >>> shoe = Shoe.new(game.cards).stacked("5 9 6 9 T")
        >>> [round.over for round in Round.replay(game, shoe, [10], ["hit"])]
        [False, True]
        """
        round = cls.deal(
            game, shoe, *bets, side_bets=side_bets, funds=funds, live_banker=live_banker, chip=chip
        )
        yield round
        for move in moves:
            action, amount = move if isinstance(move, tuple) else (move, None)
            round = round.after(action, amount=amount)
            yield round

    @classmethod
    def voided_deal(
        cls, game: Variant, shoe: Shoe, terms: Terms = USUAL_TERMS, turn: int = 0
    ) -> "Round":
        """A void round with no seats, which stands for a deal that was given up.

        :meta private:
        """
        state = RoundState.begin(Setup(in_use(game), shoe, shoe.position, (), (), terms, turn))
        state.void_round()
        return cls(state)

    def after(
        self,
        action: Action | str,
        seat: Player | None = None,
        amount: Amount | None = None,
        turn: int | None = None,
    ) -> "Round":
        """The round after an action. This round stays as it is.

        :param action: An :class:`Action`, or a word for one, which may be the game's own, or the
            name of a house action.
        :param seat: If given, it must be the seat that is to act, counting from 0, or `"banker"`.
        :param amount: The money in a raise, a double or insurance. By default, the most allowed.
        :param turn: If given, it must be this round's :attr:`turn`.
        """
        state = self._state
        if turn is not None:
            check_turn(state, turn)
        if not state.legal:
            raise IllegalActionError(f"Cannot {quote(str(action))}: the round is over. Deal again.")
        if seat is not None:
            check_seat(state, seat)
        if type(action) is not Action:
            action = self.game.parse_action(action, self.hand, state.legal)
        if action not in state.legal:
            refuse(state, action)
        money = None
        if amount is not None or action in TAKES_AN_AMOUNT:
            money = read_amount(state, action, amount)
        state = state.copy()
        state.apply(action, money)
        return Round(state)

    def voided(self) -> "Round":
        """The round given up, with every stake returned."""
        if self.over:
            raise IllegalActionError("Cannot void a round that is over.")
        state = self._state.copy()
        state.turn += 1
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
    def deal_step(self) -> int | None:
        """Which step of the deal is making an offer, by its place in `referee.deal.steps`.

        :meta private:
        """
        state = self._state
        return None if state.phase in (Phase.PLAY, BANKER, Phase.OVER) else state.place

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
    def default_action(self) -> Action | None:
        """What a timeout plays: decline, or else stand, or else hit. None at the end."""
        return next((action for action in _DEFAULTS if action in self._state.legal), None)

    @property
    def seat(self) -> Player | None:
        """The seat that is to act, counting from 0, or `"banker"`."""
        state = self._state
        if not state.legal:
            return None
        return "banker" if state.phase is BANKER else state.seat

    @property
    def turn(self) -> int:
        """A number that rises with every move, deal and void at a table."""
        return self._state.turn

    @property
    def hand(self) -> Hand | None:
        """The hand that is to act."""
        state = self._state
        if not state.legal:
            return None
        return state.dealer if state.phase is BANKER else state.hands[state.seat][state.index]

    @property
    def hand_count(self) -> int:
        """How many hands have come from the dealt hand that is in play, as the hooks are told."""
        return self._state.hand_count

    @property
    def hands(self) -> tuple[tuple[Hand, ...], ...]:
        """Each seat's hands. An empty seat has none."""
        return tuple(self._state.hands)

    @property
    def bets(self) -> tuple[Fraction, ...]:
        """Each seat's opening bet, with any raise. An empty seat's is 0."""
        return tuple(map(as_fraction, self._state.bets))

    @property
    def first_bets(self) -> tuple[Fraction | None, ...]:
        """Each seat's bet before any raise, as `deal` takes it: None for an empty seat."""
        return tuple([as_fraction(bet) if bet else None for bet in self._state.setup.bets])

    @property
    def funds(self) -> tuple[Fraction | None, ...]:
        """Each seat's money before the deal, or None for no limit."""
        funds = self._state.setup.terms.funds or [None] * len(self._state.bets)
        return tuple([None if amount is None else as_fraction(amount) for amount in funds])

    @property
    def live_banker(self) -> bool:
        """Whether the banker's choices are asked for."""
        return self._state.setup.terms.live_banker

    @property
    def chip(self) -> Fraction | None:
        """The smallest unit of money, if there is one."""
        chip = self._state.setup.terms.chip
        return None if chip is None else as_fraction(chip)

    @property
    def side_bets(self) -> tuple[dict[str, Fraction], ...]:
        """Each seat's stakes on side bets, by name."""
        stakes: list[dict[str, Fraction]] = [{} for _ in self._state.bets]
        for wager in self._state.setup.wagers:
            stakes[wager.seat][wager.bet.name] = as_fraction(wager.stake)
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
        acts = [Acted(*entry[1:]) for entry in self._state.log if entry[0] is Acted]
        return tuple(Move(acted.action, acted.amount) for acted in acts)

    @property
    def net(self) -> Fraction | None:
        """What all the seats won or lost, with insurance and side bets; None until the end."""
        state = self._state
        if state.legal:
            return None
        net = state.side_net
        if state.setup.terms is not USUAL_TERMS:
            return as_fraction(net + sum(paid for paid, _ in state.payments()))
        for seat, _, _, verdict, _ in state.settlements:
            won = verdict.net * state.bets[seat]
            net = net + won if net else won  # Adding a Fraction is slow, even to 0.
        return as_fraction(net)

    @property
    def seat_nets(self) -> tuple[Fraction, ...] | None:
        """What each seat won or lost, with insurance and side bets; None until the end.

        An empty seat's is 0. The banker's is the opposite of their sum, :attr:`net`.
        """
        state = self._state
        if state.legal:
            return None
        nets = state.side_nets()
        for (seat, *_), (paid, _) in zip(state.settlements, state.payments(), strict=True):
            nets[seat] += paid
        return tuple(map(as_fraction, nets))

    @property
    def next_banker(self) -> int | None:
        """The seat that takes the bank, if the round is over and one does."""
        referee = self._state.referee
        if "takes_bank" in self.game.hooks.declared:
            for seat, hand, tier, verdict, dealer in self._state.settlements:
                if dealer is None or verdict.reason in (Reason.BUST, Reason.SURRENDER):
                    continue
                if referee.takes_bank(hand, tier, dealer):
                    return seat
        return None

    @property
    def verdicts(self) -> tuple[Verdict, ...]:
        """Each hand's outcome, reason and net in opening bets: the quick part of `results`.

        :meta private:
        """
        return tuple([settlement[3] for settlement in self._state.settlements])

    @property
    def results(self) -> tuple[Result, ...]:
        """Each hand's result, in order of play, once the round is over.

        Insurance and side bets are not among them.
        """
        state = self._state
        return tuple(map(self._result, state.settlements, state.payments()))

    def _result(self, settlement: Settlement, payment: tuple[Exact, Exact]) -> Result:
        paid, waived = payment
        seat, hand, tier, (outcome, reason, net), dealer = settlement
        opening_bet = self._state.bets[seat]
        return Result(
            seat=seat,
            hand=hand,
            tier=tier,
            outcome=outcome,
            reason=reason,
            bet=as_fraction(opening_bet * hand.bet),
            stake=as_fraction(opening_bet * hand.stake),
            net=as_fraction(paid),
            odds=as_fraction(ratio(net, hand.bet)) if outcome is Outcome.WIN else None,
            rule=deciding_rule(self.game, hand, tier, reason, dealer),
            waived=as_fraction(waived),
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
        played = [entry[0](*entry[1:]) for entry in self._state.log if entry is not RANKED]
        return (*played, *map(Settled, results))

    @property
    def amounts(self) -> dict[Choice, tuple[Fraction, Fraction]]:
        """The least and the most money of each legal action that takes an amount.

        A raise or insurance must be for more than its least, which is 0.
        """
        state = self._state
        return {
            action: (as_fraction(limits[0]), as_fraction(limits[1]))
            for action in state.legal
            if (limits := state.limits(action))
        }

    def cost(self, action: Choice, amount: Amount | None = None) -> Fraction:
        """The further money that an action would take from the seat that is to act.

        :param action: One of the legal actions.
        :param amount: The money in a raise, a double or insurance. By default, the most allowed.
        """
        state = self._state
        if action not in state.legal:
            raise IllegalActionError(f"{quote(str(action))} has no cost: it is not legal now.")
        action = state.legal[state.legal.index(action)]
        return as_fraction(state.cost(action, read_amount(state, action, amount)))

    def view(self, seat: Viewer | None = None) -> View:
        """What a player may know.

        :param seat: A seat's number, `"banker"`, or `"public"` for what every player knows. With
            none, the view holds every seat's cards, and the choices of whoever is to act.
        """
        return view_of(self, seat)

    def history(
        self,
        seat: Viewer | None = "public",
        *,
        names: Sequence[str | None] | None = None,
        banker: str | None = None,
    ) -> list[str]:
        """What has happened, as sentences in the game's own words. A move only adds to them.

        :param seat: Whose knowledge it keeps to, as in :meth:`view`. By default, every player's.
        :param names: What to call each seat.
        :param banker: What to call the dealer.

        >>> from cardrules import Table, load
        >>> round = Table(load("pontoon"), stack="5S TH 6D 9C 7S").deal(10).after("twist")
        >>> round.history(names=["Ann"])[-2:]
        ['Ann chooses to twist.', 'Ann is dealt 7♠.']
        """
        if banker is None:
            banker = "The banker" if self.live_banker else "The dealer"
        return history(self.game, self.view(seat), names, banker, seat == "banker")

    def __reduce__(self) -> tuple[Any, ...]:
        # A side bet's function may not pickle, so the round is replayed.
        setup = self._state.setup
        given = self.game, self.first_shoe, self.first_bets, self.side_bets
        return resume, (
            *given,
            self.moves,
            self.void,
            setup.migrated,
            setup.terms,
            setup.first_turn,
        )

    def _identity(self) -> tuple[object, ...]:
        terms = self._state.setup.terms
        return self.first_shoe, self.first_bets, self.side_bets, terms, self.moves, self.void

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
        player = player_name(self._state)
        return f"<Round of {self.game.name}: {player} has {self.hand} and may {choices}>"


def start(
    game: Variant,
    shoe: Shoe,
    position: int,
    bets: Sequence[Amount | None],
    side_bets: SideStakes,
    funds: Funds,
    terms: Terms,
    turn: int = 0,
    migrated: Migrated | None = None,
) -> Round:
    """A round at its first decision. `funds` takes the place of any that `terms` has."""
    amounts = read_bets(bets)
    wagers: tuple[Wager, ...] = ()
    if side_bets is not None:
        empty = [seat for seat, bet in enumerate(amounts) if not bet]
        wagers = read_side_bets(game, len(amounts), side_bets, empty)
    if funds is not None or terms is not USUAL_TERMS:
        terms = with_funds(terms, funds, amounts)
        check_stakes(terms, amounts, game.referee.deal.hands, wagers)
    state = RoundState.begin(Setup(game, shoe, position, amounts, wagers, terms, turn, migrated))
    state.start()
    return Round(state)


def resume(
    game: Variant,
    shoe: Shoe,
    bets: Sequence[Amount | None],
    side_bets: SideStakes,
    moves: Iterable[Move],
    void: bool,
    migrated: Migrated | None,
    terms: Terms,
    turn: int,
) -> Round:
    """A round that was saved or pickled, from all that it was given."""
    if not bets:
        return Round.voided_deal(game, shoe, terms, turn)
    funds = terms.funds or None
    round = start(in_use(game), shoe, shoe.position, bets, side_bets, funds, terms, turn, migrated)
    for action, amount in moves:
        round = round.after(action, amount=amount)
    return round.voided() if void and not round.over else round
