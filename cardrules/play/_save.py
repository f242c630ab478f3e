"""A table as JSON text: the shoe before its last round, and that round's bets and moves.

Format 1 had no amounts and no side bets. Its rounds are marked `migrated` when read, and keep the
mark when saved again, so that they always replay as they were first played.

Format 3 adds a live banker, a chip, funds and empty seats. A table that has none of those is still
written in format 2, so that a release which reads only that can open it. Such a release passes over
a round's `first_turn`, and loses nothing by it.
"""

import hashlib
import json
from fractions import Fraction
from typing import Any

import attrs
import cattrs
import cattrs.preconf.json

from .._cards import Card, format_cards, parse_cards
from .._hooks import Action
from .._shoe import Shoe
from .._variant import Variant
from ..errors import IllegalActionError, InputError, SaveError, quote
from ._bets import Terms, read_terms
from ._round import Move, Round, resume
from ._saved_rules import rules_difference, saved_options
from ._state import Migrated

FORMAT_VERSION = 3
MAX_SAVE_SIZE = 1_000_000

_MAX_AMOUNT_LENGTH = 400


@attrs.frozen(repr=False)
class SavedShoe:
    """A `Shoe`, under the names that a save gives its parts."""

    cards: tuple[Card, ...]
    position: int
    key: bytes
    shuffles: int
    spent: bool


@attrs.frozen(repr=False)
class SavedRound:
    """What it takes to replay a round from its first shoe."""

    bets: tuple[Fraction | None, ...]
    side_bets: tuple[dict[str, Fraction], ...]
    actions: tuple[str, ...]
    amounts: tuple[Fraction | None, ...]
    """For each action, its amount if it takes one. None means the most."""
    void: bool
    outline: str
    """What the replay must come to, which catches a rule that changed and kept its name."""
    migrated: int | None
    """For a round that began in format 1, how many surrenders it had by then."""
    first_turn: int = 0
    funds: tuple[Fraction | None, ...] = ()


@attrs.frozen(repr=False)
class SavedTable:
    """A table. Its shoe is the one that its last round was dealt from."""

    shoe: SavedShoe
    min_bet: Fraction | None
    max_bet: Fraction | None
    round: SavedRound | None
    live_banker: bool = False
    chip: Fraction | None = None


def _write_amount(amount: Fraction) -> str:
    # Python refuses to write out a very long number, so its size is checked first.
    is_huge = max(amount.numerator, amount.denominator) >= 10**_MAX_AMOUNT_LENGTH
    if is_huge or len(str(amount)) > _MAX_AMOUNT_LENGTH:
        raise SaveError("An amount in this round has too many digits to save. Save a later round.")
    return str(amount)


def _read_amount(text: str, _: object) -> Fraction:
    if len(text) > _MAX_AMOUNT_LENGTH or not text.replace("/", "").isdigit():
        raise ValueError
    return Fraction(text)


_converter = cattrs.preconf.json.make_converter(omit_if_default=True)
_converter.register_unstructure_hook(Fraction, _write_amount)
_converter.register_structure_hook(Fraction, _read_amount)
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


def record_shoe(shoe: Shoe) -> SavedShoe:
    """A shoe as a save holds it."""
    return SavedShoe(shoe.cards, shoe.position, shoe.key, shoe.shuffles, shoe.spent)


def record_round(round: Round) -> SavedRound:
    """A round as a save holds it."""
    setup = round._state.setup
    return SavedRound(
        bets=round.first_bets,
        side_bets=round.side_bets,
        actions=round.actions,
        amounts=tuple(move.amount for move in round.moves),
        void=round.void,
        outline=_outline(round),
        migrated=setup.migrated.surrenders if setup.migrated else None,
        first_turn=setup.first_turn,
        funds=round.funds if setup.terms.funds else (),
    )


def _format_for(table: SavedTable) -> int:
    round = table.round
    has_new_seats = round is not None and (round.funds or None in round.bets)
    return FORMAT_VERSION if table.live_banker or table.chip or has_new_seats else 2


