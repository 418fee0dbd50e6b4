"""Large arrays in a script, as compressed text. Written out, the digits alone would take 10 MB."""

import base64
import io
import zlib
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from perceptron_gui.core.arrays import Floats
from perceptron_gui.core.dataset import Dataset
from perceptron_gui.core.pictures import Pixels


class Packed:
    """Its `repr` is the call that gives the array back, to the last digit."""

    def __init__(self, values: NDArray[Any]) -> None:
        file = io.BytesIO()
        np.save(file, values)
        self._text = base64.encodebytes(zlib.compress(file.getvalue())).decode()

    def __repr__(self) -> str:
        return f'unpack("""\n{self._text}""")'


class ScriptPictures:
    """Every picture that a run trains on at some time, once."""

    def __init__(self, datasets: Sequence[Dataset]) -> None:
        self._numbers: dict[bytes, int] = {}
        parts = []
        for dataset in dict.fromkeys(datasets):
            rows, new = dataset.pixels.only(dataset.training), []
            for row, key in enumerate(rows.fingerprints().tolist()):
                if key not in self._numbers:
                    self._numbers[key] = len(self._numbers)
                    new.append(row)
            parts.append(rows.bytes_at(new))
        self.pixels: Pixels = np.concatenate(parts)

    def numbers(self, dataset: Dataset) -> Floats:
        """A column with the row in `pixels` of each training picture."""
        keys = dataset.pixels.only(dataset.training).fingerprints().tolist()
        return np.array([self._numbers[key] for key in keys], float)[:, None]
