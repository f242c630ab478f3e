"""What a result says it is of."""

from importlib.metadata import version

from cardrules import house_rule, load
from cardrules._provenance import flat_record, provenance


def test_the_options_build_the_game_again():
    game = load("pontoon", decks=2, natural_pays="6:5", resplit_aces=False, penetration=0.5)
    about = provenance(game, strategy="basic", seed=3)
    assert load("pontoon", **about.pop("options")).identity == game.identity
    assert about == {
        "version": version("cardrules"),
        "game": "pontoon",
        "plugins": ["Basics", "Pontoon"],
        "strategy": "basic",
        "count": None,
        "seed": 3,
    }


def test_no_option_hides_another_or_a_figure():
    game = load("blackjack").with_rules(house_rule("triple-seven"), house_rule("suited-natural"))
    row = flat_record(provenance(game), ties=0.08)
    assert (row["TripleSeven.pays"], row["SuitedNatural.pays"]) == ("3:1", "2:1")
    assert (row["ties"], row["options.ties"]) == (0.08, "push")
