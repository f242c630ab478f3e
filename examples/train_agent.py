"""Train a tabular agent on blackjack, and score it exactly.

Run: python examples/train_agent.py [ROUNDS]
"""

import sys
from collections import defaultdict

from cardrules import load, solve
from cardrules.gym import ACTIONS, TableEnv

rounds = int(sys.argv[1]) if len(sys.argv) > 1 else 300_000
game = load("blackjack")
env = TableEnv(game)
env.reset(seed=1)
values = defaultdict(lambda: [0.0] * len(ACTIONS))
visits = defaultdict(lambda: [0] * len(ACTIONS))


def state_of(seen):
    """Fewer states learn sooner, so keep only what a chart would."""
    return seen.phase, seen.total, seen.soft, seen.pair, seen.upcard


# Monte Carlo control: an action's value is the average net of the rounds in which it was taken,
# with the best known play after it.
for _ in range(rounds):
    observation, info = env.reset()
    taken = []
    over = False
    while not over:
        state = state_of(observation)
        legal = info["action_mask"].nonzero()[0].tolist()
        # Try what looks best, or what is not yet known to be worse.
        action = max(legal, key=lambda a: values[state][a] + 2 / (visits[state][a] + 1) ** 0.5)
        if not observation.split:  # A split hand's own net is mixed with the other's.
            taken.append((state, action))
        observation, reward, over, _, info = env.step(action)
    for state, action in taken:
        visits[state][action] += 1
        values[state][action] += (reward - values[state][action]) / visits[state][action]

solution = solve(game)
edge = solution.edge_of(env.strategy(lambda observation: values[state_of(observation)]))
print(f"After {rounds:,} rounds, the house edge against the agent is {edge:.2%}.")
print(f"That is {100 * (edge - solution.house_edge):.2f} points from best play.")
