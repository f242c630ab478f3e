"""What a policy is worth, and the best one."""

import numpy as np

from .._numeric.jit import Array
from .._tables import REDRAW, SPLIT, STAND, SURRENDER, Feature, has_move
from ..amounts import Exact
from ..errors import UnsolvableError
from .branches import Branches
from .kernels import EQUAL
from .model import Model
from .policy import Policy
from .resplits import Resplits


class Evaluation:
    """A policy's values in a model. With no policy, it finds best play.

    Best play is what analysts call CDZ-: each hand is played by its own cards and the up-cards, as
    if no other card were gone. A pair is split again only where that is worth more. Insurance
    changes no later play, so a hand takes it just where it gains by itself.

    `values[up, node, move]` is a move's value, with the policy followed after it. A split or a
    redraw has one only where best play weighed it, where the policy takes it on an opening hand, or
    once `value_branches` has been called. An earlier evaluation of the model, given as `like`,
    saves working out the same sums again.
    """

    def __init__(
        self, model: Model, policy: Policy | None = None, *, like: "Evaluation | None" = None
    ) -> None:
        self.model = model
        self._players = players = model.tables.players
        self._branches: Branches = Branches(model) if like is None else like._branches
        choose = policy is None
        moves = np.zeros(players.legal.shape, np.int8) if policy is None else policy.moves
        self.values, self.alive, peeked, insuring = model.hand_values(moves, choose=choose)
        openings = players.openings
        self.insuring = np.zeros(moves.shape)
        """By up-card index and opening hand's node, the value of insurance, taken or not."""
        self.insuring[:, openings] = insuring
        self.policy = policy or Policy(
            moves, early=np.zeros(moves.shape, bool), insures=self.insuring > EQUAL, raises={}
        )

        if choose:
            self._choose_branches()
        else:
            for move in (SPLIT, REDRAW):
                self.value_branches(openings, move, moves[:, openings] == move)
        self.staying = np.where(self.policy.insures, self.insuring, 0.0)
        """By up-card index and opening hand's node, its value if it does not surrender early."""
        self.staying[:, openings] += self._value_of_move(openings) + peeked
        early = [float(verdict.net) for verdict in players.early_verdicts]
        self.leaving = np.array([*early, 0.0])[players.early_surrender]
        """By node, the net of an early surrender."""
        if choose:
            self.policy.early[:] = players.early & (self.leaving > self.staying)

        self._value_first_cards(choose)
        self._require_blind_to_last_suit()

    def insurance_edge(self) -> float | None:
        """What the house keeps of the money staked if every hand insures, or None if none may."""
        _, hand, chances = self.model.deals
        staked = self.model.chance @ self.model.insurance_stakes
        return -float((chances * self.insuring[:, hand]).sum() / staked) if staked else None

    def insurance_gains(self, early: Array, raises: dict[int, Exact]) -> Array:
        """By up-card index, what insuring every hand adds to the average round.

        A hand that surrenders `early` is not offered it, and one that `raises` may stake more.
        """
        first, hand, chances = self.model.deals
        bets = np.ones(len(self._players))
        bets[list(raises)] += [float(amount) for amount in raises.values()]
        offered = np.where(early[:, hand], 0, chances)
        gains: Array = (offered * bets[first] * self.insuring[:, hand]).sum(axis=1)
        return gains

    def value_branches(self, nodes: Array, move: int, wanted: Array) -> None:
        """Fill in a split's or a redraw's values where `wanted[up, place in nodes]`."""
        some = wanted.any(axis=0)
        if not some.any():
            return
        nodes = nodes[some]
        wanted = wanted[:, some]
        ups = np.arange(len(wanted))
        found = self._branches.values(ups, self.policy.moves, nodes, move, wanted)
        self.values[:, nodes, move] = np.where(wanted, found, self.values[:, nodes, move])

    def split_value(self, up: int, node: int) -> float:
        """The value of one split. As in published tables, whoever splits a pair that the policy
        would not split is taken to split it again whenever that is allowed."""
        players = self._players
        moves = self.policy.moves[[up]]
        if moves[0, node] != SPLIT:
            pairs = players.summaries.counts[players.hands.summary].max(axis=1) == 2
            moves[0, pairs & has_move(players.legal[up], SPLIT)] = SPLIT
        wanted = np.ones((1, 1), bool)
        values = self._branches.values(np.array([up]), moves, np.array([node]), SPLIT, wanted)
        return float(values[0, 0])

    def _value_of_move(self, nodes: Array) -> Array:
        ups = np.arange(len(self.values))[:, None]
        values: Array = self.values[ups, nodes, self.policy.moves[:, nodes]]
        return values

    def _value_first_cards(self, choose: bool) -> None:
        """Equal play follows any first-card raise, so a raise only scales that card's value."""
        players = self._players
        first, hand, chances = self.model.deals
        net = np.where(self.policy.early[:, hand], self.leaving[hand], self.staying[:, hand])
        size = players.first_cards.max() + 1
        shares = np.bincount(first, (chances * net).sum(axis=0), size)
        frequencies = np.bincount(first, chances.sum(axis=0), size)
        self.first_card_values = shares / np.where(frequencies > 0, frequencies, np.inf)
        """By a first card's node, the value of the round if it does not raise."""
        most = self.model.tables.game.referee.first_card_raise
        if choose and most:
            for node in np.flatnonzero(self.first_card_values > EQUAL).tolist():
                self.policy.raises[node] = most
        for node, amount in self.policy.raises.items():
            shares[node] *= float(1 + amount)
        self.house_edge = 0 - float(shares.sum())  # Negating would give -0.0.

    def _choose_branches(self) -> None:
        """A hand that was redrawn more often comes first, since the others' values rest on it."""
        players = self._players
        nodes = np.flatnonzero(players.ever_legal >> SPLIT)
        redrawn = np.array([players.situation(node).redrawn for node in nodes.tolist()])
        for times in sorted(set(redrawn.tolist()), reverse=True):
            level = nodes[redrawn == times]
            redraws = level[has_move(players.ever_legal[level], REDRAW)]
            if len(redraws):
                self._branch_where_better(redraws, REDRAW, self._gains(redraws, REDRAW))
            # These gains are of splitting just once more, as no resplit has been chosen yet.
            gains = self._gains(level, SPLIT)
            again = players.hand_counts(level) > 1
            may_split = has_move(players.ever_legal[level], SPLIT)
            firsts = level[may_split & ~again]
            resplits = may_split & again
            if resplits.any():
                choice = Resplits(self.model, self._branches, firsts, level[resplits])
                self.values[:, firsts, SPLIT] = choice.choose(
                    self.policy.moves,
                    gains[:, resplits],
                    splitting=self.values[:, firsts, SPLIT],
                    otherwise=self._value_of_move(firsts),
                )
            gains = self.values[:, firsts, SPLIT] - self._value_of_move(firsts)
            legal = has_move(players.legal[:, firsts], SPLIT)
            self._branch_where_better(firsts, SPLIT, np.where(legal, gains, -np.inf))

    def _gains(self, nodes: Array, move: int) -> Array:
        """How much more a split or a redraw is worth than each node's present move."""
        legal = has_move(self._players.legal[:, nodes], move)
        self.value_branches(nodes, move, legal)
        return np.where(legal, self.values[:, nodes, move] - self._value_of_move(nodes), -np.inf)

    def _branch_where_better(self, nodes: Array, move: int, gains: Array) -> None:
        moves = self.policy.moves
        moves[:, nodes] = np.where(gains > EQUAL, move, moves[:, nodes])

    def _require_blind_to_last_suit(self) -> None:
        """The tables forget a card's suit once another is drawn. That is exact only if the choice
        to draw did not turn on it."""
        players = self._players
        if not self.model.exact or Feature.LAST_SUIT not in players.summaries.detail.features:
            return
        hands = players.hands
        # A summary's key tells only its counts, so a group has the hands that differ in features.
        keys = players.summaries.key[hands.summary] + hands.situation.astype(np.uint64)
        _, example, group = np.unique(keys, return_index=True, return_inverse=True)
        moves = self.policy.moves[self.model.chance > 0]
        # Neither a surrender nor a stand draws, so a choice between them may turn on the suit.
        moves = np.where(moves == SURRENDER, STAND, moves)
        raises = np.isin(np.arange(len(players)), list(self.policy.raises))
        choices = np.vstack([moves, self.policy.early, raises])
        differs = (choices != choices[:, example[group]]).any(axis=0)
        if differs.any():
            rules = self.model.tables.rules_needing(lambda need: Feature.LAST_SUIT in need.features)
            ranks = " ".join(card.rank for card in hands.example(int(differs.argmax())))
            raise UnsolvableError(
                f"{' and '.join(rules)} reads the suit of a hand's last card, and so the play of "
                f"{ranks} turns on its suits, which the solver cannot follow. A rule for fewer "
                "hands, such as hard 21s, often avoids that."
            )
