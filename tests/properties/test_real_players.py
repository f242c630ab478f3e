"""Random rounds at a table of real players: no view leaks, and the money holds."""

import json
import pickle
import random
from collections import Counter
from fractions import Fraction

import attrs
import pytest

from cardrules import Action, HouseAction, Round, Shoe, Table, house_rule, load
from cardrules.play.events import Dealt, Revealed, Shown
from tests.core.support import play, rule, ruled

ACTIONS = [
    HouseAction("swap", when=lambda hand: not hand.taken, adds="1/2", discards="last", draws=1),
    HouseAction("cash", when=lambda: True, settles=lambda hand: Fraction(hand.size - 3, 3)),
]
PAIRS = house_rule("perfect-pairs")


def with_private(game, *private):
    plugin = rule(
        is_private=lambda action: action in private,
        dealer_may=lambda: True,
        house_actions=lambda: ACTIONS,
        may_redraw=lambda hand: hand.size == 2 and not hand.redrawn,
    )
    return game.with_options(decks=1).with_rules(PAIRS, plugin)


GAMES = {
    "pontoon-home": load("pontoon-home").with_rules(PAIRS),
    "surrender": with_private(load("blackjack", surrender="late"), None, "swap", "redraw", "split"),
    "switch": with_private(load("blackjack-switch", first_card_raise=1), None, "double"),
    "private hits": with_private(load("european", surrender="early"), "hit", "swap"),
    "double-attack": with_private(load("double-attack"), None, "hit"),
}
VIEWERS = (0, 1, 2, "banker", "public")


def random_steps(table, chance):
    """A round at each of its decisions, and at its end."""
    bets = [2 * chance.randint(1, 4), chance.choice([None, 6]), 2]
    funds = [chance.choice([None, 18 + chance.randint(0, 20)]) for _ in bets]
    steps = [table.deal(*bets, funds=funds, side_bets={"perfect-pairs": 2})]
    while legal := steps[-1].legal_actions:
        assert steps[-1].default_action in legal
        if chance.random() < 0.01:
            steps.append(table.void())
        else:
            steps.append(table.act("split" if "split" in legal else chance.choice(legal)))
    return steps


def cards_in(events):
    cards = Counter()
    for event in events:
        if isinstance(event, Dealt) and event.card:
            cards[event.card] += 1
        elif isinstance(event, Shown | Revealed):
            cards.update(event.cards)
    return cards


def with_other_hidden_cards(round, view, chance):
    """The round with the same moves, after an exchange of cards that the view has not shown."""
    seen = {*cards_in(view.events), *view.dealer}
    cards = list(round.shoe.cards)
    start = 0 if round.shoe.shuffles > round.first_shoe.shuffles else round.first_shoe.position
    unseen = [place for place in range(start, len(cards)) if cards[place] not in seen]
    dealt = [place for place in unseen if place < round.shoe.position]
    if not dealt:
        return None
    one, other = chance.choice(dealt), chance.choice(unseen)
    cards[one], cards[other] = cards[other], cards[one]
    twins = []
    for order in (round.shoe.cards, tuple(cards)):
        given = round.game, Shoe(order, start), round.first_bets, (), round.side_bets
        (twin,) = Round.replay(*given, funds=round.funds, live_banker=True, chip=2)
        story = [public_facts(twin)]
        for action, amount in round.moves:
            least, most = twin.amounts.get(action, (0, 0))
            if action not in twin.legal_actions or not least <= (amount or 0) <= most:
                return None
            twin = twin.after(action, amount=amount)
            story.append(public_facts(twin))
        twins.append((twin, story))
    (first, story), (second, other_story) = twins
    return (first, second) if story == other_story else None


def public_facts(round):
    """Whose turn it is, which hands are out, and the outcomes."""
    out = [
        (hand.size, hand.bust, hand.size == 2 and hand.total == 21)
        for seat in round.hands
        for hand in seat
    ]
    outcomes = [(result.outcome, result.reason, result.net) for result in round.results]
    peeks = round.dealer.size, round.dealer.size == 2 and round.dealer.total == 21
    return round.phase, round.seat, round.view().hand_index, out, outcomes, round.seat_nets, peeks


