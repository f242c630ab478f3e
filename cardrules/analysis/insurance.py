"""What insurance is worth in a shoe."""

import numpy as np

from .jit import Array
from .solver import Model


class InsuranceValues:
    """Values are in opening bets, for the most insurance that a seat may take."""

    def __init__(self, model: Model) -> None:
        self._model = model
        self._terms = {
            up: opening.insurance
            for up, opening in enumerate(model.tables.openings)
            if opening.insurance
        }
        self.offered = list(self._terms)
        """The up-card indices at which there is insurance."""
        self._naturals = model.dealer_chances(np.where(model.tables.dealers.has_natural, 0, -1), 1)

    def value(self, up: int, held: Array | int = 0) -> float:
        """The value of insuring. `held` counts the seat's cards, by denomination."""
        terms = self._terms[up]
        shoe = self._model.shoes[up] - held
        chance = self._naturals.of(up, shoe[None])[0, 0]
        return float(chance * float(terms.net(True)) + (1 - chance) * float(terms.net(False)))

    def house_edge(self) -> float | None:
        """What the house keeps of the money staked, or None if insurance is never offered."""
        staked = 0.0
        net = 0.0
        for up, terms in self._terms.items():
            staked += self._model.chance[up] * float(terms.stake)
            net += self._model.chance[up] * self.value(up)
        return -float(net / staked) if staked else None
