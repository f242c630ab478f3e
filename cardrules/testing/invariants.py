"""What must hold of every finished round. An invariant is a function that raises if it does not."""

import contextlib
import functools
from collections import Counter
from collections.abc import Callable, Iterator
from fractions import Fraction
from typing import Any

import attrs

from ..cards import format_cards
from ..errors import IllegalActionError, PluginError
from ..hands import BEST_TOTAL, Hand
from ..hooks import Action, Outcome, Tier
from ..play import save
from ..play.engine import Phase
from ..play.events import Dealt, InsuranceSettled, Peeked, Shuffled
from ..play.round import Round
from ..play.table import Table
from ..play.view import View
from ..referee import Reason
from ..shoe import Shoe
from ..variant import Variant
from .exhaustive.reachable import possible_upcards
from .script import MAX_HANDS, history

Invariant = Callable[[Round], object]


class Violation(AssertionError):
    """A problem, with the hooks that may be behind it and the arguments that they were given.

    Where the answers to several `cases` clash, the plugin that was added last is to blame.
    """

    def __init__(self, problem: str, *hooks: str, **arguments: object) -> None:
        super().__init__(problem)
        self.hooks, self.cases = hooks, [arguments]


def _require(holds: object, problem: str) -> None:
    if not holds:
        raise Violation(problem)


def cards_conserved(round: Round) -> None:
    """The cards on the table are exactly those that left the shoe."""
    before, after = round.first_shoe, round.shoe
    table = [card for hands in (*round.hands, [round.dealer]) for h in hands for card in h.cards]
    gone = after.cards[: after.position]
    if after.shuffles == before.shuffles:
        _require(after.cards == before.cards, "The shoe changed with no shuffle.")
        gone = gone[before.position :]
    else:
        _require(Counter(after.cards) == Counter(before.cards), "A shuffle changed the cards.")
    _require(
        Counter(table) == Counter(gone),
        f"The table holds {format_cards(table)}, but the shoe gave {format_cards(gone)}.",
    )


def money_adds_up(round: Round) -> None:
    """The stakes are what was paid in, and the net is the sum of results that fit their outcome."""
    results, events = round.results, round.events
    side_bets = [event for event in events if isinstance(event, InsuranceSettled)]
    parts = sum(r.net for r in results) + sum(side_bet.net for side_bet in side_bets)
    _require(isinstance(round.net, Fraction), f"The net, {round.net!r}, is not exact.")
    _require(round.net == parts, f"The net is {round.net}, but its parts make {parts}.")
    hands = [(seat, hand) for seat, held in enumerate(round.hands) for hand in held]
    _require([(r.seat, r.hand) for r in results] == hands, "Each hand must have one result.")
    if round.void:
        _require(not side_bets and not any(r.net for r in results), "A void round moved money.")
        return

    paid = sum(round.bets) + sum(map(Round.cost, history(round), round.actions))
    settled = sum(r.stake for r in results) + sum(side_bet.stake for side_bet in side_bets)
    _require(
        paid == settled == round.view().staked,
        f"The players paid in {paid}, but {settled} is settled and {round.view().staked} shown.",
    )
    for result in results:
        hand, net = result.hand, result.net
        fits = {Outcome.WIN: net >= 0, Outcome.PUSH: net == 0, Outcome.LOSE: net <= 0}
        _require(fits[result.outcome], f"{hand} is a {result.outcome} that nets {net}.")
        if result.reason is Reason.SURRENDER and -net > result.stake:
            problem = f"Surrendering {hand} costs {-net}, more than its stake of {result.stake}."
            raise Violation(problem, "surrender_loss", hand=hand)


