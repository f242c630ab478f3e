"""What must hold of every finished round. An invariant is a function that raises if it does not.

Each one's docstring is what the docs and `INVARIANTS` say of it.
"""

import contextlib
import functools
import itertools
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction

import attrs

from .._cards import Card, format_cards
from .._hands import Hand
from .._hooks import Action, Outcome, Tier
from .._house_actions import MAX_HOUSE_ACTIONS, Choice, HouseAction
from .._referee import Reason, Referee
from .._scoring import USUAL_TARGET
from .._variant import Variant, working_copy
from ..errors import IllegalActionError, InputError, PluginError
from ..play._bets import MAX_SEATS
from ..play._engine import Phase
from ..play._money import is_whole, round_down
from ..play._round import Round
from ..play._table import Table
from ..play._view import View, Viewer
from ..play.events import (
    Dealt,
    Discarded,
    InsuranceSettled,
    Peeked,
    Result,
    Revealed,
    Shuffled,
    SideBetSettled,
    SideResult,
)
from ._script import UNBOUNDED_REPEATS, UNBOUNDED_SPLITS, has_real_players, history, replay
from ._search.reachable import distinct_cards, possible_upcards
from ._twins import deals_of, shoes_with_others_at, twins_for

Invariant = Callable[[Round], object]

_DURING_THE_DEAL = (Phase.RAISE, Phase.SWITCH)
"""The phases that may come before the last card."""


class Violation(AssertionError):
    """A problem, with the hooks that may be behind it and the arguments that they were given.

    Where the answers to several `cases` clash, the plugin that was added last is to blame. With
    a `house_action`, it is the plugin that offers it.
    """

    def __init__(
        self,
        problem: str,
        hooks: tuple[str, ...] = (),
        *cases: Mapping[str, object],
        house_action: str | None = None,
    ) -> None:
        super().__init__(problem)
        self.hooks = hooks
        self.cases = cases
        self.house_action = house_action


def _require(holds: object, problem: str) -> None:
    if not holds:
        raise Violation(problem)


def cards_conserved(round: Round) -> None:
    """The cards on the table, with any discards, are exactly those that left the shoe."""
    before = round.first_shoe
    after = round.shoe
    hands = [*itertools.chain.from_iterable(round.hands), round.dealer]
    discards = [event for event in round.events if isinstance(event, Discarded)]
    table = [card for hand in hands for card in hand.cards]
    table += [card for event in discards for card in event.cards]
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
    view = round.view()
    insurance = [event for event in view.events if isinstance(event, InsuranceSettled)]
    settled: list[Result | SideResult | InsuranceSettled]
    settled = [*view.results, *view.side_results, *insurance]
    parts = sum(each.net for each in settled)
    _require(isinstance(round.net, Fraction), f"The net, {round.net!r}, is not exact.")
    _require(round.net == parts, f"The net is {round.net}, but its parts make {parts}.")
    hands = [(seat, hand) for seat, held in enumerate(round.hands) for hand in held]
    _require([(r.seat, r.hand) for r in view.results] == hands, "Each hand must have one result.")
    side_stakes = [
        (seat, name, stake)
        for seat, stakes in enumerate(round.side_bets)
        for name, stake in stakes.items()
    ]
    _require(
        sorted((r.seat, r.name, r.stake) for r in view.side_results) == sorted(side_stakes),
        "Each side bet must have one result, for its stake.",
    )
    _require_each_seats_money(round, view, settled)
    if round.void:
        nets = [each.net for each in settled]
        _require(not insurance and not any(nets), "A void round moved money.")
        return

    paid = sum(filter(None, round.first_bets)) * round.game.referee.deal.hands
    paid += sum(stake for _, _, stake in side_stakes)
    paid += sum(step.cost(*move) for step, move in zip(history(round), round.moves, strict=False))
    staked = sum(each.stake for each in settled)
    _require(
        paid == staked == view.staked,
        f"The players paid in {paid}, but {staked} is settled and {view.staked} shown.",
    )
    _require_fitting_results(view)
    _require_side_bets_paid(round)


def _require_each_seats_money(
    round: Round, view: View, settled: Sequence[Result | SideResult | InsuranceSettled]
) -> None:
    """Each seat's net is the sum of its own results, in whole chips, and within its funds."""
    for each in settled if round.chip else ():
        is_in_chips = is_whole(each.stake, round.chip) and is_whole(each.net, round.chip)
        _require(is_in_chips, f"{each} is not in whole chips of {round.chip}.")
    for seat, (net, funds) in enumerate(zip(view.seat_nets or (), round.funds, strict=True)):
        parts = sum(each.net for each in settled if each.seat == seat)
        _require(net == parts, f"Seat {seat} nets {net}, but its results make {parts}.")
        if funds is not None:
            staked = view.seats[seat].staked
            problem = f"Seat {seat} stakes {staked} and nets {net}, but had only {funds}."
            _require(max(staked, -net) <= funds, problem)


