from hypothesis import HealthCheck, settings
from hypothesis import strategies as st

from cardrules.testing import strategies as cr
from tests.analysis.random_deals import house_actions, steps
from tests.core.support import rule

USUAL_EXAMPLES = settings.get_profile("default").max_examples


def seeded(examples=USUAL_EXAMPLES, **more):
    """Settings under which a property draws the same examples on every run, and stores none.

    A profile with more examples than usual, such as `deep`, multiplies `examples` to match.
    """
    return settings(
        max_examples=examples * settings.default.max_examples // USUAL_EXAMPLES,
        derandomize=True,
        database=None,
        deadline=None,
        suppress_health_check=[HealthCheck.too_slow],
        **more,
    )


@st.composite
def other_deals(draw):
    """Games with a random deal, and random house actions and private cards."""
    hands = draw(st.sampled_from([1, 2]))
    order = draw(steps(hands))
    actions = [draw(house_actions(name)) for name in ["first", "second"][: draw(st.integers(0, 2))]]
    private = draw(st.sets(st.sampled_from([None, "hit", "double", "split", "first"])))
    rules = rule(
        deal_order=lambda: order,
        hands_per_seat=lambda: hands,
        house_actions=lambda: actions,
        is_private=lambda action: action in private,
    )
    # A rule that `variants` adds is not aimed at, which would take seconds for each game.
    games = cr.variants("blackjack", "pontoon-home", rules=[rules])
    return draw(games.filter(lambda game: type(game.plugins[-1]) is type(rules)))