def round_ends(round: Round) -> None:
    """Splitting has a limit, and a whole shoe is enough for one seat that draws nothing."""
    *decisions, _ = history(round)
    for step, action in zip(decisions, round.actions, strict=False):
        if action is Action.SPLIT and len(step.hands[step.seat or 0]) >= MAX_HANDS:
            raise Violation(
                f"A seat with {MAX_HANDS} hands may still split. Set a limit in forbids.",
                "forbids",
                "allows",
                action=action,
                hand=step.hand,
                upcards=step.upcards,
                hand_count=MAX_HANDS,
            )
    given_up = len(decisions) > len(round.actions)
    modest = len(round.bets) == 1 and set(round.actions) <= {Action.STAND, Action.DECLINE}
    if round.void and not given_up and modest and len(round.shoe.cards) == len(round.game.cards):
        raise Violation(f"The shoe's {len(round.game.cards)} cards do not last a round.", "deck")


def dealer_stops(round: Round) -> None:
    """The dealer does not draw to a hard 21."""
    before = Hand(round.dealer.cards[:-1], is_dealer=True)
    if before.total == BEST_TOTAL and not before.soft:
        problem = f"The dealer draws to {before}, and so can only bust."
        raise Violation(problem, "dealer_hits", dealer=before)


def live_hand_acts(round: Round) -> None:
    """Until the round is over, some hand that is not bust has a way to go on."""
    for step in history(round):
        if step.phase is not Phase.OVER:
            ways = {Action.HIT, Action.STAND} if step.phase is Phase.PLAY else {Action.DECLINE}
            _require(ways & set(step.legal_actions), f"A hand has no way to go on in {step}.")
            _require(step.hand and not step.hand.bust, f"A bust hand is asked to act in {step}.")


def hard_5_hits(round: Round) -> None:
    """An opening hard 5 may hit, against some up-cards at least."""
    game, first = round.game, history(round)[0]
    for hand in (hands[0] for hands in first.hands if hands[0].values == (2, 3)):
        if first.void or any(
            Action.HIT in game.referee.decision(hand, upcards, 1)
            for upcards in possible_upcards(game)
        ):
            continue
        problem = f"A hard 5, {format_cards(hand.cards)}, cannot hit."
        tier = game.referee.tier(hand)
        if not game.referee.is_live(hand, tier):
            hook = {Tier.NATURAL: "is_natural", Tier.TRICK: "is_card_trick"}.get(tier, "ends_hand")
            raise Violation(f"{problem} It is over as soon as it is dealt.", hook, hand=hand)
        case: dict[str, Any] = {"action": Action.HIT, "hand": hand}
        case |= {"upcards": round.upcards, "hand_count": 1}
        if game.hooks.allows(**case):
            raise Violation(f"{problem} True from forbids is a veto.", "forbids", **case)
        advice = "False from allows withdraws an action: answer None for no opinion."
        raise Violation(f"{problem} {advice}", "allows", **case)


def legal_actions_accepted(round: Round) -> None:
    """An action is accepted exactly when it is legal, and its word means no other action."""
    game = round.game
    for step in history(round):
        for action in Action:
            accepted = True
            try:
                # A hook that fails down another branch is that round's fault, not this one's.
                with contextlib.suppress(PluginError):
                    step.after(action)
            except IllegalActionError:
                accepted = False
            legal = action in step.legal_actions
            _require(accepted == legal, f"{action} is {'refused' if legal else 'taken'} in {step}.")
        for action in step.legal_actions:
            for word in {action.value, game.action_name(action, step.hand)}:
                meant = game.parse_action(word, step.hand)
                if meant is not action:
                    problem = f"{action} is legal, but its word, {word!r}, is taken as {meant}."
                    clash = Violation(problem, "action_name", action=meant, hand=step.hand)
                    clash.cases += [{"action": action, "hand": step.hand}] * (word != action.value)
                    raise clash


def bust_loses(round: Round) -> None:
    """A bust hand loses its stake, whatever the dealer does."""
    for result in round.results:
        if result.hand.bust and not round.void:
            lost = result.outcome is Outcome.LOSE and result.net == -result.stake
            _require(lost, f"{result.hand} is bust, but is a {result.outcome} of {result.net}.")


