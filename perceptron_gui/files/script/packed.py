"""Large arrays in code, as compressed text. Written out, the digits alone would take 10 MB."""

import base64
import io
import zlib
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from perceptron_gui.core.arrays import Bools, Floats
from perceptron_gui.core.dataset import Dataset
from perceptron_gui.core.pictures import Pixels


class Packed:
    """Its `repr` is the call that gives the array back, to the last digit."""

    def __init__(self, values: NDArray[Any]) -> None:
        file = io.BytesIO()
        np.save(file, values)
        self._bytes = zlib.compress(file.getvalue())

    def __repr__(self) -> str:
        return f'unpack("""\n{base64.encodebytes(self._bytes).decode()}""")'

    def in_one_line(self) -> str:
        return f'unpack("{base64.b64encode(self._bytes).decode()}")'


class ScriptPictures:
    """Every picture that a run trains or validates on at some time, once."""

    def __init__(self, datasets: Sequence[Dataset]) -> None:
        self._numbers: dict[bytes, int] = {}
        parts = []
        for dataset in dict.fromkeys(datasets):
            rows = dataset.pixels.only(~dataset.testing)
            new = []
            for row, key in enumerate(rows.fingerprints().tolist()):
                if key not in self._numbers:
                    self._numbers[key] = len(self._numbers)
                    new.append(row)
            parts.append(rows.bytes_at(new))
        self.pixels: Pixels = np.concatenate(parts)

    def numbers(self, dataset: Dataset, members: Bools) -> Floats:
        """A column with the row in `pixels` of each of these pictures."""
        keys = dataset.pixels.only(members).fingerprints().tolist()
        return np.array([self._numbers[key] for key in keys], float)[:, None]
