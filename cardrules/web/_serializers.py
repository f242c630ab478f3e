"""A round as the page shows it. It is made from a `View` alone, so it holds no hidden card.

The page knows no rule, so every total, amount and reason that it prints is worked out here.
"""

import contextlib
from fractions import Fraction
from typing import Any

from .. import Action, Hand, Outcome, PluginError, Tier, Variant, View
from .._house_actions import Choice
from .._scoring import USUAL_SCORING
from ..amounts import odds_text
from ..play._engine import Phase
from ..play._explanation import counting_rule, explain
from ..play.events import Acted, InsuranceSettled, Peeked, Result, SideBetSettled
from ._chips import affordable, affordable_amounts, chips_text, least_cost
from ._why_not import Refusal, with_past

Json = dict[str, Any]

_ALWAYS_SHOWN = (Action.HIT, Action.STAND, Action.DOUBLE, Action.SPLIT)


def round_json(game: Variant, view: View) -> Json:
    """The view of a round with one seat, and what the page needs besides."""
    (seat,) = view.seats
    data = view.to_json()
    data["dealer"] |= {
        "totals": _running_totals(view.dealer, []),
        "tier_name": None if view.face_down else _tier_name(game, view.dealer),
        "counting": _counting(game, view.dealer),
    }
    for index, hand in enumerate(seat.hands):
        data["seats"][0]["hands"][index] |= {
            "totals": _running_totals(hand, _draws(game, view, index)),
            "tier_name": _tier_name(game, hand),
            "counting": _counting(game, hand),
            "staked": str(seat.bet * hand.stake),
            "free": str(seat.bet * (hand.bet - hand.stake)),
        }
    if not view.void:
        for index, result in enumerate(view.results):
            data["results"][index]["why"] = _why(game, result)

    side_bets = _side_bets(game, view)
    settled = [bet for bet in side_bets if bet["net"] is not None]
    settled_stakes = sum(Fraction(bet["stake"]) for bet in settled)
    settled_net = sum(Fraction(bet["net"]) for bet in settled)
    return data | {
        "side_bets": side_bets,
        "settles": _settlements(game, view),
        "switched_totals": _switched_totals(view),
        "in_play": str(view.staked - settled_stakes),
        "to_collect": str(settled_stakes + settled_net),
        "surrender_loss_to_natural": _surrender_loss_to_natural(game, view),
    }


def _why(game: Variant, result: Result) -> str:
    why = explain(game, result, even_money=True)
    if result.outcome is Outcome.LOSE and not result.stake and not result.net:
        return f"{why}, but the bet was free"
    return why


def _tier_name(game: Variant, hand: Hand) -> str | None:
    """The game's word for a hand that is a natural or a trick."""
    deal = game.referee.deal
    if hand.size < (deal.dealer_cards if hand.is_dealer else deal.seat_cards):
        return None
    # A faulty rule is reported when play reaches it.
    with contextlib.suppress(PluginError):
        tier = game.referee.tier(hand)
        if tier in (Tier.NATURAL, Tier.TRICK):
            return game.tier_name(tier)
    return None


def _counting(game: Variant, hand: Hand) -> list[str]:
    """Whatever makes a hand's total, or its bust, other than the usual scoring would."""
    notes = [
        f"{'10' if card.rank == 'T' else card.rank} counts {card.value}"
        for card in hand
        if card.value != USUAL_SCORING.card(card).value
    ]
    with contextlib.suppress(PluginError):
        if rule := counting_rule(game, hand):
            notes.append(rule)
    if hand.bust and hand.total <= USUAL_SCORING.target:
        notes.append(f"over {hand.target}")
    return list(dict.fromkeys(notes))


def _settlements(game: Variant, view: View) -> dict[str, str]:
    """The net of each legal house action that would settle the hand."""
    nets = {}
    for name, action in game.referee.house_actions.items():
        if action.settles and view.hand is not None and name in view.legal_actions:
            # A faulty rule is reported when play reaches it.
            with contextlib.suppress(PluginError):
                verdict = game.referee.settlement(name, view.hand, view.upcards, view.hand_count)
                nets[name] = str(verdict.net * view.seats[0].bet)
    return nets


def _switched_totals(view: View) -> list[str]:
    """The totals that a switch would make, while one is on offer."""
    if Action.SWITCH in view.legal_actions:
        first, second = view.seats[0].hands
        with contextlib.suppress(PluginError):
            return [
                _total_text(first.switched_with(second)),
                _total_text(second.switched_with(first)),
            ]
    return []


def _draws(game: Variant, view: View, hand_index: int) -> list[Choice]:
    """The action that drew each card that a hand has drawn."""
    effects = game.referee.effects
    draws: list[Choice] = []
    for event in view.events:
        if isinstance(event, Acted) and event.hand_index == hand_index:
            if event.action in (Action.HIT, Action.DOUBLE):
                draws.append(event.action)
            elif event.action in effects:
                draws += [event.action] * effects[event.action].draws
    return draws


