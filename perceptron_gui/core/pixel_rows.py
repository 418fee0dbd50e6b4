"""Pictures as rows of numbers, kept as bytes that every version of the data shares.

As numbers, all of MNIST would take 440 MB, and as much again after each edit.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from hashlib import sha256
from typing import Any, Self

import numpy as np
from numpy.lib.mixins import NDArrayOperatorsMixin
from numpy.typing import ArrayLike, NDArray

from perceptron_gui.core.arrays import Floats, Ints
from perceptron_gui.core.pictures import INK, Pixels, as_bytes

_CHUNK = 1_000  # pictures at a time
_FLOAT64 = np.dtype(float)


@dataclass(frozen=True, eq=False)
class Source:
    """Pictures as they were read."""

    rows: Pixels  # (pictures, pixels)

    @cached_property
    def fingerprints(self) -> NDArray[np.void]:
        return _fingerprints(self.rows)


def _fingerprints(rows: Pixels) -> NDArray[np.void]:
    digests = b"".join(sha256(row.tobytes()).digest()[:16] for row in rows)
    return np.frombuffer(digests, "V16")


@dataclass(frozen=True, eq=False)
class PixelRows(NDArrayOperatorsMixin):
    """Reads like a (pictures, pixels) array of (byte / 255 − centre) / scale.

    Indexing works out only the rows that are asked for. Anything else works out all of them.
    """

    source: Source
    added: Pixels  # the few that came later
    places: Ints  # of each row, in `source` followed by `added`
    centre: float = 0.0
    scale: float = 1.0
    dtype: np.dtype[Any] = _FLOAT64

    ndim = 2

    @classmethod
    def of(cls, rows: Pixels) -> Self:
        return cls(Source(rows), rows[:0], np.arange(len(rows)))

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.places), self.source.rows.shape[1]

    @property
    def size(self) -> int:
        return len(self.places) * int(self.source.rows.shape[1])

    def __len__(self) -> int:
        return len(self.places)

    def __getitem__(self, which: Any) -> Any:
        if not isinstance(which, tuple):
            return self._numbers(self.bytes_at(which))
        rows, *columns = which
        return self._numbers(self.bytes_at(rows)[..., *columns])

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        return np.asarray(self[:], dtype)

    def __array_ufunc__(self, ufunc: Any, method: Any, *inputs: Any, **options: Any) -> Any:
        arrays = [each[:] if isinstance(each, PixelRows) else each for each in inputs]
        return getattr(ufunc, method)(*arrays, **options)

    def __getattr__(self, name: str) -> Any:
        """An array's methods, such as `max`."""
        if name.startswith("_") or not hasattr(np.ndarray, name):
            raise AttributeError(name)
        return getattr(self[:], name)

    def bytes_at(self, which: Any) -> Pixels:
        places: Ints = self.places[which]
        is_added = places >= len(self.source.rows)
        if not is_added.any():
            return self.source.rows.take(places, axis=0)
        found = np.empty((*places.shape, self.source.rows.shape[1]), np.uint8)
        found[~is_added] = self.source.rows[places[~is_added]]
        found[is_added] = self.added[places[is_added] - len(self.source.rows)]
        return found

    def chunks(self) -> Iterator[Pixels]:
        """The bytes of all the rows, in order."""
        for start in range(0, len(self), _CHUNK):
            yield self.bytes_at(slice(start, start + _CHUNK))

    def fingerprints(self) -> NDArray[np.void]:
        """16 bytes for each row, which only the same picture has."""
        return np.concatenate([self.source.fingerprints, _fingerprints(self.added)])[self.places]

    def only(self, which: Any) -> Self:
        return replace(self, places=self.places[which])

    def extended(self, rows: ArrayLike) -> Self:
        """With more rows of numbers from 0 to 1."""
        return self.with_bytes(as_bytes(np.clip(rows, 0, 1) * INK))

    def with_bytes(self, new: Pixels) -> Self:
        places = len(self.source.rows) + len(self.added) + np.arange(len(new))
        added = np.concatenate([self.added, new])
        return replace(self, added=added, places=np.append(self.places, places))

    def same_as(self, other: "PixelRows") -> bool:
        if self.shape != other.shape:
            return False
        own = self
        theirs = other
        if self.source is other.source:  # so most rows need no look
            unsure = (self.places != other.places) | (self.places >= len(self.source.rows))
            own = self.only(unsure)
            theirs = other.only(unsure)
        return all(map(np.array_equal, own.chunks(), theirs.chunks()))

    def rows_like(self, picture: Pixels) -> Ints:
        """The rows that are this picture."""
        # Its darkest pixel rules out most of the others.
        darkest = int(picture.argmax())
        shades = np.concatenate([self.source.rows[:, darkest], self.added[:, darkest]])
        likely = np.flatnonzero(shades[self.places] == picture[darkest])
        same: Ints = likely[(self.bytes_at(likely) == picture).all(axis=1)]
        return same

    def spread(self) -> tuple[float, float]:
        """The mean and the standard deviation of all the pixels together, from 0 to 1."""
        total = squares = 0
        for chunk in self.chunks():  # whole numbers, so that the sums are exact
            total += int(chunk.sum(dtype=np.uint64))
            squares += int(np.square(chunk, dtype=np.uint16).sum(dtype=np.uint64))
        all_inked = max(1, self.size) * INK  # the total if every pixel had full ink
        mean = total / all_inked
        std = float(squares * self.size - total**2) ** 0.5 / all_inked
        return mean, std

    def _numbers(self, shades: Pixels) -> Floats:
        if (self.centre, self.scale) == (0, 1):
            values = shades.astype(self.dtype)
            values /= INK
            return values
        of_each_shade = (np.arange(INK + 1) / INK - self.centre) / self.scale
        return of_each_shade.astype(self.dtype).take(shades)