@pytest.mark.parametrize("name", GAMES)
def test_no_view_depends_on_a_card_that_it_does_not_show(name):
    chance = random.Random(name)
    table = Table(GAMES[name].with_options(penetration=0), seed=1, live_banker=True, chip=2)
    compared = 0
    for _ in range(600):
        steps = [step for step in random_steps(table, chance) if not step.void]
        for round in steps[::-2]:
            viewer = chance.choice(VIEWERS)
            if twins := with_other_hidden_cards(round, round.view(viewer), chance):
                one, other = (twin.view(viewer) for twin in twins)
                assert (one, repr(one), one.to_json()) == (other, repr(other), other.to_json())
                assert twins[0].history(viewer) == twins[1].history(viewer)
                compared += 1
        if compared > 60:
            break
    assert compared > 30


@pytest.mark.parametrize("name", GAMES)
def test_the_money_and_the_story_hold(name):
    chance = random.Random(name)
    table = Table(GAMES[name], seed=2, live_banker=True, chip=2)
    for _ in range(25):
        steps = random_steps(table, chance)
        viewer = chance.choice(VIEWERS)
        told = []
        for round in steps:
            view = round.view(viewer)
            history = round.history(viewer)
            assert round.void or history[: len(told)] == told
            told = history
            held = Counter(card for seat in view.seats for hand in seat.hands for card in hand)
            assert held <= cards_in(view.events)
            for seat, funds in zip(view.seats, round.funds, strict=True):
                assert funds is None or seat.staked <= funds
                assert seat.staked % 2 == 0
        assert sum(round.seat_nets) == round.net
        for net, funds in zip(round.seat_nets, round.funds, strict=True):
            assert funds is None or net >= -funds
            assert net % 2 == 0
        assert pickle.loads(pickle.dumps(view)) == view
        assert json.loads(json.dumps(view.to_json()))["turn"] == round.turn
        middle = chance.choice(steps)
        restored = Table.restore(Table.from_round(middle).save(), table.game)
        assert (restored.view(viewer), restored.round.turn) == (middle.view(viewer), middle.turn)


def as_seen(round, viewer):
    return [str(hand) for seat in round.view(viewer).seats for hand in seat.hands]


@pytest.mark.parametrize(
    ("cards", "actions", "seen"),
    [
        ("2S 9S 9H 3S 9D 9C 4S 5S", "buy twist", ["?? ?? ?? 5S", "9S 9D (18)"]),
        ("TS 9S 9H 3S 9D 9C KS", "twist", ["TS 3S KS (23)", "9S 9D (18)"]),
        ("AS 9S 9H KS 9D 9C", "", ["AS KS (21)", "9S 9D (18)"]),
        ("8S 9S 9H 8D 9D 9C 2S", "split", ["?? 8S", "8D (8)", "9S 9D (18)"]),
        ("2S 9S 9H 2D 9D 9C 2H 3S 3D", "twist twist twist", ["?? ?? 2H 3S 3D", "9S 9D (18)"]),
        ("TS 9S 9H 8S 9D 9C", "stick stick", ["TS 8S (18)", "9S 9D (18)"]),
    ],
)
def test_what_another_seat_sees_in_home_pontoon(cards, actions, seen):
    assert as_seen(play("pontoon-home", cards, f"decline decline {actions}", (1, 1)), 1) == seen


def test_only_the_seat_to_act_sees_its_choices():
    round = play("pontoon-home", "TS 9S 9H 3S 9D 9C", "decline decline", (1, 1))
    other = round.view(1)
    assert (other.legal_actions, other.costs, other.amounts) == ((), {}, {})
    assert (other.seat, other.hand.cards, other.hand.face_down) == (0, (), 2)
    assert round.view(0).legal_actions == round.view().legal_actions == ("double", "hit")
    assert (round.view("banker").dealer.total, round.view(0).dealer.total) == (18, 0)
    with pytest.raises(Exception, match=r"^Cannot stick now\."):
        round.after(Action.STAND)


def test_a_surrendered_hand_and_its_side_bet_stay_hidden():
    game = ruled("blackjack", is_private=lambda: True).with_rules(PAIRS)
    table = Table(game.with_options(surrender="late"), stack="8S TH 8D 9C")
    assert table.deal(2, side_bets={"perfect-pairs": 1}).view(1).side_results == ()
    round = table.act("surrender")
    (side,) = round.side_results
    assert round.view(1).side_results == (attrs.evolve(side, line=None, odds=None),)
    assert str(round.view(1).results[0].hand) == "?? ??"
    assert "Seat 0's side bet perfect-pairs wins 6." in round.history()
