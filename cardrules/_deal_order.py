"""A game's whole deal, checked. Every model of a round takes its steps from here."""

from collections.abc import Sequence
from fractions import Fraction

from .amounts import Exact
from .deal import Peek, Raise, Step, Switch, ToDealer, ToSeats

USUAL_STEPS = (ToSeats(), ToDealer(), ToSeats(), ToDealer())
MAX_SEAT_CARDS = 4
MAX_DEALER_CARDS = 2
MAX_RAISES = 4


def fault_in(steps: Sequence[Step], hands: int) -> str | None:
    """What makes no sense in some steps, if anything does."""
    kinds = list(map(type, steps))
    limits = {
        ToSeats: (1, MAX_SEAT_CARDS),
        ToDealer: (1, MAX_DEALER_CARDS),
        Raise: (0, MAX_RAISES),
        Peek: (0, 1),
        Switch: (0, 1),
    }
    for kind, (least, most) in limits.items():
        if not least <= kinds.count(kind) <= most:
            span = f"from {least} to {most}" if least else f"at most {most}"
            return f"has {kinds.count(kind)} {kind.__name__} steps, but must have {span}"
    if Peek in kinds and {ToSeats, ToDealer} & set(kinds[kinds.index(Peek) :]):
        return "has a card after its Peek, which must follow the last card"
    if Switch in kinds and ToSeats in kinds[kinds.index(Switch) :]:
        return "has a ToSeats after its Switch, which must follow the seats' last cards"
    if Switch in kinds and hands != 2:
        return "has a Switch, which needs hands_per_seat to answer 2"
    return None


class Deal:
    """The steps, with the `Peek` and any first-card raise in their places.

    A *place* is an index into `steps`.
    """

    def __init__(self, steps: Sequence[Step], hands: int, first_card_raise: Exact) -> None:
        listed = list(steps)
        if first_card_raise:
            listed.insert(listed.index(ToSeats()) + 1, Raise(first_card_raise))
        if Peek() not in listed:
            listed.append(Peek())
        self.steps = tuple(listed)
        kinds = tuple(enumerate(map(type, listed)))
        self.kinds_from = [kinds[place:] for place in range(len(kinds) + 1)]
        """By place, the place and the type of each step from there on."""
        self.hands = hands
        """How many each seat is dealt."""
        self.seat_cards = listed.count(ToSeats())
        """How many each hand is dealt."""
        self.dealer_cards = listed.count(ToDealer())
        self.peek = listed.index(Peek())
        self.has_switch = Switch() in listed
        self.switch = listed.index(Switch()) if self.has_switch else None
        self.raises: dict[int, Fraction] = {
            place: step.most for place, step in enumerate(listed) if isinstance(step, Raise)
        }
        """By place, the most that it may add."""
        self.raises_on_whole_hands = self.seat_cards in map(self.seat_cards_at, self.raises)
        """Whether a raise comes after the seats' last cards."""
        self.last_card = max(at for at, step in enumerate(listed) if step in USUAL_STEPS)
        """The place of the last step that deals."""

    def seat_cards_at(self, place: int) -> int:
        """How many cards each hand has before the step in one place."""
        return self.steps[:place].count(ToSeats())

    def dealer_cards_at(self, place: int) -> int:
        return self.steps[:place].count(ToDealer())