def _require_fitting_results(view: View) -> None:
    for result in view.results:
        hand = result.hand
        net = result.net
        fits = {Outcome.WIN: net >= 0, Outcome.PUSH: net == 0, Outcome.LOSE: net <= 0}
        _require(fits[result.outcome], f"{hand} is a {result.outcome} that nets {net}.")
        if result.reason is Reason.SURRENDER and -net > result.stake:
            problem = f"Surrendering {hand} costs {-net}, more than its stake of {result.stake}."
            cases = (
                {"hand": hand, "early": early, "dealer_natural": natural}
                for early, natural in ((False, False), (False, True), (True, False))
            )
            raise Violation(problem, ("surrender_loss",), *cases)


def _require_side_bets_paid(round: Round) -> None:
    """Each side bet's line is worked out afresh from the cards, and paid by its table."""
    if not round.side_results:
        return
    game = round.game
    first_two = round.dealer.cards[:2]
    is_natural = len(first_two) >= game.referee.deal.dealer_cards and (
        game.referee.tier(game.hand(first_two, is_dealer=True)) is Tier.NATURAL
    )
    deals = [event for event in round.events if isinstance(event, Dealt) and not event.hand_index]
    for result in round.side_results:
        dealt = [deal.card for deal in deals if deal.seat == result.seat and deal.card]
        bet = game.side_bets[result.name]
        line = bet.line(
            hand=game.hand(dealt[: game.referee.deal.seat_cards]),
            upcards=round.upcards,
            dealer_natural=is_natural,
            dealer=round.dealer,
        )
        net = -result.stake if line is None else result.stake * bet.pays[line]
        net = Fraction(round_down(net, round.chip))
        _require(
            (result.line, result.net) == (line, net),
            f"The side bet {bet.name} nets {result.net} on the line {result.line!r}, "
            f"but its cards make the line {line!r}, which nets {net}.",
        )


def round_ends(round: Round) -> None:
    """Splits, redraws and house actions have a limit, and a shoe lasts one seat that stands."""
    *decisions, _ = history(round)
    for step, action in zip(decisions, round.actions, strict=False):
        if action is Action.SPLIT:
            _require_a_last_split(step)
        elif action in round.game.referee.effects:
            _require_a_last_repeat(step, action)

    game = round.game
    ran_out = round.void and len(decisions) == len(round.actions)
    stood = len(round.bets) == 1 and set(round.actions) <= {Action.STAND, Action.DECLINE}
    if ran_out and stood and len(round.shoe.cards) == len(game.cards):
        dealer = round.dealer
        if dealer.hard_total > dealer.target >= dealer.total:
            problem = f"The dealer draws the whole shoe, which counts only {dealer.total}."
            raise Violation(problem, ("hand_total",), {"hand": dealer})
        raise Violation(f"The shoe's {len(game.cards)} cards do not last a round.", ("deck",), {})


def _choice(step: Round, action: Action, hand: Hand | None) -> dict[str, object]:
    """The arguments with which the hooks are asked whether a hand at this seat has an action."""
    return {"action": action, "hand": hand, "upcards": step.upcards, "hand_count": step.hand_count}


def _require_a_last_split(step: Round) -> None:
    if step.hand_count >= UNBOUNDED_SPLITS:
        problem = f"A seat with {UNBOUNDED_SPLITS} hands may still split. Set a limit in forbids."
        raise Violation(problem, ("forbids", "allows"), _choice(step, Action.SPLIT, step.hand))


def times_taken(hand: Hand, action: Choice) -> int:
    return hand.redrawn if action is Action.REDRAW else hand.took(action)


