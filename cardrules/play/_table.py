"""A table: a game, its shoe, and the round in play."""

from fractions import Fraction

from .._cards import Cards
from .._hooks import Action
from .._shoe import Seed, Shoe
from .._variant import Variant, working_copy
from ..amounts import Amount, money_text, positive
from ..errors import IllegalActionError, InputError, PluginError
from ._bets import Funds, SideStakes, Terms, read_bets, read_terms
from ._round import Round, start
from ._view import Player, View, Viewer


class Table:
    """Deals round after round from one shoe. A call that raises leaves the table as it was.

    :param game: The rules to deal.
    :param seed: Text or a whole number that fixes every shuffle. It is for tests, since whoever
        guesses it knows the cards. Without one, every shuffle derives by SHAKE-256 from a 256-bit
        key from the operating system, so the cards that were seen predict nothing.
    :param stack: Cards to move to the top of the first shoe. A bare rank takes any suit.
    :param min_bet: The smallest bet that a seat may make.
    :param max_bet: The largest bet that a seat may make.
    :param live_banker: Whether a player holds the bank, and is asked wherever the rules leave the
        dealer a choice.
    :param chip: The smallest unit of money. Bets and amounts are then whole chips, and each payout
        or refund is rounded down to one.

    >>> from cardrules import load
    >>> table = Table(load("blackjack"), stack="5S 9H 6D KC TS")
    >>> table.deal(10)
    <Round of blackjack: seat 0 has 5S 6D (11) and may double, hit, stand>
    >>> table.act("double")
    <Round of blackjack: over, net 20>
    >>> Table.restore(table.save(), table.game).round == table.round
    True
    """

    def __init__(
        self,
        game: Variant,
        *,
        seed: Seed = None,
        stack: Cards | None = None,
        min_bet: Amount | None = None,
        max_bet: Amount | None = None,
        live_banker: bool = False,
        chip: Amount | None = None,
    ) -> None:
        self._game = working_copy(game)
        self._terms = read_terms(live_banker, chip)
        self._min_bet = None if min_bet is None else positive(min_bet, "min_bet")
        self._max_bet = None if max_bet is None else positive(max_bet, "max_bet")
        if self._min_bet and self._max_bet and self._min_bet > self._max_bet:
            raise InputError(f"min_bet is {min_bet}, but must not be over max_bet, {max_bet}.")
        shoe = Shoe.new(game.cards, seed)
        self._first_shoe = shoe if stack is None else shoe.stacked(stack)
        self._round: Round | None = None
        self._deal_failed = False

    @property
    def game(self) -> Variant:
        """The rules that it deals.

        This is a copy that equals the variant that the table was given, and keeps the `cards`,
        `side_bets` and other settings that the table began with.
        """
        return self._game

    @property
    def min_bet(self) -> Fraction | None:
        """The smallest bet that a seat may make, if there is a limit."""
        return self._min_bet

    @property
    def max_bet(self) -> Fraction | None:
        """The largest bet that a seat may make, if there is a limit."""
        return self._max_bet

    @property
    def live_banker(self) -> bool:
        """Whether the banker's choices are asked for."""
        return self._terms.live_banker

    @property
    def chip(self) -> Fraction | None:
        """The smallest unit of money, if there is one."""
        return None if self._terms.chip is None else Fraction(self._terms.chip)

    @property
    def round(self) -> Round | None:
        """The round in play, or the last one."""
        return self._round

    @property
    def shoe(self) -> Shoe:
        """The shoe as it is now."""
        return self._first_shoe if self._round is None else self._round.shoe

    def view(self, seat: Viewer | None = None) -> View | None:
        """What a player may know of the round in play, or of the last one.

        :param seat: A seat's number, `"banker"`, or `"public"` for what every player knows. With
            none, the view holds every seat's cards, and the choices of whoever is to act.
        """
        return None if self._round is None else self._round.view(seat)

    def deal(
        self, *bets: Amount | None, side_bets: SideStakes = None, funds: Funds = None
    ) -> Round:
        """Start a round, and play to its first decision. It is refused while a round is open.

        :param bets: One bet for each seat, or None for an empty one. In a game of two hands a seat,
            the bet goes on each, and the table's limits are for each.
        :param side_bets: Stakes by name: one mapping for all the seats, or a list with a mapping
            for each. The table's limits do not apply to them.
        :param funds: Each seat's money before it bets, or None for no limit. What a seat cannot pay
            for is not legal, and it never loses more than it has.
        """
        if self._min_bet is not None or self._max_bet is not None:
            self._check_limits(bets)
        try:
            if self._round is None:
                shoe = self._first_shoe
                self._round = start(
                    self._game, shoe, shoe.position, bets, side_bets, funds, self._terms
                )
            else:
                self._round = self._round._next(bets, side_bets, funds)
        except PluginError:
            self._deal_failed = True
            raise
        self._deal_failed = False
        return self._round

    def _check_limits(self, bets: tuple[Amount | None, ...]) -> None:
        for bet in filter(None, read_bets(bets)):
            if self._min_bet and bet < self._min_bet:
                problem = f"under the table's minimum, {money_text(self._min_bet)}"
            elif self._max_bet and bet > self._max_bet:
                problem = f"over the table's maximum, {money_text(self._max_bet)}"
            else:
                continue
            raise InputError(f"A bet of {money_text(bet)} is {problem}.")

    def act(
        self,
        action: Action | str,
        seat: Player | None = None,
        amount: Amount | None = None,
        turn: int | None = None,
    ) -> Round:
        """Take an action, and play to the next decision.

        :param action: An :class:`Action`, or a word for one, which may be the game's own, or the
            name of a house action.
        :param seat: If given, it must be the seat that is to act, counting from 0, or `"banker"`.
        :param amount: The money in a raise, a double or insurance. By default, the most allowed.
        :param turn: The `turn` of the view that the move was chosen from. If it is given, the move
            is refused once that turn has passed.
        """
        if self._round is None:
            raise IllegalActionError("Cannot act: no round has been dealt. Call deal(bet) first.")
        self._round = self._round.after(action, seat, amount, turn)
        return self._round

    def void(self, *, next_deal: bool = False) -> Round:
        """Give up the round, or a deal that failed. Stakes go back, and a shuffle follows.

        Insurance and side bets that were already settled are undone: their events are dropped, and
        each side bet is listed again as a push. With nothing to give up, the call is refused.

        :param next_deal: Between rounds, give up the coming deal even though it has not failed.
        """
        if self._round is not None and not self._round.over:
            self._round = self._round.voided()
        elif self._deal_failed or next_deal:
            turn = self._round.turn + 1 if self._round else 0
            self._round = Round.voided_deal(self._game, self.shoe, self._terms, turn)
            self._deal_failed = False
        else:
            raise IllegalActionError("Nothing to void: no round is open, and no deal has failed.")
        return self._round

    def save(self) -> str:
        """The table as JSON text. It holds the shoe, so keep it from the players."""
        from . import _save as save  # It imports cattrs, which is slow to load.

        round = self._round
        saved = save.SavedTable(
            shoe=save.record_shoe(round.first_shoe if round else self._first_shoe),
            min_bet=self._min_bet,
            max_bet=self._max_bet,
            round=save.record_round(round) if round else None,
            live_banker=self.live_banker,
            chip=self.chip,
        )
        return save.write(saved, self._game)

    @classmethod
    def restore(cls, text: str, game: Variant) -> "Table":
        """Resume a save, under the same rules.

        :param text: What :meth:`save` gave.
        :param game: The rules that it was saved under.
        """
        from . import _save as save

        game = working_copy(game)
        saved = save.read(text, game)
        shoe = save.restore_shoe(saved.shoe, game)
        terms = save.restore_terms(saved)
        round = save.restore_round(saved.round, shoe, game, terms) if saved.round else None
        return cls._resume(game, shoe, round, saved.min_bet, saved.max_bet, terms)

    @classmethod
    def from_round(cls, round: Round) -> "Table":
        """A table with no limits on bets that plays on from a round, with its banker and chip.

        :param round: A round, open or over.
        """
        terms = read_terms(round.live_banker, round.chip)
        return cls._resume(round.game, round.first_shoe, round, None, None, terms)

    @classmethod
    def _resume(
        cls,
        game: Variant,
        shoe: Shoe,
        round: Round | None,
        min_bet: Fraction | None,
        max_bet: Fraction | None,
        terms: Terms,
    ) -> "Table":
        table = cls.__new__(cls)
        table._game = game
        table._terms = terms
        table._min_bet = min_bet
        table._max_bet = max_bet
        table._first_shoe = shoe
        table._round = round
        table._deal_failed = False
        return table

    def __repr__(self) -> str:
        return f"<Table of {self._game.name}: {self._round or 'no round yet'}>"
