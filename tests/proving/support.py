"""Proving a rule over a small deck, and holding the proof to the rule on every hand."""

import itertools
import linecache
import textwrap

from cardrules import Hand, parse_cards
from cardrules._proving import Questions, Rule, answer_key, answer_of, composition_of
from cardrules._proving.enumeration import Enumeration
from cardrules._proving.folding import Folding
from cardrules._tracing.partition import box_of

CARDS = parse_cards("AS AH 7H 7D 7S KH QS")
LONGEST = 4
HANDS = [
    Hand(cards) for size in range(2, LONGEST + 1) for cards in itertools.product(CARDS, repeat=size)
]
UPCARDS = [(card,) for card in parse_cards("7H KS")]

PRELUDE = """\
import functools, itertools, operator
from collections import Counter, defaultdict
from cardrules import Card
"""
_numbers = itertools.count()


def function_from(source, name="rule"):
    """A function whose source can be found, as that of a notebook's cell can."""
    source = PRELUDE + textwrap.dedent(source)
    file = f"<cell {next(_numbers)}>"
    linecache.cache[file] = (len(source), None, source.splitlines(keepends=True), file)
    namespace = {}
    exec(compile(source, file, "exec"), namespace)
    return namespace[name]


def questions():
    """Those of a rule that takes a hand and the up-cards."""
    models = {composition_of(hand): hand for hand in HANDS}
    drawn_to = [each for each in models if len(each.values) < LONGEST]
    return Questions([box_of(list(models.values()), UPCARDS)], 0, CARDS, drawn_to)


def folded(function, steps=1_000_000):
    return Folding(Rule(function), questions()).prove(steps)


def enumerated(function):
    return Enumeration(Rule(function), questions()).prove()


def assert_holds(proof, function):
    for case in itertools.product(HANDS, UPCARDS):
        proved = proof.answer(proof.behaviour_of(case[0]._faces), case)
        assert answer_key(proved) == answer_key(answer_of(function, case)), case