def _require_a_last_repeat(step: Round, action: Choice) -> None:
    """A shoe may hold too few cards to deal so many repeats, so the referee is asked instead."""
    hand = step.hand
    if hand is None or not times_taken(hand, action):
        return
    effects = step.game.referee.effects
    # Two actions may take turns, so any other is taken where this one cannot be.
    in_turn = [effects[action], *effects.values()]
    again = hand
    for _ in range(UNBOUNDED_REPEATS * (MAX_HOUSE_ACTIONS + 1)):
        ways_back = (_back_to_its_cards(step, again, each) for each in in_turn)
        following = next(filter(None, ways_back), None)
        if following is None:
            return
        again = following
        if times_taken(again, action) <= UNBOUNDED_REPEATS:
            continue
        if action is Action.REDRAW:
            problem = (
                f"{hand} may redraw again, even after {UNBOUNDED_REPEATS} redraws. "
                "Set a limit on hand.redrawn."
            )
            raise Violation(problem, ("may_redraw",), {"hand": again, "upcards": step.upcards})
        problem = (
            f"The house action {action} can be repeated without end: {hand} may take it again, "
            f"even after {UNBOUNDED_REPEATS} times. Limit it in its `when`, with hand.took()."
        )
        raise Violation(problem, house_action=action)


def _back_to_its_cards(step: Round, hand: Hand, action: HouseAction) -> Hand | None:
    """The hand after it takes an action, and draws or hits just what it discarded, if it may."""

    def may(choice: Choice, held: Hand) -> bool:
        return choice in step.game.referee.decision(held, step.upcards, step.hand_count)

    if action.ends or action.settles or not may(action.name, hand):
        return None
    held = action._before_drawing(hand)
    discards = hand.cards[held.size :]
    if action.draws > len(discards):
        return None  # It grows each time, and so must bust.
    for count, card in enumerate(discards):
        if count >= action.draws and not may(Action.HIT, held):
            return None
        held = held.with_card(card)
    return held


def dealer_stops(round: Round) -> None:
    """The dealer does not draw to a hard total that equals the target."""
    game = round.game
    if round.dealer.size <= game.referee.deal.dealer_cards:
        return
    before = game.hand(round.dealer.cards[:-1], is_dealer=True)
    if before.total != before.target or before.soft:
        return
    if round.live_banker and Action.STAND in game.referee.banker_actions(before):
        return  # It was the banker's own choice.
    # Under a `hand_total`, a card may lower even a hard total.
    if all(before.with_card(card).bust for card in distinct_cards(game)):
        problem = f"The dealer draws to {before}, and so can only bust."
        if before.target < USUAL_TARGET:
            problem += (
                f" The target is {before.target}, but a lower target does not lower the total that "
                "the dealer stands on. Add a dealer_hits that stands sooner."
            )
        stand = Action.STAND
        if round.live_banker and game.hooks.dealer_may(action=stand, dealer=before) is False:
            raise Violation(problem, ("dealer_may",), {"action": stand, "dealer": before})
        raise Violation(problem, ("dealer_hits",), {"dealer": before})


def live_hand_acts(round: Round) -> None:
    """Until the round is over, some hand that is not bust has a way to go on."""
    for step in history(round):
        if step.phase is Phase.OVER:
            continue
        is_a_hands_turn = step.phase in (Phase.PLAY, Phase.BANKER)
        ways = {Action.HIT, Action.STAND} if is_a_hands_turn else {Action.DECLINE}
        if step.hand is None or ways.isdisjoint(step.legal_actions):
            raise Violation(f"A hand has no way to go on in {step}.")
        # Two high cards may be bust, and are still asked about insurance.
        if is_a_hands_turn and step.hand.bust:
            raise Violation(f"A bust hand is asked to act in {step}.")


def hard_5_hits(round: Round) -> None:
    """An opening hard 5 may hit, against some up-cards at least."""
    dealt = next(step for step in history(round) if step.phase not in _DURING_THE_DEAL)
    if dealt.void:
        return
    game = round.game
    referee = game.referee
    for hand in itertools.chain.from_iterable(dealt.hands):
        if hand.total != 5 or hand.soft or hand.switched:
            continue
        if any(Action.HIT in referee.decision(hand, up, 1) for up in possible_upcards(game)):
            continue
        problem = f"A hard 5, {format_cards(hand.cards)}, cannot hit."
        tier = referee.tier(hand)
        if not referee.is_live(hand, tier):
            hook = {Tier.NATURAL: "is_natural", Tier.TRICK: "is_card_trick"}.get(tier, "ends_hand")
            problem += " It is over as soon as it is dealt."
            raise Violation(problem, (hook,), {"hand": hand})
        case = _choice(dealt, Action.HIT, hand)
        if game.hooks.allows(action=Action.HIT, hand=hand, upcards=dealt.upcards, hand_count=1):
            raise Violation(f"{problem} True from forbids is a veto.", ("forbids",), case)
        problem += " False from allows withdraws an action: answer None for no opinion."
        raise Violation(problem, ("allows",), case)


