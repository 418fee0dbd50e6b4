"""Dropout, inverted as in PyTorch. Only a pass that trains has it: no score or prediction does."""

from typing import NamedTuple

import numpy as np

from perceptron_gui.core.arrays import Bools, Floats, Ints
from perceptron_gui.core.streams import Stream


class Dropout(NamedTuple):
    """Which hidden neurons one update keeps, for each point of its batch."""

    chance: float  # p, that a neuron is dropped
    masks: list[Bools]  # (points, neurons) for each hidden layer; True where the neuron is kept

    def apply(self, layer: int, values: Floats) -> Floats:
        """values · m / (1 − p): for a going forward, and for δ going back. Also for a stack."""
        return np.where(self.masks[layer], values / (1 - self.chance), 0.0)

    def take(self, places: slice | Ints) -> "Dropout":
        return Dropout(self.chance, [mask[places] for mask in self.masks])


def draw(chance: float, hidden: tuple[int, ...], seed: int, step: int, places: range) -> Dropout:
    """For these places in the batch of the update that follows `step` earlier ones.

    It depends on nothing else, so any step can be recomputed. Each point takes the next row of
    random numbers, so a batch has the same masks whether it is taken whole or in chunks.
    """
    neurons = sum(hidden)
    numbers = np.random.PCG64([seed, Stream.DROPOUT, step])
    numbers.advance(places.start * neurons)
    kept = np.random.Generator(numbers).random((len(places), neurons)) >= chance
    return Dropout(chance, np.split(kept, np.cumsum(hidden[:-1], dtype=int), axis=1))
