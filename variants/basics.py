"""The rules that every game here has in some form. A game gives each option its value."""

from fractions import Fraction

import attrs

from cardrules import (
    Action,
    Hand,
    HiddenCards,
    Outcome,
    RuleSheet,
    SplitAces,
    Tier,
    Topic,
    Upcards,
    hookimpl,
)
from cardrules.amounts import odds_text
from cardrules.options import choice, flag, multiple, number, odds, share

_TIES = {"push": Outcome.PUSH, "dealer": Outcome.LOSE, "player": Outcome.WIN}
_TIES_IN_WORDS = {"push": "your bet is returned", "dealer": "the dealer wins", "player": "you win"}
_PEEKS_IN_WORDS = {
    "always": "Before you play",
    "ace-or-ten": "If the up-card is an ace or counts 10",
    "ace": "If the up-card is an ace",
}
_AFTER_A_SPLIT = {
    1: ("", "no card"),
    2: (" and a new second card", "only one card"),
    3: (" and two new cards", "only two cards"),
    4: (" and three new cards", "only three cards"),
}
"""By the cards that a hand is dealt: what any split hand gets, and what a split ace does."""
NEVER_TWO_CARDS = "Yours always has more, so this is never offered."
"""Follows a sentence that asks for a hand of two cards, where the deal rules that out."""


def write_no_natural(sheet: RuleSheet) -> None:
    """Say that the deal leaves a player no natural of two cards.

    :param sheet: The sheet to write in.
    """
    sheet.add(Topic.NATURAL, "Your hand always has more cards, so only the dealer can make one.")