def legal_actions_accepted(round: Round) -> None:
    """An action or amount is accepted exactly when it is legal, and a word means one action."""
    for step in history(round):
        _require_no_house_actions_word(step)
        for action in round.game.referee.actions:
            is_legal = action in step.legal_actions
            if _accepts(step, action) != is_legal:
                raise Violation(f"{action} is {'refused' if is_legal else 'taken'} in {step}.")
        for action, (least, most) in step.amounts.items():
            for amount in dict.fromkeys([(least + most) / 2, least - 1, most + 1]):
                is_legal = least <= amount <= most and is_whole(amount, step.chip)
                if _accepts(step, action, amount) != is_legal:
                    verdict = "refused" if is_legal else "taken"
                    raise Violation(f"{action} for {amount} is {verdict} in {step}.")
        for action in step.legal_actions:
            _require_a_word_of_its_own(step, action)


def _accepts(step: Round, action: Choice, amount: Fraction | None = None) -> bool:
    try:
        # A hook that fails down another branch is that round's fault, not this one's.
        with contextlib.suppress(PluginError):
            step.after(action, amount=amount)
    except (IllegalActionError, InputError):
        return False
    return True


def _require_no_house_actions_word(step: Round) -> None:
    game = step.game
    house_actions = game.referee.house_actions
    if not house_actions or step.phase is not Phase.PLAY:
        return
    for action in game.referee.actions:
        word = game.action_name(action, step.hand).lower()
        if isinstance(action, Action) and word in house_actions:
            raise Violation(
                f"The word for {action} on {step.hand} is {word!r}, which is a house action's "
                "name. Rename one.",
                ("action_name",),
                {"action": action, "hand": step.hand},
            )


def _require_a_word_of_its_own(step: Round, action: Choice) -> None:
    game = step.game
    for word in dict.fromkeys([str(action), game.action_name(action, step.hand)]):
        meant = game.parse_action(word, step.hand, step.legal_actions)
        if meant != action:
            renamed = [meant] if word == action else [meant, action]
            raise Violation(
                f"{action} is legal, but its word, {word!r}, is taken as {meant}.",
                ("action_name",),
                *(
                    {"action": each, "hand": step.hand}
                    for each in renamed
                    if isinstance(each, Action)
                ),
            )


def bust_loses(round: Round) -> None:
    """A bust hand never wins. It loses its stake, unless `bust_loss` says otherwise."""
    for result in round.results:
        if result.hand.bust and not round.void:
            if round.game.referee.has_bust_rule:
                holds = result.outcome is not Outcome.WIN and result.net <= 0
            else:
                holds = result.outcome is Outcome.LOSE and result.net == -result.stake
            _require(holds, f"{result.hand} is bust, but is a {result.outcome} of {result.net}.")


def winner_paid(round: Round) -> None:
    """A winning hand is paid more than nothing."""
    game = round.game
    for result in round.results:
        # A small win may be rounded down to no chip at all.
        if result.outcome is Outcome.WIN and not (result.odds if round.chip else result.net > 0):
            dealer = round.dealer
            if result.tier is Tier.NATURAL:
                dealer = game.hand(dealer.cards[:2], is_dealer=True)
            case = {
                "hand": result.hand,
                "tier": result.tier,
                "dealer": dealer,
                "dealer_tier": game.referee.tier(dealer),
                "upcards": round.upcards,
            }
            problem = f"{result.hand} beats the dealer's {dealer}, but is paid {result.net}."
            raise Violation(problem, ("payout",), case)


def hidden_stays_hidden(round: Round) -> None:
    """Cards that a seat or the banker has not seen change nothing in that player's view."""
    _require_no_early_side_bet(round)
    if round.game.referee.private_actions or has_real_players(round):
        _require_equal_views(round)
    decisions = [
        step
        for step in history(round)
        if step.phase not in (Phase.BANKER, Phase.OVER) and Shuffled(False) not in step.events
    ]
    after_the_deal = [step for step in decisions if step.phase not in _DURING_THE_DEAL]
    for step in dict.fromkeys(decisions[:1] + after_the_deal[:1] + decisions[-1:]):
        face_down = [place for place, deal in enumerate(deals_of(step)) if deal.card is None]
        for shoe in shoes_with_others_at(step, face_down):
            try:
                twin = next(
                    each
                    for each in replay(step, step.game, shoe)
                    if each.over or len(each.actions) == len(step.actions)
                )
            except PluginError:
                continue
            # A peek is meant to tell the players of a natural.
            if Peeked(natural=True) not in twin.events and _seen(twin) != _seen(step):
                raise Violation(
                    f"With the dealer holding {twin.dealer} for {step.dealer}, and other cards to "
                    f"come, the players see {twin} in place of {step}."
                )