def _running_totals(hand: Hand, draws: list[Choice]) -> list[str]:
    """The hand's total after each of its cards. A game's scoring may depend on its doubles."""
    totals = []
    for size in range(1, hand.size):
        later_doubles = draws[size - hand.size :].count(Action.DOUBLE)
        try:
            raises = hand.raises[: hand.doubled - later_doubles]
            earlier = with_past(hand.with_cards(hand.cards[:size]), raises=raises)
        except PluginError:  # The total is only seen in passing, and no result rests on it.
            totals.append("")
        else:
            totals.append(_total_text(earlier))
    if hand.size:
        totals.append(_total_text(hand))
    return totals


def _total_text(hand: Hand) -> str:
    """Nobody calls a lone ace soft."""
    return str(hand.total) if hand.size == 1 else hand.total_text


def _side_bets(game: Variant, view: View) -> list[Json]:
    """Each side bet and any insurance. `event` is the index of the event that settled it."""
    if view.void:
        return []
    (seat,) = view.seats
    side_bets = {name: _unsettled(name, stake) for name, stake in seat.side_bets.items()}
    insurance = _unsettled("insurance", seat.insurance)
    for index, event in enumerate(view.events):
        if isinstance(event, SideBetSettled):
            result = event.result
            side_bets[result.name] |= {"event": index, "net": str(result.net)}
            if result.odds is not None:
                side_bets[result.name]["why"] = _paid(str(result.line), result.odds)
        elif isinstance(event, InsuranceSettled):
            insurance |= {"event": index, "net": str(event.net)}
            if event.net >= 0:
                line = f"dealer's {game.tier_name(Tier.NATURAL)}"
                insurance["why"] = _paid(line, event.net / event.stake)
    return [*side_bets.values(), insurance] if seat.insurance else [*side_bets.values()]


def _unsettled(name: str, stake: Fraction) -> Json:
    return {"name": name, "stake": str(stake), "event": None, "net": None, "why": None}


def _paid(line: str, odds: Fraction) -> str:
    return f"{line} pays {odds_text(odds)}" if odds else f"{line} returns the stake"


def _surrender_loss_to_natural(game: Variant, view: View) -> str | None:
    """What a surrender would lose to a natural that the dealer may yet turn out to have."""
    is_late_surrender = Action.SURRENDER in view.legal_actions and view.phase is Phase.PLAY
    has_peeked = any(isinstance(event, Peeked) for event in view.events)
    is_ruled_out = has_peeked and game.referee.has_hole_card
    if view.hand is None or is_ruled_out or not is_late_surrender:
        return None
    # A faulty rule is reported when play reaches it.
    with contextlib.suppress(PluginError):
        tiers = {game.referee.tier(view.dealer.with_card(card)) for card in set(game.cards)}
        if not view.upcards or Tier.NATURAL in tiers:
            verdict = game.referee.surrender(view.hand, early=False, dealer_natural=True)
            return str(-verdict.net * view.seats[0].bet)
    return None


def pay_tables(game: Variant) -> list[Json]:
    """The side bets that a game offers."""
    tables = []
    for name, side_bet in game.side_bets.items():
        pays = [
            {"line": line, "odds": odds_text(odds) if odds else "push"}
            for line, odds in side_bet.pays.items()
        ]
        tables.append({"name": name, "pays": pays})
    return tables


def action_words(game: Variant, view: View | None) -> dict[str, str]:
    """The game's word for each action."""
    words = {str(action): str(action) for action in game.referee.actions}
    for action in game.referee.actions:
        if view and action in view.legal_actions:
            words[action] = game.action_name(action, view.hand)
        else:
            # The engine never asks for these, so a rule need not expect the question.
            with contextlib.suppress(PluginError):
                words[action] = game.action_name(action)
    return words


def why_not(game: Variant, view: View, actions: list[str], balance: Fraction) -> dict[str, str]:
    """A sentence for each action whose button is shown, but cannot be pressed."""
    reasons: dict[str, str] = {}
    hand = view.hand
    if hand is None:
        return reasons
    if view.phase is Phase.PLAY:
        for action in _ALWAYS_SHOWN:
            if action in actions and action not in view.legal_actions:
                refusal = Refusal(game, action, hand, view.upcards, view.hand_count)
                with contextlib.suppress(PluginError):
                    reasons[action] = refusal.reason()
    within_means = [*affordable(view, balance), *affordable_amounts(view, balance)]
    for legal in view.legal_actions:
        if legal not in within_means:
            needed = chips_text(least_cost(view, legal))
            word = game.action_name(legal, hand)
            reasons[legal] = f"You need {needed} chips to {word}, and have {chips_text(balance)}."
    return reasons


def plugin_location(error: PluginError) -> str:
    """Where a plugin failed. Its own message is for the terminal: it may name a hidden card."""
    return ".".join(filter(None, (error.plugin, error.hook))) or "a plugin"