@attrs.frozen(kw_only=True)
class Basics:
    """The shoe, the deal, the dealer's play, and the limits on doubles and splits."""

    decks: int = number("Decks in the shoe.", 1, 100)
    penetration: Fraction = share("Share dealt before a shuffle; 0 shuffles every round.")
    hidden_cards: HiddenCards = choice("Which dealer cards are hidden.", *HiddenCards)
    first_card_raise: Fraction = multiple(
        "The most that may be added after the first card, as a multiple of the bet.", 100, default=0
    )
    peek: str = choice("When the dealer looks for a natural.", *_PEEKS_IN_WORDS, "never")
    dealer_hits_soft_17: bool = flag("The dealer draws to a soft 17.")
    natural_pays: Fraction = odds("What a winning natural pays.")
    trick_size: int = number("Cards that make a trick; 0 for none.", 3, 21, or_zero=True)
    ties: str = choice("Who wins a tie.", *_TIES)
    max_doubles: int = number("Most doubles on one hand.", 0, 4)
    hit_after_double: bool = flag("A doubled hand may draw on.")
    double_after_split: bool = flag("A split hand may double.")
    max_hands: int = number("Most hands that a seat may split to.", 1, 16)
    resplit_aces: bool = flag("Split aces may split again.")
    hit_split_aces: bool = flag("Split aces may hit and double.")
    split_ace_natural: bool = flag("Ace and ten after splitting aces is a natural.")

    rule_name = None

    @hookimpl
    def deck_count(self) -> int:
        return self.decks

    @hookimpl(specname="penetration")
    def cut_card(self) -> Fraction:
        return self.penetration

    @hookimpl
    def hidden_card_policy(self) -> HiddenCards:
        return self.hidden_cards

    @hookimpl(specname="first_card_raise")
    def most_raise(self) -> Fraction:
        return self.first_card_raise

    @hookimpl
    def dealer_peeks(self, upcards: Upcards) -> bool:
        match self.peek:
            case "ace-or-ten":
                return any(card.value == 10 or card.rank == "A" for card in upcards)
            case "ace":
                return any(card.rank == "A" for card in upcards)
        return self.peek == "always"

    @hookimpl
    def is_natural(self, hand: Hand) -> bool:
        if hand.size != 2 or hand.total != hand.target:
            return False
        # Split aces qualify only if split_ace_rules says so, which the engine sees to.
        return hand.split_from is None or hand.split_ace

    @hookimpl
    def is_card_trick(self, hand: Hand) -> bool:
        return self.trick_size > 0 and hand.size >= self.trick_size

    @hookimpl
    def allows(self, action: Action) -> bool | None:
        return True if action in (Action.HIT, Action.STAND) else None

    @hookimpl
    def forbids(self, action: Action, hand: Hand, hand_count: int) -> bool:
        match action:
            case Action.HIT:
                return not self.hit_after_double and hand.doubled > 0
            case Action.DOUBLE:
                after_split = not self.double_after_split and hand.split_from is not None
                return after_split or hand.doubled >= self.max_doubles
            case Action.SPLIT:
                return hand_count >= self.max_hands
        return False

    @hookimpl
    def split_ace_rules(self) -> SplitAces:
        draws = self.hit_split_aces
        return SplitAces(
            resplit=self.resplit_aces, hit=draws, double=draws, natural=self.split_ace_natural
        )

    @hookimpl
    def dealer_hits(self, dealer: Hand) -> bool:
        return dealer.total < 17 or (
            self.dealer_hits_soft_17 and dealer.total == 17 and dealer.soft
        )

    @hookimpl
    def resolve_tie(self) -> Outcome:
        return _TIES[self.ties]

    @hookimpl
    def payout(self, tier: Tier) -> Fraction | int:
        return self.natural_pays if tier is Tier.NATURAL else 1

    def write_rules(self, sheet: RuleSheet) -> None:
        self._write_best_hands(sheet)
        self._write_peek(sheet)
        sheet.add(Topic.CHOICES, "Choose from the following, until you stop or your hand ends.")
        sheet.add(Topic.HIT, "Take another card.")
        sheet.add(Topic.STAND, "Stop, and keep your hand.")
        self._write_double(sheet)
        self._write_split(sheet)
        soft_17 = "and on a soft 17, and stops on any other total"
        stops = soft_17 if self.dealer_hits_soft_17 else "and stops on 17 or more"
        sheet.add(Topic.DEALER, f"The dealer plays last, draws on 16 or less {stops}.")
        self._write_results(sheet)

    def _write_best_hands(self, sheet: RuleSheet) -> None:
        may_discard = any(action.discards for action in sheet.game.referee.house_actions.values())
        cards = "just two cards" if may_discard or sheet.cards_dealt > 2 else "the first two cards"
        sheet.add(
            Topic.NATURAL, f"The best hand, also called a natural: {sheet.target} with {cards}."
        )
        if sheet.fewest_cards > 2:
            write_no_natural(sheet)
        elif self.max_hands > 1:
            who = "Of split hands, only a split ace" if self.split_ace_natural else "No split hand"
            sheet.add(Topic.NATURAL, f"{who} can make one.")
        if self.trick_size:
            sheet.add(
                Topic.TRICK,
                f"A {sheet.word(Topic.TRICK)} is {self.trick_size} cards that are not bust. It "
                f"ends the hand, and beats any total but a {sheet.word(Topic.NATURAL)}.",
            )
            sheet.add(Topic.TRICK, "The dealer can make one too. Two tricks tie.", about="dealer")

    def _write_peek(self, sheet: RuleSheet) -> None:
        natural = sheet.word(Topic.NATURAL)
        hidden = sheet.game.referee.hidden_cards
        peeks = self.peek == "always" or (self.peek != "never" and hidden is HiddenCards.HOLE_CARD)
        if sheet.game.referee.upcard_count == 2:
            sheet.add(Topic.PEEK, f"A dealer's {natural} ends the round before you play.")
        elif peeks and sheet.game.referee.has_hole_card:
            when = _PEEKS_IN_WORDS[self.peek]
            sheet.add(
                Topic.PEEK, f"{when}, the dealer checks for a {natural}, which ends the round."
            )
        else:
            sheet.add(Topic.PEEK, f"You play before you know whether the dealer has a {natural}.")

    def _write_double(self, sheet: RuleSheet) -> None:
        if not self.max_doubles:
            sheet.forbid(Topic.DOUBLE)
        hit = sheet.word(Topic.HIT)
        times = "only once" if self.max_doubles == 1 else f"at most {self.max_doubles} times"
        sheet.add(Topic.DOUBLE, f"Add to your bet and take one card, {times} in a hand.")
        sheet.add(Topic.DOUBLE, "This doubles the bet.", about="amount")
        may = "may" if self.hit_after_double else "may not"
        sheet.add(Topic.DOUBLE, f"You {may} {hit} afterwards.")
        if self.max_hands > 1 and sheet.fewest_cards <= 2:
            may = "may" if self.double_after_split else "may not"
            sheet.add(Topic.DOUBLE, f"A split hand {may} {sheet.word(Topic.DOUBLE)}.")

    def _write_split(self, sheet: RuleSheet) -> None:
        if self.max_hands == 1:
            sheet.forbid(Topic.SPLIT)
            return
        if sheet.fewest_cards > 2:
            sheet.forbid(Topic.SPLIT, f"It needs a hand of just two cards. {NEVER_TWO_CARDS}")
            return
        pair = "your two cards" if sheet.cards_dealt == 2 else "a hand of just two cards"
        new_cards, aces_get = _AFTER_A_SPLIT[sheet.cards_dealt]
        sheet.add(Topic.SPLIT, f"Make {pair} into two hands, each with the same bet{new_cards}.")
        each = "" if sheet.hands_dealt == 1 else " from each that you were dealt"
        sheet.add(Topic.SPLIT, f"You may have up to {self.max_hands} hands{each}.")
        if self.hit_split_aces:
            sheet.add(Topic.SPLIT_ACES, "Each is played like any split hand.")
        elif any(action.draws for action in sheet.game.referee.house_actions.values()):
            sheet.add(Topic.SPLIT_ACES, f"Each gets {aces_get}, unless another action draws more.")
        else:
            sheet.add(Topic.SPLIT_ACES, f"Each gets {aces_get}.")
        may = "may" if self.resplit_aces and self.max_hands > 2 else "may not"
        sheet.add(Topic.SPLIT_ACES, f"They {may} be split again.")

    def _write_results(self, sheet: RuleSheet) -> None:
        natural = sheet.word(Topic.NATURAL)
        ranking = f"the higher total, or a {natural} over any other hand"
        if self.trick_size:
            ranking = f"first a {natural}, then a {sheet.word(Topic.TRICK)}, then the higher total"
        if_bust = "If you are bust, you lose, whatever the dealer draws. If not,"
        if "bust_loss" in sheet.game.hooks.declared:
            if_bust = 'For a bust hand, see "Losses". If you are not bust,'
        sheet.add(
            Topic.RESULT,
            f"{if_bust} you win when the dealer is bust, and otherwise the better hand wins: "
            f"{ranking}.",
        )
        sheet.add(Topic.TIES, f"If neither hand is better, {_TIES_IN_WORDS[self.ties]}.")
        pays = f"A winning {natural} pays {odds_text(self.natural_pays)}"
        if sheet.fewest_cards > 2:
            pays += ", but you can never have one of two cards"
        sheet.add(Topic.PAYOUTS, f"{pays}.")
        sheet.add(Topic.PAYOUTS, "Any other win pays 1:1.", about="other wins")
        sheet.add(Topic.LOSSES, "A losing hand loses all that you staked on it.")
