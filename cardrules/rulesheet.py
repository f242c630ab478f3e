"""A variant's rules in words, found by asking its hooks, so that every plugin shows in them."""

import inspect
import itertools
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from fractions import Fraction
from types import ModuleType
from typing import Any

from .amounts import Exact, money_text, odds_text
from .cards import Card
from .hands import Hand
from .hooks import Action, HiddenCards, Outcome, Staker, Tier, Upcards
from .options import options_of
from .plugins.discovery import implementations, plugin_name
from .referee import Reason, Referee
from .survey import VARIES, answer_each, describe, example, grow, listing, sole, sole_answer
from .variant import Variant, require_variant

_DEALERS_CARDS = {
    HiddenCards.HOLE_CARD: "One is dealt face up and one face down.",
    HiddenCards.NO_HOLE_CARD: "One is dealt face up, and the second after the players have played.",
    HiddenCards.BOTH_HIDDEN: "Both are dealt face down.",
    HiddenCards.BOTH_SHOWN: "Both are dealt face up.",
}
_TIES = {
    Outcome.WIN: "the player wins",
    Outcome.PUSH: "the bet is returned",
    Outcome.LOSE: "the dealer wins",
    VARIES: "the cards may decide",
}
_MOST_HANDS = 32
_PLAINEST_FIRST = (Tier.POINTS, Tier.BUST, Tier.TRICK, Tier.NATURAL)


def rule_sheet(game: Variant) -> list[tuple[str, str]]:
    """The rules as (topic, sentence): what the hooks answer, then what each plugin says of itself.

    Where a rule turns on more than can be said briefly, its line says that it varies.
    """
    lines = [*_Sheet(require_variant(game)).lines(), *map(own_account, game.plugins)]
    return [(_capital(topic), _capital(text)) for topic, text in lines if text]


def own_account(plugin: object) -> tuple[str, str]:
    """A plugin's name in words, and its docstring's first paragraph with `{option}` filled in."""
    topic = re.sub(r"_|(?<=[a-z])(?=[A-Z\d])|(?<=\d)(?=[A-Z])", " ", plugin_name(plugin))
    doc = (plugin if isinstance(plugin, ModuleType) else type(plugin)).__doc__ or ""
    text = " ".join(inspect.cleandoc(doc).split("\n\n")[0].split())
    for name, option in options_of(plugin).items():
        text = text.replace(f"{{{name}}}", option.text)
    hooks = listing(sorted({found.hook for found in implementations(plugin)}), "and")
    return topic.strip().lower(), text or f"Has its own rule for {hooks}."


def _capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def _sentences(*parts: str) -> str:
    return " ".join(f"{_capital(part)}." for part in parts if part)


def _is(answers: Sequence[Any], wanted: object) -> list[Any]:
    return [VARIES if answer is VARIES else answer is wanted for answer in answers]


def _part(share: Exact) -> str:
    return "the" if share == 1 else f"{share} {'times' if share > 1 else 'of'} the"


def _values(cards: Sequence[Card]) -> str:
    names = {1: "an ace", 8: "an 8", 10: "a ten-value"}
    return listing([names.get(value, f"a {value}") for value in sorted({c.value for c in cards})])


def _meeting(hand: Hand, _: Tier, dealer: Hand, __: Tier) -> str:
    done = "doubled " * bool(hand.doubled) + "split " * bool(hand.split_from)
    return f"{done}{hand} against {dealer}"


