"""A kernel against the engine: one lane's cards are recorded, and dealt again."""

import operator
from collections import Counter
from fractions import Fraction
from typing import NamedTuple
from unittest import mock

import numpy as np

from cardrules import Action, Round, Shoe, events
from cardrules._cards import ALL_CARDS
from cardrules._solver import Deals, Evaluation, Model, PairChoices, Policy
from cardrules._strategy.charts.basic_strategy import basic_strategy
from cardrules._strategy.protocol import Strategy
from cardrules._strategy.reading import read_strategy
from cardrules._tables import tabulate
from cardrules.simulation._chunks import CompiledHand, play_lanes, seeded_lanes
from cardrules.simulation._compiler import compile_tables
from cardrules.simulation._kernel_records import STEP_RECORD
from cardrules.simulation._player import Player
from cardrules.simulation._seating import ALONE, read_stakes
from cardrules.simulation._table.chunks import TableRun
from tests.analysis.support import follow


def reckless(hand, upcards):
    draw = Action.HIT if hand.total < 17 else Action.STAND
    double = Action.DOUBLE if hand.total < 12 else draw
    first = (Action.RAISE, "1/2") if hand.size == 1 else Action.SPLIT
    return first, Action.REDRAW, double, draw, Action.HIT, Action.STAND


def timid(hand, upcards):
    first = Action.SURRENDER if any(card.value > 8 for card in upcards) else Action.REDRAW
    insuring = [Action.INSURE] if hand.total > 17 else []
    return *insuring, first, Action.SPLIT, Action.STAND, Action.HIT


class AtRandom(Strategy):
    """A policy of any legal choices, which takes house actions that best play never would."""

    name = "at random"

    def __init__(self, seed):
        self.seed = seed

    def move(self, round):
        raise NotImplementedError

    def policy(self, tables, variations=None):
        generator = np.random.default_rng(self.seed)
        players = tables.players
        referee = tables.game.referee
        deal = referee.deal
        deals = Deals(Model(tables, exact=False))

        def at_step(place, shape):
            """Yes or no, alike for the deals that look alike there."""
            noise = generator.normal(size=deals.chances.shape)
            return (deals.mean_at(place, noise) > 0).reshape(shape)

        is_legal = players.legal[..., None] >> np.arange(len(players.actions)) & 1
        moves = (is_legal * generator.uniform(1, 2, is_legal.shape)).argmax(axis=2)
        early = players.early & (generator.random(players.early.shape) < 0.3)
        offered = np.array([[bool(each.insurance)] for each in tables.openings])
        insures = offered & (generator.random(players.early.shape) < 0.5)
        raises = []
        for place, most in deal.raises.items():
            sees_all = referee.upcards_at(place) == referee.upcard_count
            nodes = np.isin(np.arange(len(players)), deals.nodes[deal.seat_cards_at(place)])
            raising = generator.random((len(early) if sees_all else 1, len(players))) < 0.5
            raising = np.broadcast_to(raising & nodes, early.shape)
            raises.append(dict.fromkeys(map(tuple, np.argwhere(raising).tolist()), most))
        pairs = None
        if deal.hands == 2:
            shape = deals.chances.shape
            pairs = PairChoices(
                switches=at_step(deal.switch or 0, shape),
                insures=at_step(deal.peek, shape),
                raises=tuple(at_step(at, shape) * float(most) for at, most in deal.raises.items()),
            )
        return Policy(moves.astype(np.int8), early, insures, tuple(raises), pairs)


def choices_of(player):
    """A function from a round to the player's action and amount."""

    def choose(round):
        move = player.move(round)
        return move.action, move.money(round)

    return choose