def winner_paid(round: Round) -> None:
    """A winning hand is paid more than nothing."""
    for result in round.results:
        if result.outcome is Outcome.WIN and result.net <= 0:
            cards = round.dealer.cards[: 2 if result.tier is Tier.NATURAL else None]
            dealer = Hand(cards, is_dealer=True)
            raise Violation(
                f"{result.hand} beats the dealer's {dealer}, but is paid {result.net}.",
                "payout",
                hand=result.hand,
                tier=result.tier,
                dealer=dealer,
            )


def hidden_stays_hidden(round: Round) -> None:
    """Other hidden and undealt cards change nothing that players see or may do, the peek aside."""
    decisions = [
        step for step in history(round) if not step.over and Shuffled(False) not in step.events
    ]
    for step in dict.fromkeys(decisions[:1] + decisions[-1:]):
        for shoe in _other_shoes(step):
            try:
                twin = Round.deal(step.game, shoe, *step.bets)
                for action in step.actions:
                    twin = twin if twin.over else twin.after(action)
            except PluginError:
                continue
            if Peeked(natural=True) not in twin.events:
                _require(
                    _seen(twin) == _seen(step),
                    f"With the dealer holding {twin.dealer} for {step.dealer}, and other cards to "
                    f"come, the players see {twin} in place of {step}.",
                )


def _other_shoes(step: Round) -> Iterator[Shoe]:
    shoe, deals = step.shoe, [event for event in step.events if isinstance(event, Dealt)]
    start = shoe.position - len(deals)
    unseen = [start + place for place, deal in enumerate(deals) if deal.card is None]
    unseen += range(shoe.position, len(shoe.cards))
    for shift in (2, len(unseen) // 2):
        cards = list(shoe.cards)
        for place, source in zip(unseen, unseen[shift:] + unseen[:shift], strict=True):
            cards[place] = shoe.cards[source]
        yield attrs.evolve(shoe, cards=tuple(cards), position=start)


def _seen(round: Round) -> tuple[View, str]:
    view = round.view()
    events = tuple(event for event in view.events if not isinstance(event, Shuffled))
    return attrs.evolve(view, events=events), repr(round)


def seed_replays(round: Round) -> None:
    """The same shoe and actions give the same round, whether or not answers are remembered."""
    twin = Round.deal(_remembering(round.game), round.first_shoe, *round.bets)
    for step, action in zip(history(round), round.actions, strict=False):
        _require(twin.legal_actions == step.legal_actions, f"{step} replays as {twin}.")
        twin = twin.after(action)
    _require_same(round, twin, "replays")


@functools.lru_cache(maxsize=1)
def _remembering(game: Variant) -> Variant:
    return game.named(game.name)


def save_resumes(round: Round) -> None:
    """A table saved inside the round plays on as if it had not been."""
    if len(round.shoe.cards) != len(round.game.cards):
        return  # No table holds a shoe that was cut short.
    step = history(round)[len(round.actions) // 2]
    saved = save.SavedTable(step.first_shoe, None, None, save.record(step))
    table = Table.restore(save.write(saved, round.game), round.game)
    for action in round.actions[len(step.actions) :]:
        table.act(action)
    assert table.round
    _require_same(round, table.round, "resumes")


def _require_same(round: Round, twin: Round, how: str) -> None:
    if round.void and not twin.over:
        twin = twin.voided()
    _require((twin.view(), twin.shoe) == (round.view(), round.shoe), f"{round} {how} as {twin}.")


BUILT_IN: tuple[Invariant, ...] = (
    cards_conserved,
    money_adds_up,
    round_ends,
    dealer_stops,
    live_hand_acts,
    hard_5_hits,
    legal_actions_accepted,
    bust_loses,
    winner_paid,
    hidden_stays_hidden,
    seed_replays,
    save_resumes,
)

REPLAYING = (legal_actions_accepted, hidden_stays_hidden, seed_replays, save_resumes)
"""Those that play the round again, and so cost several times what the rest do."""
