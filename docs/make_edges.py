"""Write the page of house edges: python docs/make_edges.py"""

from pathlib import Path

from cardrules import games, house_rule, load, solve
from cardrules._plugins.discovery import plugin_name

PAGE = Path(__file__).with_name("edges.md")

PUBLISHED = {
    "blackjack": "0.402870% (Eric Farmer's analyser), best play",
    "double-exposure": "about 0.68%, for similar rules",
    "european": "0.665% (Hugues Hoppe), 0.664% (Wizard of Odds), by chart",
    "free-bet": "1.04% (Wizard of Odds)",
    "pontoon-australian": "0.31% to 0.62%",
    "pontoon-online": "0.38%",
    "spanish-21": "0.37% to 0.40%",
}
SHOWN_OPTIONS = {
    "decks": "Decks",
    "hidden_cards": "Dealer's cards",
    "dealer_hits_soft_17": "Hits soft 17",
    "natural_pays": "Natural",
    "ties": "Ties",
    "max_hands": "Hands",
}
OPTION_CHANGES = {
    "decks": [1, 2, 6, 8],
    "dealer_hits_soft_17": [True, False],
    "natural_pays": ["1:1", "6:5", "3:2", "2:1"],
    "hidden_cards": ["hole-card", "no-hole-card", "both-shown"],
    "ties": ["push", "dealer"],
    "trick_size": [0, 5, 6, 7],
    "double_totals": ["9-11", "10-11"],
    "double_after_split": [False],
    "hit_after_double": [True],
    "max_hands": [1, 2],
    "resplit_aces": [True, False],
    "hit_split_aces": [True, False],
    "split_ace_natural": [True, False],
    "first_card_raise": [1],
    "surrender": ["late", "early", "early-ten"],
}
HOUSE_RULES = [
    "banker-collects-double",
    "dealer-22-pushes",
    "double-any-cards",
    "double-rescue",
    "player-21-wins",
    "redraw",
    "suited-natural",
    "triple-seven",
]

TEMPLATE = """\
# House edges

`python docs/make_edges.py` writes this page, and a test keeps it current. Each figure is
[exact](solving.md), for the first round of a fresh shoe, where insurance never gains. A negative
edge favours the player. It is measured against the bet before any first-card raise.

## Every game

[The games](games.md) gives their rules in full. A game's further rules are its plugins, and the
other options in which it differs from `blackjack` or `pontoon`.

{games}

With `dealer_hits_soft_17=true`, `spanish-21` gives {spanish_h17:.6%}, and 0.76% to 0.78% is
published. Every best-play figure in this section equals that of an independent enumeration, the
[online pontoon's](games.md#where-descriptions-of-pontoon-disagree) too. For `pontoon-home` and
`pontoon-australian`, that enumeration allows fewer splits, and the figures agree under that limit.

## What each rule does

The change in the edge under best play, in percentage points, when one rule is added to the default
game. The changes do not add up exactly; `cardrules compare` gives any mixture exactly. A blank is a
rule that the game already has, or has no option for.

{effects}
"""


def table(header, rows):
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)


def parent_of(game):
    """Blackjack or pontoon, if the game is built on one."""
    names = list(map(plugin_name, game.plugins))
    return next((load(name) for name in ("blackjack", "pontoon") if name.title() in names), None)


def game_row(name):
    game = load(name)
    parent = parent_of(game)
    further = [
        f"`{key}={option.text}`"
        for key, option in game.options.items()
        if parent and key not in SHOWN_OPTIONS and option.text != parent.options[key].text
    ]
    further += map(plugin_name, game.plugins[len(parent.plugins) if parent else 1 :])
    solution = solve(game)
    return [
        f"`{name}`",
        *(game.options[key].text for key in SHOWN_OPTIONS),
        ", ".join(further),
        f"{solution.house_edge:.6%}",
        f"{solution.basic_house_edge:.6%}",
        PUBLISHED.get(name, ""),
    ]


def changes(game):
    """Each rule's label, and the game with it, or None."""
    for key, values in OPTION_CHANGES.items():
        for value in values:
            changed = game.with_options(**{key: value}) if key in game.options else game
            yield f"{key}={value}".lower(), None if changed.identity == game.identity else changed
    for name in HOUSE_RULES:
        yield name, game.with_rules(house_rule(name))


def effects(names):
    rows = {}
    for game in map(load, names):
        edge = solve(game).house_edge
        for label, changed in changes(game):
            change = f"{100 * (solve(changed).house_edge - edge):+z.4f}" if changed else ""
            rows.setdefault(label, [f"`{label}`"]).append(change)
    return table(["Option or house rule", *(f"`{name}`" for name in names)], rows.values())


def page():
    header = ["Game", *SHOWN_OPTIONS.values(), "Further rules", "Best play", "Chart", "Published"]
    return TEMPLATE.format(
        games=table(header, map(game_row, games())),
        spanish_h17=solve(load("spanish-21", dealer_hits_soft_17=True)).house_edge,
        effects=effects(["blackjack", "pontoon"]),
    )


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