def _require_equal_views(round: Round) -> None:
    """Twins with the same public moves, turns and outcomes look alike to each player.

    There are too many pairs of a step and a player, so each of a few steps takes a few players.
    """
    steps = tuple(
        step for step in history(round) if not step.void and Shuffled(False) not in step.events
    )
    last = len(steps) - 1
    # Without private cards, only the dealer's are hidden, so one early step is enough.
    has_private = round.game.referee.private_actions
    places = [last // 2, max(0, last - 1), last] if has_private else [last // 3]
    for place in dict.fromkeys(places) if steps else ():
        step = steps[place]
        # The seat may be empty, or one past the last, and so only watching.
        seat = (place + len(round.moves)) % min(len(round.bets) + 1, MAX_SEATS)
        viewers: tuple[Viewer, ...] = (seat, "banker")
        for viewer in viewers:
            for twin in twins_for(viewer, steps[: place + 1]):
                view = _view_from(step, viewer)
                other = _view_from(twin, viewer)
                if view != other or repr(view) != repr(other):
                    raise Violation(_leak(step, twin, viewer, view, other))


def _leak(step: Round, twin: Round, viewer: Viewer, view: View, other: View) -> str:
    def cards(round: Round) -> str:
        hands = [*itertools.chain.from_iterable(round.hands), round.dealer]
        return ", ".join(map(str, hands))

    fields = [each.name for each in attrs.fields(View) if each.eq]
    differing = [name for name in fields if repr(getattr(view, name)) != repr(getattr(other, name))]
    who = "The banker" if viewer == "banker" else f"Seat {viewer}"
    return (
        f"{who} is shown the same cards when the hands are {cards(step)} as when they are "
        f"{cards(twin)}, but its views differ in {', '.join(differing)}."
    )


def _require_no_early_side_bet(round: Round) -> None:
    """No side bet is settled before the players know all that its function takes."""
    if round.void or not round.side_results:
        return
    shown: list[Card] = []
    has_peeked = False
    for event in round.events:
        match event:
            case Dealt(seat=None, card=Card() as card):
                shown.append(card)
            case Revealed(cards):
                shown += cards
            case Peeked():
                has_peeked = True
            case SideBetSettled(result):
                is_known = {
                    "hand": True,
                    "upcards": len(shown) >= len(round.upcards),
                    "dealer_natural": has_peeked or len(shown) >= min(2, round.dealer.size),
                    "dealer": len(shown) == round.dealer.size,
                }
                for argument in round.game.side_bets[result.name].arguments:
                    _require(
                        is_known[argument],
                        f"The side bet {result.name} is settled before {argument} is known.",
                    )


def _view_from(round: Round, viewer: Viewer | None) -> View:
    """A twin's shoe is not shuffled, and its turns start anew."""
    view = round.view(viewer)
    events = tuple(event for event in view.events if not isinstance(event, Shuffled))
    return attrs.evolve(view, events=events, turn=0)


def _seen(round: Round) -> tuple[View, str]:
    return _view_from(round, None), repr(round)


def seed_replays(round: Round) -> None:
    """The same shoe and actions give the same round, whether or not answers are remembered."""
    twins = replay(round, _cached_copy(round.game, round.game.referee), round.first_shoe)
    for step, twin in zip(history(round), twins, strict=False):
        if twin.legal_actions != step.legal_actions:
            raise Violation(f"{step} replays as {twin}.")
    _require_same(round, twin, "replays")


# The referee tells apart two working copies of one game, which are equal.
@functools.lru_cache(maxsize=1)
def _cached_copy(game: Variant, referee: Referee) -> Variant:
    return working_copy(game.copy())


def save_resumes(round: Round) -> None:
    """A table saved inside the round plays on as if it had not been."""
    if len(round.shoe.cards) != len(round.game.cards):
        return  # No table holds a shoe that was cut short.
    middle = len(round.actions) // 2
    table = Table.restore(Table.from_round(history(round)[middle]).save(), round.game)
    for action, amount in round.moves[middle:]:
        table.act(action, amount=amount)
    assert table.round
    _require_same(round, table.round, "resumes")


def _require_same(round: Round, twin: Round, how: str) -> None:
    if round.void and not twin.over:
        twin = twin.voided()
    if (twin.view(), twin.shoe) != (round.view(), round.shoe):
        raise Violation(f"{round} {how} as {twin}.")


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