def write(table: SavedTable, game: Variant) -> str:
    """The text of a save, with the game's rules and a checksum."""
    document = {
        "format": _format_for(table),
        "rules": game.identity,
        "table": _converter.unstructure(table),
    }
    text = json.dumps(document | {"checksum": _checksum(document)})
    if _is_too_long(text, game):
        raise SaveError(
            f"This round is too long to save: it takes over {MAX_SAVE_SIZE:,} characters. "
            "Save the table in a later round."
        )
    return text


def read(text: str, game: Variant) -> SavedTable:
    """The table in a save of any format, unless it is damaged or of other rules."""
    if not isinstance(text, str | bytes) or _is_too_long(text, game):
        raise SaveError(
            f"A save is the text from Table.save(), of at most {MAX_SAVE_SIZE:,} characters."
        )
    damaged = SaveError("The save is cut short or damaged. Give the whole text from Table.save().")
    # Errors from the parsers quote the text, which holds the shoe, so they are not chained.
    try:
        document = json.loads(text.removeprefix("\ufeff") if isinstance(text, str) else text)
        if document["format"] not in range(1, FORMAT_VERSION + 1):
            raise SaveError(
                f"The save has format {quote(document['format'])}, but this cardrules reads "
                f"formats 1 to {FORMAT_VERSION}. Upgrade cardrules."
            )
        if document.pop("checksum") != _checksum(document):
            raise damaged
        if difference := rules_difference(document["rules"], game):
            raise _other_rules(difference, saved_options(document["rules"], game))
        if document["format"] == 1:
            _migrate(document["table"])
        table = _converter.structure(document["table"], SavedTable)
    except (
        ValueError,
        LookupError,
        TypeError,
        AttributeError,
        RecursionError,
        cattrs.BaseValidationError,
    ):
        raise damaged from None
    if sorted(map(str, table.shoe.cards)) != sorted(map(str, game.cards)):
        raise SaveError(f"The save was made under other rules: its shoe is not {game.name}'s.")
    if not (0 <= table.shoe.position <= len(game.cards) and 0 <= table.shoe.shuffles < 2**63):
        raise damaged
    if table.chip == 0 or (table.round and not 0 <= table.round.first_turn < 2**63):
        raise damaged
    return table


def _other_rules(difference: str, options: dict[str, str]) -> SaveError:
    settings = ", ".join(f"{name}={text}" for name, text in options.items())
    fix = f"Load the game with {settings}" if options else "Restore it with the rules that saved it"
    return SaveError(f"The save was made under other rules: {difference}. {fix}.", options)


def _is_too_long(text: str | bytes, game: Variant) -> bool:
    """A plugin's own data, such as a large pay table, does not count against the limit."""
    excess = len(text) - MAX_SAVE_SIZE
    return excess > 0 and excess > len(json.dumps(game.identity))


def _migrate(table: dict[str, Any]) -> None:
    """Add to a table of format 1 what format 2 has."""
    if round := table["round"]:
        round["side_bets"] = [{} for _ in round["bets"]]
        round["amounts"] = [None for _ in round["actions"]]
        round["migrated"] = round["actions"].count(Action.SURRENDER)


def restore_shoe(saved: SavedShoe, game: Variant) -> Shoe:
    """The shoe, with its cards scored by the game."""
    cards = tuple(map(game.scoring.card, saved.cards))
    return Shoe(cards, saved.position, saved.key, saved.shuffles, saved.spent)


def restore_terms(saved: SavedTable) -> Terms:
    """The terms that hold for all of a table's rounds."""
    return read_terms(saved.live_banker, saved.chip)


def restore_round(saved: SavedRound, shoe: Shoe, game: Variant, terms: Terms) -> Round:
    """The round, replayed, unless it now comes out otherwise."""
    changed = SaveError(
        "The saved round does not replay, so a rule has changed since it was saved. "
        "Restore it with the rules that saved it."
    )
    migrated = None if saved.migrated is None else Migrated(saved.migrated)
    moves = map(Move, saved.actions, saved.amounts)
    given = game, shoe, saved.bets, saved.side_bets, moves, saved.void, migrated
    try:
        round = resume(*given, terms._replace(funds=saved.funds), saved.first_turn)
    except (IllegalActionError, InputError):
        raise changed from None
    if _outline(round) != saved.outline:
        raise changed
    return round
