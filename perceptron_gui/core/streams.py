"""One seed gives a stream of random numbers for each purpose, so that no use disturbs another."""

from enum import IntEnum


class Stream(IntEnum):
    """Used as in `default_rng([seed, Stream.SPLIT])`. Saved runs depend on these numbers."""

    INITIAL_WEIGHTS = 1
    SPLIT = 2
    BATCH_ORDER = 3
    GRADIENT_CHECK = 4
    DROPOUT = 5
    TRAINING_SIZES = 7
