"""A table as JSON text: the shoe before its last round, and that round's bets and actions."""

import hashlib
import itertools
import json
from collections import Counter
from fractions import Fraction
from typing import Any

import attrs
import cattrs
import cattrs.preconf.json

from ..amounts import positive
from ..cards import Card, format_cards, parse_cards
from ..errors import IllegalActionError, InputError, SaveError, quote
from ..hooks import Action
from ..shoe import Shoe
from ..variant import Variant
from .round import Round, abandoned

FORMAT_VERSION = 1
MAX_SAVE_SIZE = 1_000_000


@attrs.frozen(repr=False)
class SavedRound:
    bets: tuple[Fraction, ...]
    actions: tuple[Action, ...]
    void: bool
    outline: str
    """What the replay must come to, which catches a rule that changed and kept its name."""


@attrs.frozen(repr=False)
class SavedTable:
    shoe: Shoe
    min_bet: Fraction | None
    max_bet: Fraction | None
    round: SavedRound | None


_converter = cattrs.preconf.json.make_converter()
_converter.register_unstructure_hook(Fraction, str)
_converter.register_structure_hook(Fraction, lambda text, _: positive(text, "A bet"))
_converter.register_unstructure_hook_func(lambda kind: kind == tuple[Card, ...], format_cards)
_converter.register_structure_hook_func(
    lambda kind: kind == tuple[Card, ...], lambda text, _: parse_cards(text)
)


def _checksum(document: dict[str, Any]) -> str:
    return hashlib.sha256(json.dumps(document, sort_keys=True).encode()).hexdigest()


def _outline(round: Round) -> str:
    return (
        f"{round.shoe.position} cards out; net {round.net}; legal {' '.join(round.legal_actions)}"
    )


def record(round: Round) -> SavedRound:
    return SavedRound(round.bets, round.actions, round.void, _outline(round))


def write(table: SavedTable, game: Variant) -> str:
    document = {
        "format": FORMAT_VERSION,
        "rules": game.identity,
        "table": _converter.unstructure(table),
    }
    return json.dumps(document | {"checksum": _checksum(document)})


def read(text: str, game: Variant) -> SavedTable:
    if not isinstance(text, str | bytes) or len(text) > MAX_SAVE_SIZE:
        raise SaveError(
            f"A save is the text from Table.save(), of at most {MAX_SAVE_SIZE:,} characters."
        )
    damaged = SaveError("The save is cut short or damaged. Give the whole text from Table.save().")
    # Errors from the parsers quote the text, which holds the shoe, so they are not chained.
    try:
        document = json.loads(text.removeprefix("\ufeff") if isinstance(text, str) else text)
        if document["format"] != FORMAT_VERSION:
            raise SaveError(
                f"The save has format {quote(document['format'])}, but this cardrules reads "
                f"format {FORMAT_VERSION}. Upgrade cardrules."
            )
        if document.pop("checksum") != _checksum(document):
            raise damaged
        if document["rules"] != game.identity:
            difference = _difference(document["rules"], game.identity)
            raise SaveError(
                f"The save was made under other rules: {difference}. "
                "Restore it with the rules that saved it."
            )
        table = _converter.structure(document["table"], SavedTable)
    except (ValueError, LookupError, TypeError, RecursionError, cattrs.BaseValidationError):
        raise damaged from None
    if Counter(table.shoe.cards) != Counter(game.cards):
        raise SaveError(f"The save was made under other rules: its shoe is not {game.name}'s.")
    if not (0 <= table.shoe.position <= len(game.cards) and 0 <= table.shoe.shuffles < 2**63):
        raise damaged
    return table


def _difference(saved: dict[str, Any], given: dict[str, Any]) -> str:
    if saved["game"] != given["game"]:
        return f"it is of {quote(saved['game'])}, not {quote(given['game'])}"
    names = [", ".join(plugin["name"] for plugin in rules["plugins"]) for rules in (saved, given)]
    if names[0] == names[1]:
        for old, new in zip(saved["plugins"], given["plugins"], strict=True):
            was, now = ({**each["parameters"], "version": each["version"]} for each in (old, new))
            for key in itertools.chain(was, now):
                if was.get(key) != now.get(key):
                    change = f"{quote(was.get(key))}, not {quote(now.get(key))}"
                    return f"{new['name']}'s {key} was {change}"
    return f"its plugins were {names[0]}, not {names[1]}"


def replay(saved: SavedRound, shoe: Shoe, game: Variant) -> Round:
    changed = SaveError(
        "The saved round does not replay, so a rule has changed since it was saved. "
        "Restore it with the rules that saved it."
    )
    if not saved.bets:
        return abandoned(game, shoe)
    try:
        round = Round.deal(game, shoe, *saved.bets)
        for action in saved.actions:
            round = round.after(action)
    except (IllegalActionError, InputError):
        raise changed from None
    if saved.void and not round.over:
        round = round.voided()
    if _outline(round) != saved.outline:
        raise changed
    return round
