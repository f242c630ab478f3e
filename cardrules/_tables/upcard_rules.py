"""Tabulating a rule of the up-cards, and perhaps of a hand, by up-card index."""

from collections.abc import Callable
from typing import Any

import numpy as np

from .._numeric.jit import Array
from .detail import Detail
from .domains import Hands, ShownCards
from .queries import Query, Region, examples_of
from .refinement import DetailError
from .rows import Rows


def by_upcards(query: Query[Any], *region: Any, encode: Callable[[Any], int] = int) -> Array:
    """A rule's answers, as whole numbers, by up-card index and hand. Other hands get 0.

    The rule is asked about exact up-cards. If two of one index get different answers, the tables
    need to tell them apart.
    """
    places = {type(each.domain): at for at, each in enumerate(region) if type(each) is Rows}
    up_at = places[ShownCards]
    hand_at = places.get(Hands)
    shown: ShownCards = region[up_at].domain
    width = 1 if hand_at is None else len(region[hand_at].domain)
    at_every_up = np.zeros(width, np.int32)
    at_some_ups = []
    for part, answer in query.regions(*region):
        hands = np.arange(1) if hand_at is None else part[hand_at].index
        if len(part[up_at].index) == len(shown):
            at_every_up[hands] = encode(answer)
        else:
            at_some_ups.append((part, hands, encode(answer)))

    answers = at_every_up[None].repeat(len(shown.tokens), axis=0)
    if not at_some_ups:
        return answers
    filled = np.zeros(answers.shape, bool)
    for part, hands, code in at_some_ups:
        ups = np.flatnonzero(np.bincount(shown.up[part[up_at].index]))
        block = np.ix_(ups, hands)
        clashes = filled[block] & (answers[block] != code)
        if clashes.any():
            raise _clash(query, part, up_at, ups[clashes.any(axis=1)])
        answers[block] = code
        filled[block] = True
    return answers


def _clash(query: Query[Any], part: Region, up_at: int, ups: Array) -> DetailError:
    """Ask for the next thing that could tell some up-cards apart: order, rank, and then suit."""
    shown: ShownCards = part[up_at].domain
    classes = shown.classes
    rule = query.culprit(
        examples_of(part), lambda read: read.argument == up_at and read.fact != "value"
    )
    if shown.count == 2 and not classes.detail.upcard_order:
        return DetailError(Detail(upcard_order=True), rule)
    tokens = {token for up in ups.tolist() for token in shown.tokens[up]}
    unranked = {token for token in tokens if len(classes.ranks_of(token)) > 1}
    fact = "rank" if unranked else "suit"
    facts = frozenset((classes.example(token).value, fact) for token in unranked or tokens)
    return DetailError(Detail(upcard_facts=facts), rule)