def both_sides(game, strategy, count, stakes, seating):
    """The kernel's program, the engine's counter, and how each seat chooses."""

    def own_choices(tables):
        if callable(strategy):
            return choices_of(Player(game, read_strategy(strategy), count))
        if strategy == "basic":
            return choices_of(Player(game, chart_of(tables), count))
        by_count = choices_of(Player(game, read_strategy(timid), count))
        by_policy = follow(tables, read_strategy(strategy).policy(tables))
        insures_by_count = count and count.insure_at is not None
        return lambda round: (
            by_count if insures_by_count and Action.INSURE in round.legal_actions else by_policy
        )(round)

    def chart_of(tables):
        best = Evaluation(Model(tables, exact=False))  # `solve` refuses a shoe that can run out.
        return read_strategy(basic_strategy(best).chart)

    def from_tables(tables):
        compiled = compile_tables(tables, read_strategy(strategy), count, stakes, seating)
        other = choices_of(Player(game, chart_of(tables), None)) if seating.other_players else None
        return compiled, [other] * seating.other_players + [own_choices(tables)] * seating.spots

    return *tabulate(game, from_tables), Player(game, read_strategy(timid), count)


class Ending(NamedTuple):
    """What the kernel made of a round."""

    net: Fraction
    count: int
    shuffles: bool
    skipped: bool


def recorded(compiled, seed, rounds):
    """Lane 0's shoes as what each card may be, how each of its rounds ended, and its tally."""
    record = _recorded_hand if isinstance(compiled, CompiledHand) else _recorded_table
    return record(compiled, seed, rounds)


def _recorded_hand(compiled, seed, rounds):
    memory = seeded_lanes(compiled, seed, 0)
    memory["to_play"][0, 0] = rounds
    trace = np.zeros(100 * rounds + 20_000, STEP_RECORD)
    tally = play_lanes(compiled, memory, trace)
    shoes = []
    endings = []
    for step in trace:
        if shoes and step["column"] >= 0:
            count = compiled.program.counting.lowest + step["count"]
            net = compiled.columns[step["column"]].net
            endings.append(Ending(net, count, step["shuffles"], step["skipped"]))
            rounds -= not step["skipped"]
            if not rounds:
                return shoes, endings, tally
        if step["shuffles"]:
            shoes.append([])
        if step["symbol"] < 0:
            continue
        if len(compiled.program.shoe.cards):
            shoes[-1].append([ALL_CARDS[step["card"]]])
        else:
            shoes[-1].append(compiled.symbols[step["symbol"]])
    raise AssertionError("The lane did not finish.")


def _recorded_table(compiled, seed, rounds):
    run = TableRun(compiled, seed, 0, 0)
    lanes = run.lanes[0]
    lanes["to_play"][0] = rounds
    program = compiled.program
    size = len(program.shoe.cards)
    shoes = []
    endings = []
    while lanes["to_play"][0]:
        run.play(1)
        first_left, left, spent, void = (
            int(lanes[field][0]) for field in ("first_left", "left", "spent", "void")
        )
        cards = run.cards[0].tolist()
        if spent and first_left < size:  # A refill turns the shoe round.
            drawn = cards[size - first_left :] + cards[left : size - first_left][::-1]
        else:
            drawn = cards[left:first_left][::-1]
        if first_left == size:
            shoes.append([])
        shoes[-1] += [compiled.symbols[symbol] for symbol in drawn]
        net = 0 if void else Fraction(int(lanes["net"][0]), compiled.net_scale)
        count = program.counting.lowest + int(lanes["count"][0])
        shuffles = bool(spent) or left <= program.shoe.reserve
        endings.append(Ending(net, count, shuffles, skipped=not lanes["counted"][0]))
    return shoes, endings, run.tally()


def dealing_again(game, shoes):
    """A stand-in for the shuffle, which puts on top what the kernel drew."""
    shoes = iter(shoes)
    drawn = []

    def shuffle(cards, key, number):
        if len(cards) == len(game.cards):
            assert not drawn, "The table shuffled before the kernel did."
            drawn.extend(next(shoes))
        rest = list(cards)
        top = []
        while drawn and rest:
            choices = drawn.pop(0)
            top.append(next(card for card in rest if card in choices))
            rest.remove(top[-1])
        return (*top, *rest)

    return mock.patch("cardrules._shoe.shuffle", shuffle)


