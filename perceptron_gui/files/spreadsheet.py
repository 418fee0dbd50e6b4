"""CSV that Excel opens correctly."""

import codecs
import csv
import math
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from perceptron_gui.files.atomic import atomic_write

FORMULA = re.compile(r"[\t\r]|\s*[=+\-@＝＋－＠]")  # how one begins
_SIGNED_NUMBER = re.compile(r"[+-](\d+\.?\d*|\.\d+)([eE][+-]?\d+)?")


def write_csv(path: Path, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Numbers keep every digit, None and NaN become empty cells, and text is never a formula."""
    with atomic_write(path) as file:
        # Without a byte-order mark, Excel reads the system's code page and garbles Chinese.
        writer = csv.writer(codecs.getwriter("utf-8-sig")(file, "replace"))
        writer.writerow(map(as_cell, header))
        writer.writerows(map(as_cell, row) for row in rows)


def as_cell(value: object) -> object:
    if isinstance(value, float):
        if math.isinf(value):
            return as_cell(str(value))
        return None if math.isnan(value) else float(value)
    if isinstance(value, str) and FORMULA.match(value) and not _SIGNED_NUMBER.fullmatch(value):
        return "'" + value
    return value