class _Sheet:
    """Sample hands, and a method for each topic."""

    def __init__(self, game: Variant) -> None:
        self.game, self.hooks, self.referee = game, game.hooks, Referee(game.hooks)
        self.natural, self.trick = game.tier_name(Tier.NATURAL), game.tier_name(Tier.TRICK)
        self.deck = deck = self.hooks.deck()
        cards = {card.value: card for card in deck}.values()
        self.upcards = list(itertools.product(cards, repeat=self.referee.upcard_count))

        known = game.referee
        grown = grow(Hand(), deck, lambda hand: known.is_live(hand, known.tier(hand)))
        self.plain = [hand for hand in grown if not hand.bust]
        self.doubled = [hand.restaked(1, 2) for hand in self.plain if hand.size > 2]
        self.split = [
            Hand(hand.cards, split_from=value)
            for hand in self.plain
            for value in (sorted(set(hand.values)) if hand.size <= 3 else hand.values[-1:])
        ]
        self.dealers = grow(Hand(is_dealer=True), deck, known.dealer_draws)

        self.players = self.by_tier((*self.plain, *self.doubled, *self.split), 20)
        self.finals = self.by_tier(itertools.filterfalse(known.dealer_draws, self.dealers), 18)
        self.first_two = self.by_tier((hand for hand in self.dealers if hand.size == 2), 18)

    def by_tier(self, hands: Iterable[Hand], usual_total: int) -> dict[Tier, list[Hand]]:
        """The plainest hands come first, since they make the best instances."""
        found: dict[Tier, list[Hand]] = defaultdict(list)
        for hand in sorted(hands, key=lambda h: (h.size, abs(h.total - usual_total), h.soft)):
            found[self.game.referee.tier(hand)].append(hand)
        return found

    def lines(self) -> Iterator[tuple[str, str]]:
        name = self.game.action_name
        yield "cards", "Pictures count 10, and an ace 11 or 1. A hand over 21 is bust, and loses."
        yield "shoe", self.shoe()
        yield "dealer's cards", _DEALERS_CARDS[self.referee.hidden_cards]
        yield "insurance", self.insurance()
        yield "peek", self.peek()
        yield self.natural, self.naturals()
        yield self.trick, self.tricks()
        yield "other wins", _sentences(self.pays(Tier.POINTS, "a win on points"))
        yield "ties", self.ties()
        yield "exceptions", self.exceptions()
        yield name(Action.HIT), _sentences(self.offer(Action.HIT, "take a card"))
        yield name(Action.STAND), self.stand()
        yield name(Action.DOUBLE), self.double()
        yield name(Action.SPLIT), self.splits()
        yield "split aces", self.split_aces()
        yield name(Action.SURRENDER), self.surrender()
        yield "dealer", self.dealer()

    def shoe(self) -> str:
        count, share = self.hooks.deck_count(), self.game.penetration
        when = f"once {'all' if share == 1 else share} is dealt" if share else "before every round"
        return f"{count} deck{'s' * (count > 1)} of {len(self.deck)} cards, shuffled {when}."

    def when(self, picked: Sequence[Any]) -> str:
        """The up-cards whose answer is true, as the start of a sentence."""
        if VARIES not in picked and all(picked):
            return ""
        if VARIES in picked or self.referee.upcard_count != 1:
            return "against some up-cards, "
        return f"with {_values([up[0] for up in itertools.compress(self.upcards, picked)])} up, "

    def insurance(self) -> str:
        offers = answer_each(lambda up: self.referee.opening(up).insurance, self.upcards)
        if not any(offers):
            return "None."
        return _sentences(
            *(
                f"{self.when([offer == terms for offer in offers])}"
                + (
                    "the cards may decide whether it is offered"
                    if terms is VARIES
                    else f"stake {_part(terms.stake)} bet that the dealer has {self.natural}; "
                    f"it pays {odds_text(terms.pays)}"
                )
                for terms in dict.fromkeys(filter(None, offers))
            )
        )

    def peek(self) -> str:
        peeks = answer_each(lambda up: self.referee.opening(up).peeks, self.upcards)
        if not any(peeks):
            return f"None: hands are played before the dealer's {self.natural} is known."
        return f"{self.when(peeks)}the dealer checks for {self.natural}, which ends the round."

    def of_tier(self, hands: Sequence[Hand], tier: Tier) -> list[Any]:
        return _is(answer_each(self.referee.tier, hands), tier)

    def meetings(self, *tiers: Tier) -> Iterator[tuple[Sequence[Any], ...]]:
        """The arguments of `settle` for hands of these tiers."""
        for tier, dealer_tier in itertools.product(tiers, _PLAINEST_FIRST):
            dealers = (self.first_two if tier is Tier.NATURAL else self.finals)[dealer_tier]
            yield self.players[tier], [tier], dealers, [dealer_tier]

    def pays(self, tier: Tier, subject: str) -> str:
        def payout(hand: Hand, *rest: Any) -> Fraction | None:
            outcome, _, net = self.referee.settle(hand, *rest)
            return Fraction(net, hand.bet) if outcome is Outcome.WIN else None

        odds = sole(sole_answer(payout, *meeting) for meeting in self.meetings(tier))
        if odds is not VARIES:
            return "" if odds is None else f"{subject} pays {odds_text(odds)}"
        seen: dict[Fraction | None, str] = {None: ""}
        for _ in range(2):
            if case := self.instance(lambda *case: payout(*case) not in seen, tier):
                odds = payout(*case) or Fraction()
                seen[odds] = f"{_meeting(*case)} pays {odds_text(odds)}"
        instances = ", but ".join(filter(None, seen.values()))
        return "the odds may turn on the cards" + f": {instances}" * bool(instances)

    def instance(self, test: Callable[..., bool], *tiers: Tier) -> tuple[Any, ...] | None:
        return next(filter(None, (example(test, *each) for each in self.meetings(*tiers))), None)

    def exceptions(self) -> str:
        """An instance of a `showdown` that overrules the ranking, and one of an unusual `loss`."""

        def overruled(*case: Any) -> bool:
            return self.referee.settle(*case).reason is Reason.HOUSE_RULE

        def odd_loss(hand: Hand, *rest: Any) -> bool:
            outcome, _, net = self.referee.settle(hand, *rest)
            return outcome is Outcome.LOSE and net != -hand.stake

        said = []
        for rule, hook, lead in (
            (overruled, "showdown", "the ranking does not always hold"),
            (odd_loss, "loss", "a beaten hand does not always lose just its stake"),
        ):
            if not any(f.hook == hook for p in self.game.plugins for f in implementations(p)):
                continue
            if case := self.instance(rule, Tier.POINTS, Tier.TRICK, Tier.NATURAL):
                net = money_text(self.referee.settle(*case).net, signed=True)
                said.append(f"{lead}: {_meeting(*case)} nets {net}")
        return _sentences(*said)

    def naturals(self) -> str:
        first = describe(self.plain, answer_each(self.referee.is_natural, self.plain))
        picked = answer_each(self.referee.is_natural, self.split)
        pairs = {hand.split_from for hand in itertools.compress(self.split, picked)}
        after = "a split hand can make it too" if pairs else "a split hand cannot make it"
        if VARIES in picked and True not in picked:
            after = "the cards decide whether a split hand can make it"
        elif pairs == {1} and VARIES not in picked:
            after = "split aces can make it too"
        return first and _sentences(
            f"{first}: the highest rank", after, self.pays(Tier.NATURAL, "it")
        )

    def tricks(self) -> str:
        hands = [hand for hand in self.plain if self.game.referee.tier(hand) is not Tier.NATURAL]
        picked = self.of_tier(hands, Tier.TRICK)
        if not any(picked):
            return ""
        tricks = {hand.values for hand in itertools.compress(hands, picked)}
        others = [hand for hand in (*self.doubled, *self.split) if hand.values in tricks]
        dealers = [dealer for dealer in self.dealers if not dealer.bust]
        made = self.of_tier(dealers, Tier.TRICK)
        if True in made:
            dealer = f"the dealer makes one with {describe(dealers, made)}"
        elif VARIES in made:
            dealer = "the cards decide whether the dealer can make one"
        else:
            dealer = "the dealer cannot make one"
        return _sentences(
            f"{describe(hands, picked)}, if not bust: it ranks above every total",
            "a split or doubled hand may not count" * (False in self.of_tier(others, Tier.TRICK)),
            self.pays(Tier.TRICK, "it"),
            dealer,
        )

    def ties(self) -> str:
        cases: dict[Any, list[str]] = defaultdict(list)
        for tier in (Tier.POINTS, Tier.TRICK, Tier.NATURAL):

            def label(hand: Hand, tier: Tier = tier) -> str:
                return str(hand.total) if tier is Tier.POINTS else self.game.tier_name(tier)

            finals = sorted(self.finals[tier], key=lambda dealer: dealer.total)
            for name, dealers in itertools.groupby(finals, label):
                hands = [hand for hand in self.players[tier] if label(hand) == name]
                outcome = sole_answer(self.outcome, hands, list(dealers), [tier])
                if outcome is not None:
                    cases[outcome].append(name)
        if len(cases) == 1:
            return _sentences(_TIES[next(iter(cases))])
        return _sentences(*(f"on {listing(names)}, {_TIES[o]}" for o, names in cases.items()))

    def outcome(self, hand: Hand, dealer: Hand, tier: Tier) -> Outcome:
        ruled = self.hooks.showdown(hand=hand, tier=tier, dealer=dealer, dealer_tier=tier)
        return ruled or self.hooks.resolve_tie(hand=hand, tier=tier)

    def live(self, hands: Sequence[Hand]) -> list[Hand]:
        def is_live(hand: Hand) -> bool:
            return self.referee.is_live(hand, self.referee.tier(hand))

        return list(itertools.compress(hands, answer_each(is_live, hands)))

    def may(self, action: Action, hands: Sequence[Hand], count: int = 1) -> list[Any]:
        def legal(hand: Hand, upcards: Upcards) -> bool:
            return self.referee.offers(action, hand, upcards, count) or (
                action is Action.STAND and not self.referee.offers(Action.HIT, hand, upcards, count)
            )

        return answer_each(legal, hands, self.upcards)

    def offer(self, action: Action, deed: str) -> str:
        """Which hands that have not doubled may act so, and whether a split changes that."""
        hands = self.live(self.plain)
        picked = self.may(action, hands)
        split = [hand for hand in self.live(self.split) if hand.split_from != 1]
        after = self.may(action, split, 2)
        if not any(picked):
            return f"{deed} only after a split" if any(after) else ""
        before = {(h.values, h.same_rank): pick for h, pick in zip(hands, picked, strict=True)}
        note = ", but not after a split" * bool(split)
        if any(after):
            pairs = zip(split, after, strict=True)
            same = all(before.get((h.values, h.same_rank), pick) == pick for h, pick in pairs)
            note = ", also after a split" * (action is Action.DOUBLE)
            note = note if same else "; after a split that may differ"
        return f"{deed} on {describe(hands, picked)}{note}"

    def stand(self) -> str:
        hands = [hand for hand in self.plain if self.game.referee.tier(hand) is Tier.POINTS]
        ended = describe(hands, answer_each(lambda hand: self.hooks.ends_hand(hand=hand), hands))
        return _sentences(
            self.offer(Action.STAND, "stop"), ended and f"play stops by itself on {ended}"
        )

    def free(self, action: Action) -> str:
        def is_free(hand: Hand) -> bool:
            return self.hooks.stake_for(action=action, hand=hand) is Staker.HOUSE

        hands = self.live(self.plain)
        hands = list(itertools.compress(hands, self.may(action, hands)))
        which = describe(hands, answer_each(is_free, hands))
        return which and f"the house stakes it on {which}"

    def double(self) -> str:
        offer = self.offer(Action.DOUBLE, "double the bet and take a card")
        if not offer:
            return "None."
        hands = self.live(self.doubled)
        draws = describe(hands, self.may(Action.HIT, hands))
        again = any(self.may(Action.DOUBLE, hands))
        hit, double = map(self.game.action_name, (Action.HIT, Action.DOUBLE))
        return _sentences(
            offer,
            self.free(Action.DOUBLE),
            draws and f"then {hit} on {draws}",
            f"a hand may {double} more than once" * again,
            "the hand takes no more cards" * (not draws and not again),
        )

    def splits(self) -> str:
        hands = self.live(self.plain)
        which = describe(hands, self.may(Action.SPLIT, hands))
        if not which:
            return "None."
        pairs = [hand for hand in self.live(self.split) if hand.size == 2]
        counts = (n for n in range(2, _MOST_HANDS) if not any(self.may(Action.SPLIT, pairs, n)))
        most = next(counts, None)
        limit = f", up to {most} hands in all" if most else ""
        return _sentences(f"make two hands of {which}{limit}", self.free(Action.SPLIT))

    def split_aces(self) -> str:
        aces = self.live([hand for hand in self.plain if hand.values == (1, 1)])
        if not any(self.may(Action.SPLIT, aces)):
            return ""
        hands = self.live([hand for hand in self.split if hand.split_from == 1 and hand.size == 2])
        rights = {
            self.game.action_name(action): any(self.may(action, hands, 2))
            for action in (Action.HIT, Action.DOUBLE, Action.SPLIT)
        }
        may, may_not = ([word for word in rights if rights[word] is v] for v in (True, False))
        clauses = [f"may {listing(may, 'and')}"] if may else []
        clauses += [f"may not {listing(may_not)}"] if may_not else []
        return f"Each gets a second card, and then {', but '.join(clauses)}."

    def gives_up(self, hands: Sequence[Hand], picked: Sequence[Any]) -> str:
        chosen = list(itertools.compress(hands, picked))
        loss = sole_answer(lambda hand: self.hooks.surrender_loss(hand=hand), chosen)
        if loss is None:
            return "give up"
        if loss is VARIES:
            return "give up, for a loss that turns on the hand,"
        return f"give up, losing {_part(loss)} opening bet,"

    def surrender(self) -> str:
        firsts = [h for h in self.plain if h.size == 2 and h.total < 21]
        early = answer_each(self.referee.may_surrender_early, firsts, self.upcards)
        hands, doubled = self.live(self.plain), self.live(self.doubled)
        late, rescue = self.may(Action.SURRENDER, hands), self.may(Action.SURRENDER, doubled)
        which = describe(firsts, early).replace("any hand", "the first two cards")
        said = _sentences(
            which and f"before anything else, {self.gives_up(firsts, early)} on {which}",
            self.offer(Action.SURRENDER, self.gives_up(hands, late)),
            f"after doubling, {self.gives_up(doubled, rescue)} on {describe(doubled, rescue)}"
            * any(rescue),
        )
        return said or "None."

    def dealer(self) -> str:
        hands = [hand for hand in self.dealers if self.game.referee.tier(hand) is Tier.POINTS]
        which = describe(hands, answer_each(lambda d: self.hooks.dealer_hits(dealer=d), hands))
        stops = f", but stops at a {self.trick}" * bool(self.finals[Tier.TRICK])
        return f"Draws on {which}{stops}." if which else "Never draws."
