"""A table of points, told as the changes to the table before it."""

import numpy as np

from perceptron_gui.core.arrays import Bools, Floats, Ints

_WORTH_A_SEARCH = 100  # fewer unplaced rows than this are simply repeated
_NARROW = 16  # columns


def difference(table: Floats, previous: Floats) -> tuple[Floats, Ints]:
    """The new rows, and the [start, length] pieces of `previous` and them that make `table`."""
    sources = _find_rows(bits(table), bits(previous))
    new = sources < 0
    sources[new] = len(previous) + np.arange(np.count_nonzero(new))
    starts = np.flatnonzero(np.diff(sources, prepend=-2) != 1)
    return table[new], np.column_stack([sources[starts], np.diff(starts, append=len(table))])


def bits(table: Floats) -> Ints:
    return np.ascontiguousarray(table, dtype=np.float64).view(np.uint64)


def _same(first: Ints, second: Ints) -> Bools:
    if first.shape[1] > _NARROW:
        return np.asarray((first == second).all(axis=1))
    # Column by column, since numpy is slow along a short last axis.
    same: Bools = np.logical_and.reduce([a == b for a, b in zip(first.T, second.T, strict=True)])
    return same


def _find_rows(table: Ints, previous: Ints) -> Ints:
    """Where each row of `table` is in `previous`, or −1."""
    sources = np.full(len(table), -1)
    shared = min(len(table), len(previous))
    if not shared:
        return sources
    # Most edits leave a row as far from the top, or else from the bottom, as it was.
    ends = np.flatnonzero(_same(table[-shared:], previous[-shared:]))
    sources[ends + len(table) - shared] = ends + len(previous) - shared
    tops = np.flatnonzero(_same(table[:shared], previous[:shared]))
    sources[tops] = tops
    rest = np.flatnonzero(sources < 0)
    if len(rest) >= _WORTH_A_SEARCH:  # as after a stroke of the eraser
        keys = _hashes(previous)
        order = keys.argsort(kind="stable")
        places = keys[order].searchsorted(_hashes(table[rest]))
        found = order[np.minimum(places, len(order) - 1)]
        sources[rest] = np.where(_same(table[rest], previous[found]), found, -1)
    return sources


def _hashes(rows: Ints) -> Ints:
    hashes = np.zeros(len(rows), dtype=np.uint64)
    for column in rows.T:
        hashes = (hashes ^ hashes >> 32 ^ column) * np.uint64(0x9E3779B97F4A7C15)
    return hashes
