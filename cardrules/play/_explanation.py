"""Why a hand or a side bet won or lost, in words."""

from fractions import Fraction

from .._cards import SUIT_SYMBOLS, Card
from .._hands import Hand, usual_total
from .._hooks import Action, Outcome, Tier
from .._plugins.wording import rule_name
from .._referee import Reason
from .._variant import Variant
from ..amounts import money_text, odds_text
from .events import Result, SideResult

_REASONS = {
    Reason.BUST: "bust",
    Reason.SURRENDER: "{surrender}",
    Reason.NATURAL: "{natural}",
    Reason.TRICK: "{trick}",
    Reason.DEALER_BUST: "dealer bust",
    Reason.HIGHER: "higher than the dealer",
    Reason.LOWER: "lower than the dealer",
    Reason.DEALER_TRICK: "dealer's {trick}",
    Reason.DEALER_NATURAL: "dealer's {natural}",
    Reason.HOUSE_RULE: "house rule",
    Reason.VOID: "void round",
}
_NAMED = (Tier.NATURAL, Tier.TRICK)
_TIE_REASONS = {
    Outcome.WIN: "player wins the tie",
    Outcome.PUSH: "tie",
    Outcome.LOSE: "dealer wins the tie",
}


def deciding_rule(
    game: Variant, hand: Hand, tier: Tier, reason: Reason, dealer: Hand | None
) -> str | None:
    """The name of the rule that settled a hand, unless it is one of the game's ordinary rules.

    `dealer` is the hand that it was settled against, if the dealer's played a part.
    """
    referee = game.referee
    if reason in (Reason.VOID, Reason.HOUSE_ACTION):
        return None
    if reason is Reason.BUST and not referee.has_bust_rule:
        return None
    dealer_tier = Tier.POINTS if dealer is None else referee.tier(dealer)
    if reason is Reason.SURRENDER:
        return f"dealer's {game.tier_name(Tier.NATURAL)}" if dealer_tier is Tier.NATURAL else None
    if dealer is None:
        dealer = game.new_dealer
    _, deciders = referee.settle_and_attribute(hand, tier, dealer, dealer_tier)
    for implementation in deciders:
        plugin = game.plugin_of(implementation)
        if plugin is not None and (name := rule_name(plugin, hand, dealer)):
            return name
    return None


def counting_rule(game: Variant, hand: Hand) -> str | None:
    """The name of the rule that gives a hand another total than its cards' values would."""
    if hand.total == usual_total(hand):
        return None
    _, decider = game.hooks.attribute("hand_total", hand=hand)
    plugin = game.plugin_of(decider) if decider else None
    return None if plugin is None else rule_name(plugin, hand, game.new_dealer)


def explain(game: Variant, result: Result, *, even_money: bool = False) -> str:
    """A short phrase, in the game's words, for why a hand came out as it did, and at what odds.

    :param game: The game that the hand was played in.
    :param result: One of a round's `results`.
    :param even_money: Whether to give the odds of an ordinary win at 1:1 too.

    >>> from cardrules import Table, load
    >>> game = load("blackjack")
    >>> explain(game, *Table(game, stack="AS 9H KD 7C").deal(10).results)
    'blackjack pays 3:2'
    """
    if result.reason is Reason.HOUSE_RULE and result.odds is not None and result.tier in _NAMED:
        return _named_hand_wins_by_rule(game, result, result.odds)
    words = _usual_reason(game, result)
    if result.rule:
        stands_alone = result.reason is Reason.HOUSE_RULE or (
            result.outcome is Outcome.WIN and result.reason is not Reason.TIE
        )
        words = result.rule if stands_alone else f"{words}: {result.rule}"
    if result.odds is None:
        return words
    if result.rule or result.reason in (Reason.NATURAL, Reason.TRICK):
        return f"{words} pays {odds_text(result.odds)}"
    if result.odds == 1 and not even_money:
        return words
    return f"{words}, pays {odds_text(result.odds)}"


def _named_hand_wins_by_rule(game: Variant, result: Result, odds: Fraction) -> str:
    """The odds may be those of the natural or the trick, so they are kept apart from the rule."""
    name = game.tier_name(result.tier)
    # Only another natural keeps a natural from winning without the rule.
    wins = f"beats the dealer's {name}" if result.tier is Tier.NATURAL else "wins"
    return f"{name} {wins} ({result.rule or 'house rule'}) and pays {odds_text(odds)}"


def card_face(card: Card, *, ascii_only: bool = False) -> str:
    """A card as its corner shows it, such as 10♥."""
    if card.suit is None:
        return card.rank
    return card.rank.replace("T", "10") + (card.suit if ascii_only else SUIT_SYMBOLS[card.suit])


def with_article(name: str) -> str:
    """A name with "a" or "an" before it."""
    return f"an {name}" if name.lower().startswith(tuple("aeiou")) else f"a {name}"


def _usual_reason(game: Variant, result: Result) -> str:
    if result.reason is Reason.TIE and result.tier in _NAMED:
        name = with_article(game.tier_name(result.tier))
        return f"both have {name}, {_TIE_REASONS[result.outcome]}"
    if result.reason is Reason.HOUSE_ACTION:
        actions = game.referee.house_actions
        return next(name for name in result.hand.taken if actions[name].settles)
    if result.reason is Reason.TIE:
        return _TIE_REASONS[result.outcome]
    return _REASONS[result.reason].format(
        natural=game.tier_name(Tier.NATURAL),
        trick=game.tier_name(Tier.TRICK),
        surrender=game.action_name(Action.SURRENDER, result.hand),
    )


def explain_side_bet(result: SideResult) -> str:
    """How a side bet came out, in words that follow its name."""
    if result.outcome is Outcome.LOSE:
        return f"loses {money_text(result.stake)}"
    if result.outcome is Outcome.PUSH and result.odds is None:
        return "is returned: void round"
    if result.line is None:  # Its cards are hidden.
        return "is returned" if result.odds == 0 else f"wins {money_text(result.net)}"
    if not result.odds:
        return f"is returned: {result.line}"
    return f"wins {money_text(result.net)}: {result.line} pays {odds_text(result.odds)}"
