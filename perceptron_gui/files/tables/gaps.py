"""Filling the gaps in a table's inputs with values that only the training points decide."""

import numpy as np

from perceptron_gui.core.arrays import Bools, Floats
from perceptron_gui.errors import UserError
from perceptron_gui.files.tables.column import Column
from perceptron_gui.files.tables.proposal import Choice
from perceptron_gui.i18n import _

_WORTH_FILLING = 0.1  # of the rows


def rows_to_fill(choice: Choice) -> int:
    """How many rows filling would save; 0 if they are too few for it to be offered."""
    if not choice.inputs or not choice.labels:
        return 0
    gappy = np.any([column.lacking for column in choice.inputs], axis=0)
    unlabelled = np.any([column.lacking for column in choice.labels], axis=0)
    count = int(np.count_nonzero(gappy & ~unlabelled))
    return count if count > _WORTH_FILLING * len(choice.labels[0].rows) else 0


def filler(column: Column, values: Floats, training: Bools) -> float:
    """The median of the training rows' numbers, or the position of their most common word."""
    known = values[training & ~np.isnan(values)]
    if not len(known):
        message = _("No training point has a value in “{column}”, so its gaps cannot be filled.")
        raise UserError(message.format(column=column.name))
    return usual_value(known, column.numeric)


def usual_value(values: Floats, numeric: bool) -> float:
    return float(np.median(values) if numeric else np.bincount(values.astype(int)).argmax())
