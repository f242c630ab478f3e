"""An evening of home pontoon for three, as a chat bot would run it. See docs/players.md."""

import contextlib

from cardrules import IllegalActionError, Table, load

game = load("pontoon-home")
table = Table(game, seed=5, live_banker=True, chip=1)  # For real play, give no seed.
chips = {"Ann": 100, "Bo": 25, "Cy": 100}
seats = list(chips)
banker = "Ann"


def ask(name, view):
    """Stands for a private message to a player, and the answer. None is a timeout."""
    if name == "Cy" and view.phase == "raise":
        return None
    wish = "hit" if view.hand.total < 16 else "stand"
    return wish if wish in view.legal_actions else "decline"


def play_round(present):
    global table, banker
    players = [name for name in present if name != banker and chips[name] >= 10]
    bets = [10 if name in players else None for name in seats]
    round = table.deal(*bets, funds=[chips[name] for name in seats])
    while not round.over:
        view = round.view(round.seat)
        name = banker if view.seat == "banker" else seats[view.seat]
        action = ask(name, view) or round.default_action
        round = table.act(action, view.seat, turn=view.turn)
        table = Table.restore(table.save(), game)  # The bot restarts.
        with contextlib.suppress(IllegalActionError):
            table.act(action, view.seat, turn=view.turn)  # A double click is refused.

    print(*round.history(names=seats, banker=banker), sep="\n")
    for name, net in zip(seats, round.seat_nets, strict=True):
        chips[name] += net
    chips[banker] -= round.net
    if round.next_banker is not None:
        banker = seats[round.next_banker]
    print(", ".join(f"{name} has {amount}" for name, amount in chips.items()), end="\n\n")


play_round(["Ann", "Bo"])
play_round(["Ann", "Bo", "Cy"])  # Cy joins.
play_round(["Bo", "Cy"])  # Ann leaves, having lost the bank.
