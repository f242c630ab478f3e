"""A side bet that the first two cards are of one suit."""

from cardrules import SideBet, hookimpl


def royal_match(hand):
    if len(hand.suits) == 1:
        return "king and queen" if hand.ranks == ("Q", "K") else "suited"
    return None


@hookimpl
def side_bets():
    return [SideBet("royal-match", royal_match, {"king and queen": 25, "suited": "5:2"})]
