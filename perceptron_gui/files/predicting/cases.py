"""What one file holds to be predicted, in the form of the training data."""

from dataclasses import dataclass, field

from perceptron_gui.core.arrays import Floats
from perceptron_gui.core.pictures import Pixels
from perceptron_gui.i18n import N_

# The names of IDs that no column gives.
ROW = N_("row")
PICTURE = N_("picture")


@dataclass(frozen=True)
class Cases:
    """Rows or pictures. The dictionaries go by their position."""

    file: str  # empty where the IDs are names of files
    id_name: str
    ids: list[str]
    values: Floats | Pixels  # points (n, columns), or pictures (n, height, width)
    reasons: dict[int, str] = field(default_factory=dict)  # why there can be no prediction
    remarks: dict[int, str] = field(default_factory=dict)  # what to know about a prediction
    notes: tuple[str, ...] = ()  # about the whole file
    fillable: int = 0  # rows that only gaps keep from being predicted


def numbered(count: int) -> list[str]:
    return [str(number) for number in range(1, count + 1)]
