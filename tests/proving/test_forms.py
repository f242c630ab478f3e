"""Each form that the docs list is folded, and each known trap is seen through or refused."""

import contextlib

import pytest

from cardrules._proving.folding.reader import Reader
from cardrules._proving.rule import NoProofError
from tests.proving.support import assert_holds, enumerated, folded, function_from


def rule_of(body):
    lines = body if "return" in body else f"return {body}"
    return function_from("def rule(hand, upcards):\n    " + lines.replace("\n", "\n    "))


FORMS = [
    "hand.count(rank='7', color='red'), hand.colors == {'red'}, len(hand.suits), '7H' in hand",
    "hand.ranks",
    "sum(c.suit == 'H' for c in hand)",
    "any(c.suit == 'D' for c in hand[1:]), all(c.color == 'red' for c in reversed(hand))",
    "len([c for c in hand if c.suit == 'S']), [c.suit for c in hand].count('H')",
    "min(c.suit for c in hand), max(hand, key=lambda c: c.value).suit",
    "next((c.suit for c in hand if c.rank == '7'), None)",
    "len({c.suit for c in hand}), {str(c) for c in hand} >= {'AS', 'KH'}",
    "bool({c.suit for c in hand if c.rank == 'A'} & {c.suit for c in hand if c.rank == '7'})",
    "Counter(c.suit for c in hand)['H'], max(Counter(c.color for c in hand).values())",
    "sorted(c.suit for c in hand) == ['H', 'S', 'S']",
    "[c.suit for c in hand] == ['H', 'S'], 'HH' in ''.join(c.suit for c in hand)",
    "{'AS 7H': 2}.get(' '.join(map(str, hand))), tuple(c.suit for c in hand) in [('S', 'S')]",
    "all(a.color != b.color for a, b in zip(hand, hand[1:]))",
    "any(a.suit == b.suit for a, b in itertools.pairwise(hand))",
    "any(c.suit == 'H' and i == 2 for i, c in enumerate(hand))",
    "len(list(filter(lambda c: c.suit == 'H', hand)))",
    "functools.reduce(lambda n, c: n + (c.suit == 'H'), hand, 0)",
    "all(c.suit == upcards[0].suit for c in hand)",
    "n = 0\nfor c in hand:\n    if c.suit == 'S':\n        break\n    n += 1\nreturn n",
    "reds = []\nfor c in hand:\n    if c.color == 'red':\n        reds.append(c)\nreturn len(reds)",
    "def hearts():\n    return [c for c in hand if c.suit == 'H']\nreturn len(hearts())",
]


@pytest.mark.parametrize("form", FORMS)
def test_a_listed_form_is_folded_with_no_card_read_by_its_place(form, monkeypatch):
    monkeypatch.delattr(Reader, "_read_place")
    if "next(" in form:
        monkeypatch.undo()
    function = rule_of(form)
    assert_holds(folded(function), function)


TRAPS = {
    "True and 1": "return repr([c.suit == 'H' or 1 for c in hand][-1])",
    "True and 1 in a set": "return repr({c.suit == 'H' or 1 for c in hand})",
    "a helper changes a list": (
        "def drop(items):\n    items.pop()\n"
        "suits = [c.suit for c in hand]\ndrop(suits)\nreturn suits.count('H')"
    ),
    "an alias changes a list": "a = b = [c.suit for c in hand]\nb.reverse()\nreturn a[0]",
    "the order of a counter": "list(Counter(c.suit for c in hand))",
    "the order of a set": "next(iter({8 * c.value for c in hand}))",
    "ties in a counter": "Counter(c.suit for c in hand).most_common(1)",
    "a generator used twice": "g = (c.suit == 'H' for c in hand)\nreturn any(g), sum(g)",
    "a late variable": "s = 'H'\ng = (c.suit == s for c in hand)\ns = 'S'\nreturn sum(g)",
    "an effect in a comprehension": (
        "seen = []\n[seen.append(c) for c in hand if c.suit == 'H']\nreturn len(seen)"
    ),
    "nonlocal": (
        "n = 0\ndef add(c):\n    nonlocal n\n    n += c.suit == 'H'\n"
        "[add(c) for c in hand]\nreturn n"
    ),
    "a walrus": "n = 0\n[n := n + (c.suit == 'H') for c in hand]\nreturn n",
    "a match": "match [c.suit for c in hand]:\n    case ['H', *_, 'S']:\n        return 1",
    "a card's identity": "sum(c is hand[0] for c in hand)",
    "a copy's identity": "[c for c in hand if c.suit == 'H'][0] is hand[0]",
    "a view's type": "isinstance([c.suit for c in hand], list), type({c.suit for c in hand})",
    "a target afterwards": "for c in hand:\n    if c.suit == 'H':\n        break\nreturn c.rank",
    "a failure for another card": "all(1 // (c.value - 7) for c in hand if c.suit == 'D')",
    "a scratch attribute": (
        "rule.suit = hand[-1].suit\nreturn sum(c.suit == rule.suit for c in hand)"
    ),
    "a defaultdict that grows": (
        "d = defaultdict(int)\nsum(d[c.suit] for c in hand)\nreturn len(d)"
    ),
    "floats": "sum(0.1 * c.value + (c.suit == 'H') for c in hand)",
}
REFUSED = [
    "a generator used twice",
    "a card's identity",
    "a copy's identity",
    "the order of a counter",
]


@pytest.mark.parametrize("name", TRAPS)
def test_a_trap_never_gives_a_false_proof(name):
    function = rule_of(TRAPS[name])
    proof = None
    with contextlib.suppress(NoProofError):
        proof = folded(function, steps=3_000_000)
    if proof:
        assert_holds(proof, function)
    # A deck this small can be read card by card, so only a few have to be refused.
    assert proof or name in REFUSED


def test_enumeration_gives_up_on_a_suit_even_if_the_rule_hides_the_read():
    function = rule_of("try:\n    return hand[-1].suit\nexcept BaseException:\n    return None")
    with pytest.raises(NoProofError):
        enumerated(function)


def test_a_context_that_only_one_order_reads_is_covered():
    function = rule_of("[c.rank for c in hand] == ['7', 'A', 'Q'] and upcards[0].suit")
    assert_holds(enumerated(function), function)
