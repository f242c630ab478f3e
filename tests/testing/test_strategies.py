import attrs
import pytest
from hypothesis import Phase, find, given
from hypothesis import strategies as st

from cardrules import Action, InputError, Reason, Tier, events, hookimpl, load, options
from cardrules.testing import strategies as cr
from tests.properties.support import seeded

BLACKJACK = load("blackjack")
PONTOON = load("pontoon")


def resplit_aces(round):
    return any(len(hands) > 2 and hands[0].split_from == 1 for hands in round.hands)


def trick_against_trick(round):
    return any(r.tier is Tier.TRICK and r.reason is Reason.TIE for r in round.results)


def insurance_wins(round):
    return any(isinstance(e, events.InsuranceSettled) and e.net > 0 for e in round.events)


def refills_the_shoe(round):
    return events.Shuffled(whole_shoe=False) in round.events and not round.void


def is_void(round):
    return round.void


def buys_for_less(round):
    return any(hand.raises[:1] == (1,) for hands in round.hands for hand in hands)


def raises_for_less(round):
    return round.first_bets[0] < round.bets[0] < 2 * round.first_bets[0]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("game", "corner"),
    [
        (PONTOON, resplit_aces),
        (PONTOON, trick_against_trick),
        (BLACKJACK, insurance_wins),
        (BLACKJACK, refills_the_shoe),
        (BLACKJACK, is_void),
        (load("pontoon-home"), buys_for_less),
        (load("pontoon-home"), raises_for_less),
    ],
    ids=lambda value: getattr(value, "__name__", ""),
)
def test_rounds_reach_a_corner(game, corner):
    assert corner(
        find(
            cr.rounds(game, void_rounds=corner is is_void),
            corner,
            settings=seeded(300, phases=[Phase.generate]),
        )
    )


def test_a_round_shrinks_to_one_seat_and_one_action():
    round = find(cr.rounds(BLACKJACK), lambda r: Action.DOUBLE in r.actions, settings=seeded(100))
    assert (round.bets, round.actions) == ((1,), (Action.DOUBLE,))


@pytest.mark.parametrize(
    "facts",
    [
        {"total": 20, "soft": True, "size": 5},
        {"total": 16, "soft": False},
        {"pair": True},
        {"pair": False, "total": 20, "size": 2},
        {"bust": True, "is_dealer": True},
        {"doubled": 2, "total": 21},
        {"split_from": 8, "bust": True},
    ],
    ids=str,
)
@seeded()
@given(data=st.data())
def test_hands_have_the_facts_asked_for(facts, data):
    hand = data.draw(cr.hands(**facts))
    assert {name: getattr(hand, name.replace("pair", "same_rank")) for name in facts} == facts
    assert sum(card.value for card in hand.cards[:-1]) <= 21
    assert hand.size >= 2 + hand.doubled
    assert hand.split_from in (None, hand.cards[0].value)


@seeded()
@given(cr.hands(total=st.integers(4, 14), soft=st.booleans(), doubled=st.integers(0, 1)))
def test_hands_take_strategies_and_pass_over_what_cannot_be(hand):
    assert 4 <= hand.total <= 14
    assert hand.bet == 2**hand.doubled <= 2


def test_a_hand_shrinks_to_the_fewest_cards():
    assert find(cr.hands(), lambda hand: hand.total == 18, settings=seeded(500)).size == 2


def test_what_cannot_be_is_refused():
    with pytest.raises(InputError, match="No hand has total=5, soft=True"):
        cr.hands(total=5, soft=True)
    with pytest.raises(InputError, match="No card has rank='K'"):
        cr.cards(rank="K", value=9)
    with pytest.raises(InputError, match="No hand has size=2, doubled=1"):
        cr.hands(size=2, doubled=1)
    with pytest.raises(InputError, match="No round of pontoon was found that deals"):
        cr.rounds(PONTOON, "2 2 2 2 2 2")
    with pytest.raises(InputError, match="ask for 2 of AS"):
        cr.rounds(PONTOON.with_options(decks=1), cards="AS AS")


def test_a_fact_that_is_no_number_is_refused_with_what_is_accepted():
    message = "split_from is 'A', but must be a card's value, from 1 for an ace to 10"
    with pytest.raises(InputError, match=message):
        cr.hands(split_from="A")
    with pytest.raises(InputError, match=message):
        find(cr.hands(split_from=st.sampled_from("A8")), bool, settings=seeded())
    with pytest.raises(InputError, match="total is '21', but must be a whole number"):
        cr.hands(total="21", soft=st.booleans())


@seeded()
@given(cr.shoes(PONTOON), cr.cards(suit="H", value=10))
def test_shoes_and_cards(shoe, card):
    assert sorted(map(str, shoe.cards)) == sorted(map(str, PONTOON.cards))
    assert str(card) in ("TH", "JH", "QH", "KH")


@attrs.frozen
class ThirdParty:
    on: bool = options.flag("", default=False)
    count: int = options.number("", -2, 40, default=7, or_zero=True)
    span: str = options.choice("", "0", "9-11", default="0")
    pays: object = options.odds("", default=1)
    part: object = options.share("", default=1)

    @hookimpl
    def ends_hand(self):
        return None


def test_a_third_partys_options_vary_and_are_accepted():
    seen = []

    @seeded()
    @given(cr.options(PONTOON.with_rules(ThirdParty())))
    def draw(changes):
        own = {name: changes[name] for name in attrs.fields_dict(ThirdParty) if name in changes}
        seen.append(attrs.astuple(ThirdParty(**own)))

    draw()
    assert all(len(set(column)) > 1 for column in zip(*seen, strict=True))
