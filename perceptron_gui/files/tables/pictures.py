"""Tables in which each row is a picture, with its label before or after the pixels."""

import math

import numpy as np

from perceptron_gui.files.tables.column import Column
from perceptron_gui.files.tables.layout import Table
from perceptron_gui.files.tables.names import is_id_name

_MIN_SIDE = 7
_COLOURS = 3
_BRIGHT = 200
_WHITE = 255
_MAX_CODE = 64  # classes are numbered with small numbers, and pixels go up to 255
_BLANK = 0.8  # of the rows


def picture_columns(table: Table) -> list[Column]:
    """The pixels and the label; none if the table is not one of pictures."""
    columns = list(table.columns)
    if table.has_header:
        columns = [c for c in columns if c.heading and not is_id_name(c.heading)]
    pixels = len(columns) - 1
    if pixels < _MIN_SIDE**2:
        return []
    inner = columns[1:-1]  # pixels, whichever end the label is at
    if not all(c.numeric and c.variety and not c.declared.role for c in inner):
        return []
    square = math.sqrt(pixels).is_integer() or math.sqrt(pixels / _COLOURS).is_integer()
    grey = all(c.whole for c in inner) and _BRIGHT <= max(c.values.max() for c in inner) <= _WHITE
    return columns if square or grey else []


def picture_labels(table: Table) -> list[Column]:
    """The end of the rows that is no pixel, or both if that cannot be told."""
    columns = picture_columns(table)
    ends = [column for column in columns[:1] + columns[-1:] if column.variety > 1]
    codes = [c for c in ends if not c.numeric or (c.whole and c.values.max() < _MAX_CODE)]
    if len(ends) == 1:
        return codes
    outer_pairs = (columns[:2], columns[::-1][:2])
    blank = [pair[0] for pair in outer_pairs if pair and are_blank(pair)]
    return [column for column in codes if column not in blank] or ends


def are_blank(columns: list[Column]) -> bool:
    """Whether nearly all rows have one number in each, as at the edge of a picture."""
    if not all(column.numeric and column.variety for column in columns):
        return False
    return all(np.mean(c.values == np.median(c.values)) >= _BLANK for c in columns)
