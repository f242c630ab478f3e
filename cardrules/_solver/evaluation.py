"""What a policy is worth, and the best one."""

import functools

import numpy as np

from .._numeric.jit import Array
from .._tables import SPLIT, STAND, SURRENDER, Feature, has_move
from ..errors import UnsolvableError
from .branches import Branches
from .deals import Deals, DealValues, HandValues
from .kernels import EQUAL
from .model import Model
from .policy import Policy, Raises
from .resplits import Resplits

_SPLIT_BIT = np.uint16(1 << SPLIT)


class Evaluation:
    """A policy's values in a model. With no policy, it finds best play.

    Best play is what analysts call CDZ-: each hand is played by its own cards and the up-cards, as
    if no other card were gone. A pair is split again only where that is worth more. Insurance
    changes no later play, so a seat takes it just where it gains by itself.

    `values[up, node, move]` is a move's value, with the policy followed after it. A split has one
    only where best play weighed it, where the policy takes it on a hand not yet split, or once
    `value_branches` has been called. An earlier evaluation of the model, given as `like`, saves
    working out again what no policy changes: the deals, `alive`, and the moves that end a hand.
    """

    def __init__(
        self, model: Model, policy: Policy | None = None, *, like: "Evaluation | None" = None
    ) -> None:
        self.model = model
        self._players = players = model.tables.players
        self._branches = Branches(model)
        self.deals: Deals = Deals(model) if like is None else like.deals
        self._chooses = policy is None
        shape = players.legal.shape
        self.policy = policy or Policy(
            np.zeros(shape, np.int8), np.zeros(shape, bool), np.zeros(shape, bool), raises=()
        )
        self._by_move = np.zeros((len(players.actions), *shape))
        self.values = self._by_move.transpose(1, 2, 0)
        self.alive: Array = np.empty(shape) if like is None else like.alive
        self._reuses_standing = like is not None
        if like is not None:
            self._by_move[STAND : SURRENDER + 1] = like._by_move[STAND : SURRENDER + 1]

        # A house move's value rests on those of hands that have made one more.
        taken = players.facts("actions_taken") if players.house_moves else np.zeros(len(players))
        for count in np.unique(taken)[::-1]:
            self._value_hands(np.flatnonzero(taken == count))
        self._value_openings()
        self.deal = self._value_deal()
        self.house_edge = self.deal.house_edge
        self._require_blind_to_last_suit()

    # Playing a hand

    def _value_hands(self, nodes: Array) -> None:
        """Value all the nodes that have made some number of house moves."""
        players = self._players
        moves = self.policy.moves
        self._value_house_moves(nodes)
        if self._reuses_standing:
            self._follow_policy(nodes)
        else:
            self._induce(nodes, players.legal & ~_SPLIT_BIT, choose=self._chooses)
        splitting = nodes[has_move(players.ever_legal[nodes], SPLIT)]
        if not len(splitting):
            return
        firsts = splitting[players.hand_counts(splitting) == 1]
        if self._chooses:
            self._choose_splits(splitting)
        else:
            self.value_branches(firsts, SPLIT, moves[:, firsts] == SPLIT)
        if not self._draws_to_splits:
            return

        # The hands that draw to a pair were valued as if it could not split.
        if self._chooses:
            kept = np.where(moves == SPLIT, _SPLIT_BIT, players.legal & ~_SPLIT_BIT)
            self._induce(nodes, kept, choose=True)
            self.value_branches(firsts, SPLIT, has_move(players.legal[:, firsts], SPLIT))
        self._follow_policy(nodes)

    @functools.cached_property
    def _draws_to_splits(self) -> bool:
        """Whether a value that is used here may rest on drawing a card and then splitting."""
        houses = self._players.house_moves.values()
        jumps = any(not (each.action.discards or each.action.settles) for each in houses)
        return (
            jumps
            or self.model.tables.game.referee.deal.seat_cards == 1
            or any(each.action.discards and each.action.draws < 2 for each in houses)
        )

    def _induce(self, nodes: Array, wanted: Array, *, choose: bool) -> None:
        moves = self.policy.moves
        alive = self.model.value_moves(nodes, wanted, moves, self._by_move, choose=choose)
        self.alive[:, nodes] = alive

    def _follow_policy(self, nodes: Array) -> None:
        self.model.value_draws(nodes, self.policy.moves, self._by_move, self.alive)

    def _value_house_moves(self, nodes: Array) -> None:
        players = self._players
        for move, house in players.house_moves.items():
            making = nodes[has_move(players.ever_legal[nodes], move)]
            if not len(making):
                continue
            if house.action.settles:
                self.values[:, making, move] = house.nets[:, making] * self.model.alive(making)
            elif house.action.discards:
                self.value_branches(making, move, has_move(players.legal[:, making], move))
            else:
                self.values[:, making, move] = self._value_of_move(house.target[making])

    def value_branches(self, nodes: Array, move: int, wanted: Array) -> None:
        """Fill in a split's or a discard's values where `wanted[up, place in nodes]`."""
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

    def _choose_splits(self, nodes: Array) -> None:
        players = self._players
        # These gains are of splitting just once more, as no resplit has been chosen yet.
        legal = has_move(players.legal[:, nodes], SPLIT)
        self.value_branches(nodes, SPLIT, legal)
        again = players.hand_counts(nodes) > 1
        firsts = nodes[~again]
        if again.any():
            choice = Resplits(self.model, self._branches, firsts, nodes[again])
            self.values[:, firsts, SPLIT] = choice.choose(
                self.policy.moves,
                self._gains(nodes[again]),
                splitting=self.values[:, firsts, SPLIT],
                otherwise=self._value_of_move(firsts),
            )
        moves = self.policy.moves
        moves[:, firsts] = np.where(self._gains(firsts) > EQUAL, SPLIT, moves[:, firsts])

    def _gains(self, nodes: Array) -> Array:
        """How much more a split is worth than each node's present move."""
        legal = has_move(self._players.legal[:, nodes], SPLIT)
        return np.where(legal, self.values[:, nodes, SPLIT] - self._value_of_move(nodes), -np.inf)

    # The deal

    def _value_openings(self) -> None:
        """Value each hand as it is dealt, as if it were its seat's only one."""
        players = self._players
        openings = players.openings
        deal = self.deals.deal
        shape = players.legal.shape
        peeked, insuring = self.model.at_the_peek()
        self._peeked = np.zeros(shape)
        self._peeked[:, openings] = peeked[:, 0]
        self.insuring = np.zeros(shape)
        """By up-card index and opening hand's node, the value of insurance, taken or not."""
        self.insuring[:, openings] = insuring[:, 0]
        if self._chooses:
            self.policy.insures[:, openings] = insuring[:, 0] > EQUAL

        self._playing = np.zeros(shape)
        self._playing[:, openings] = playing = self._value_of_move(openings)
        for place, most in deal.raises.items():
            if place > deal.peek and self._chooses:
                playing = np.maximum(playing, playing * float(1 + most))
        self.staying = np.zeros(shape)
        """By up-card index and opening hand's node, its value if it does not surrender early."""
        insured = self.policy.insures[:, openings] * insuring[:, 0]
        self.staying[:, openings] = playing + peeked[:, 0] + insured
        early = [float(verdict.net) for verdict in players.early_verdicts]
        self.leaving = np.array([*early, 0.0])[players.early_surrender]
        """By node, the net of an early surrender."""
        if self._chooses:
            self.policy.early[:] = players.early & (self.leaving > self.staying)

    def _value_deal(self) -> DealValues:
        deals = self.deals
        given = None if self._chooses else self.policy
        if deals.deal.hands == 2:
            values = DealValues(deals, self._values_in_pairs(), given)
            if self._chooses:
                raises: tuple[Raises, ...] = tuple([{} for _ in deals.deal.raises])
                self.policy = self.policy._replace(raises=raises, pairs=values.pair_choices())
            return values
        nodes = deals.nodes[-1][:, None]
        by_node = self._playing, self._peeked, self.insuring, self.leaving[None], self.policy.early
        values = DealValues(
            deals, {False: [HandValues(*[each[:, nodes] for each in by_node])]}, given
        )
        if self._chooses:
            self.policy = self.policy._replace(raises=values.raises())
        return values

    def _values_in_pairs(self) -> dict[bool, list[HandValues]]:
        """Without and with a switch, each of two hands' values with the other's cards gone."""
        players = self._players
        deals = self.deals
        deal = deals.deal
        if players.early.any():
            self._require_nothing_after_the_peek()
        held, held_by = deals.held()
        playing = self._branches.beside(self.policy.moves, players.openings, held)
        peeked, insuring = self.model.at_the_peek(held)

        def values(own: Array, other: Array, switched: bool) -> HandValues:
            nodes = np.maximum(deals.nodes[-1][own], players.openings[0])
            nodes = players.switched(nodes) if switched else nodes
            at = slice(None), held_by[other], np.searchsorted(players.openings, nodes)
            leaves = self.policy.early[:, nodes]
            return HandValues(playing[at], peeked[at], insuring[at], self.leaving[nodes], leaves)

        found = {}
        for switched in (False, True)[: 1 + deal.has_switch]:
            first, second = deals.hands(switched=switched)
            found[switched] = [values(first, second, switched), values(second, first, switched)]
        return found

    def _require_nothing_after_the_peek(self) -> None:
        """Each of two hands surrenders early by its own cards, so no later step may join them."""
        deal = self.deals.deal
        if max(deal.raises, default=0) > deal.peek:
            raise UnsolvableError(
                "The solver cannot follow a raise of two hands after one of them may have "
                "surrendered early. Put the Raise before the Peek."
            )
        if self._chooses and (deal.switch or 0) > deal.peek:
            raise UnsolvableError(
                "The solver cannot choose an early surrender that a switch follows, since that "
                "turns on both hands. Use late surrender, or put the Switch before the Peek."
            )

    def insurance_edge(self) -> float | None:
        """What the house keeps of the money staked if every hand insures, or None if none may."""
        staked = self.model.chance @ self.model.insurance_stakes
        insuring = self.insuring[:, self.deals.nodes[-1], None]
        return -float((self.deals.chances * insuring).sum() / staked) if staked else None

    def insurance_gains(self) -> Array:
        """By up-card index, what insuring every hand adds to the average round.

        A hand that surrenders early is not offered it, and one that raises may stake more.
        """
        peek = self.deals.deal.peek
        gains = self.deal.stakes_at(peek) * self.deal.values_at(peek).taken
        by_up: Array = gains.sum(axis=(1, 2))
        return by_up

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
        raises = np.isin(
            np.arange(len(players)), [node for each in self.policy.raises for _, node in each]
        )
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
