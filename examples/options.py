"""A variant from options alone: python examples/options.py"""

from cardrules import Table, load

game = load("blackjack", decks=1, natural_pays="6:5", dealer_hits_soft_17=True)

round = Table(game, stack="AS 7D KH 9C").deal(10)
print(f"{round.hands[0][0]} wins {round.net}")