class Expected:
    """The tally that some rounds should make, from their public results alone."""

    def __init__(self, stakes, seating):
        self.stakes = {stake.name: stake for stake in stakes}
        self.seating = seating
        self.nets, self.hands, self.lines, self.joint = (Counter() for _ in range(4))
        self.shoes = 0

    def side_bets(self, count):
        made = {name: 1 for name, stake in self.stakes.items() if stake.is_followed_at(count)}
        return [None] * self.seating.other_players + [made] * self.seating.spots

    def net(self, round):
        insurance = [each for each in round.events if isinstance(each, events.InsuranceSettled)]
        settled = [*round.results, *insurance]
        return sum(each.net for each in settled if each.seat >= self.seating.other_players)

    def add(self, count, round):
        self.nets[count, self.net(round)] += 1
        results = [each for each in round.results if each.seat >= self.seating.other_players]
        self.hands.update(
            (count, each.outcome, each.reason) for each in results[: round.void or None]
        )
        if not round.void:
            self.lines.update((count, side.name, side.line) for side in round.side_results)
        if self.stakes:
            won = [
                side.net * self.stakes[side.name].amount_at(count) for side in round.side_results
            ]
            self.joint[count, self.net(round), sum(won)] += 1
        self.shoes += round.shoe.is_due(round.game.cut)

    def assert_same(self, tally):
        assert tally.rounds == self.nets
        assert tally.hands == self.hands
        assert tally.side_bets == self.lines
        assert tally.shoes == self.shoes
        together = Counter()
        for *places, times in tally.joint.entries():
            together[tuple(map(operator.getitem, tally.joint.labels, places))] += times
        assert together == self.joint

        sums = np.zeros((len(tally.counts), 3 + len(self.stakes)))
        for (count, net), times in self.nets.items():
            sums[tally.counts.index(count), :3] += times * float(net) ** np.arange(3)
        for (count, name, line), times in self.lines.items():
            column = 3 + list(self.stakes).index(name)
            sums[tally.counts.index(count), column] += times * self.stakes[name].net_of(line)
        assert np.allclose(tally.batches.sum(axis=0), sums)


def assert_same_rounds(
    game, strategy, count=None, side_bets=(), seed=0, rounds=100, seating=ALONE, from_counts=None
):
    """Returns what the rounds came across: actions, hands' nets, side bets won, and rare events."""
    count = count and count.for_game(game)
    amounts = {name: Fraction(number, 2) for number, name in enumerate(side_bets, 1)}
    stakes = read_stakes(game, amounts, from_counts)
    compiled, choosers, counter = both_sides(game, strategy, count, stakes, seating)
    shoes, endings, tally = recorded(compiled, seed, rounds)

    expected = Expected(stakes, seating)
    seen = Counter()
    shoe = Shoe(game.cards, spent=True)
    with dealing_again(game, shoes), mock.patch.object(Shoe, "shuffled_lazily", Shoe.shuffled):
        for ending in endings:
            level = counter.count_before(shoe, shoe.position)
            bets = [1] * seating.seats
            round = Round.deal(game, shoe, *bets, side_bets=expected.side_bets(level))
            while not round.over:
                action, amount = choosers[round.seat](round)
                round = round.after(action, amount=amount)
            shoe = round.shoe
            found = expected.net(round), level, shoe.is_due(game.cut)
            assert found == ending[:3], round.events
            if ending.skipped:
                continue

            expected.add(level, round)
            seen.update(round.actions)
            seen.update(result.net for result in round.results)
            seen.update(side.name for side in round.side_results if side.line)
            seen.update(void=round.void, refill=events.Shuffled(False) in round.events)
            seen.update(resplit=len(round.hands[-1]) > 1 + game.referee.deal.hands)
    expected.assert_same(tally)
    return seen
