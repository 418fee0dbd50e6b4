"""Pictures in a .perceptron file. Each is stored once, as bytes, and tables give its number.

The built-in digits are not stored at all.
"""

from collections.abc import Iterator

import numpy as np

from perceptron_gui.core.arrays import Ints
from perceptron_gui.core.digits import digit_rows
from perceptron_gui.core.pictures import Pixels
from perceptron_gui.core.pixel_rows import PixelRows, Source
from perceptron_gui.files.experiment.schema import PictureSetRecord, require

MAX_SETS = 1_000  # each takes memory, even if it has no pictures of its own


class _SetWriter:
    """Numbers the pictures of one source, and those added to it, as they are first used."""

    def __init__(self, source: Source) -> None:
        self.built_in = source is digit_rows().source
        self.pixels: int = source.rows.shape[1]
        self.parts: list[PixelRows] = []  # what must be stored
        self._first = len(source.rows) if self.built_in else 0  # the first stored one's number
        self._of_source = np.full(len(source.rows), -1)  # −1 until it is stored
        self._of_source[: self._first] = np.arange(self._first)
        self._of_added: dict[bytes, int] = {}

    @property
    def count(self) -> int:
        return sum(map(len, self.parts))

    def numbers(self, rows: PixelRows) -> Ints:
        is_added = rows.places >= len(self._of_source)
        numbers = np.empty(len(rows), int)
        numbers[~is_added] = self._source_numbers(rows.only(~is_added))
        numbers[is_added] = self._added_numbers(rows.only(is_added))
        return numbers

    def _source_numbers(self, rows: PixelRows) -> Ints:
        """A picture of the source is known by its place there."""
        new = rows.only(self._of_source[rows.places] < 0)
        self._of_source[new.places] = self._store(new)
        return self._of_source[rows.places]

    def _added_numbers(self, rows: PixelRows) -> list[int]:
        """A picture that was added is known by its pixels."""
        keys = [picture.tobytes() for picture in rows.bytes_at(slice(None))]
        new = {key: row for row, key in enumerate(keys) if key not in self._of_added}
        stored = self._store(rows.only(list(new.values())))
        self._of_added.update(zip(new, stored.tolist(), strict=True))
        return [self._of_added[key] for key in keys]

    def _store(self, rows: PixelRows) -> Ints:
        numbers = self._first + self.count + np.arange(len(rows))
        if len(rows):
            self.parts.append(rows)
        return numbers


class PictureWriter:
    def __init__(self) -> None:
        self._sets: dict[Source, _SetWriter] = {}

    def add(self, rows: PixelRows) -> tuple[int, Ints]:
        """The position of their set in `records`, and each picture's number in that set."""
        if rows.source not in self._sets:
            self._sets[rows.source] = _SetWriter(rows.source)
        return list(self._sets).index(rows.source), self._sets[rows.source].numbers(rows)

    @property
    def records(self) -> tuple[PictureSetRecord, ...]:
        return tuple(
            PictureSetRecord(digits=each.built_in, count=each.count, pixels=each.pixels)
            for each in self._sets.values()
        )

    def chunks(self) -> Iterator[Pixels]:
        for each in self._sets.values():
            for part in each.parts:
                yield from part.chunks()


def read_picture_sets(records: tuple[PictureSetRecord, ...], content: bytearray) -> list[PixelRows]:
    """All the pictures of each set, in the order of their numbers."""
    require(len(records) <= MAX_SETS, "pictures")
    unread = np.frombuffer(content, np.uint8)
    sets = []
    for record in records:
        own, unread = np.split(unread, [record.count * record.pixels])
        stored = own.reshape(record.count, record.pixels)
        if record.digits:
            require(record.pixels == digit_rows().shape[1], "pictures")
            sets.append(digit_rows().with_bytes(stored))
        else:
            sets.append(PixelRows.of(stored))
    return sets
