"""The rules that every game here has in some form. A game gives each option its value."""

from fractions import Fraction

import attrs

from cardrules import Action, Hand, HiddenCards, Outcome, SplitAces, Tier, Upcards, hookimpl
from cardrules.options import choice, flag, number, odds, share

_PEEKS_UNDER = {"ace-or-ten": (1, 10), "ace": (1,), "never": ()}
_TIES = {"push": Outcome.PUSH, "dealer": Outcome.LOSE, "player": Outcome.WIN}


@attrs.frozen(kw_only=True)
class Basics:
    """Get nearer to 21 than the dealer without going over."""

    decks: int = number("Decks in the shoe.", 1, 100)
    penetration: Fraction = share("Share dealt before a shuffle; 0 shuffles every round.")
    hidden_cards: HiddenCards = choice("Which dealer cards are hidden.", *HiddenCards)
    peek: str = choice("When the dealer looks for a natural.", "always", *_PEEKS_UNDER)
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

    @hookimpl
    def deck_count(self) -> int:
        return self.decks

    @hookimpl(specname="penetration")
    def cut_card(self) -> Fraction:
        return self.penetration

    @hookimpl
    def hidden_card_policy(self) -> HiddenCards:
        return self.hidden_cards

    @hookimpl
    def dealer_peeks(self, upcards: Upcards) -> bool:
        return self.peek == "always" or any(c.value in _PEEKS_UNDER[self.peek] for c in upcards)

    @hookimpl
    def is_natural(self, hand: Hand) -> bool:
        # Split aces qualify only if split_ace_rules says so, which the engine sees to.
        return hand.size == 2 and hand.total == 21 and hand.split_from in (None, 1)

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
