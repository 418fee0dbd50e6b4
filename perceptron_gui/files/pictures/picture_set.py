"""What every reader of pictures returns, and the limits that they share."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from perceptron_gui.core.pictures import MAX_PIXELS, Pixels, Shape, usual_fill
from perceptron_gui.core.settings import MAX_POINTS
from perceptron_gui.errors import UserError
from perceptron_gui.i18n import _

MAX_SIDE = 32  # a picture with a longer side is made smaller,
SMALL_SIDE = 28  # to this
MAX_SOURCE_PIXELS = 64_000_000  # in one picture, before it is made small
MAX_LABEL_BYTES = 50_000_000  # of all labels: 60 letters for each of the most pictures
_MAX_SOURCE_SIDE = 65_535  # as in JPEG; each line of a picture costs memory of its own
MAX_BYTES = 500_000_000  # of one array, unpacked
_BLANK = 10  # the highest value that still counts as paper


@dataclass(frozen=True)
class PictureSet:
    pictures: Pixels  # (n, height, width)
    labels: NDArray[Any] | None = None
    names: tuple[str, ...] = ()  # one for each picture, or none
    notes: tuple[str, ...] = ()  # what was done, for the user to read
    test: "PictureSet | None" = None
    shades: tuple[float, float] | None = None  # paper and full ink, if they were read as numbers
    fill: float | None = None  # if the reader centred and scaled them itself
    omissions: tuple[str, ...] = ()  # those of the notes that name what was left out


def fill_for(pictures: Pixels) -> float | None:
    """How large a new drawing must be to match these pictures. None if they are no drawings."""
    if edge_level(pictures) > _BLANK:
        return None
    return usual_fill(pictures)


def edge_level(pictures: Pixels) -> float:
    """The usual grey along the edges of one picture or many. In a drawing, that is the paper."""
    return float(np.median(edges(pictures)))


def edges(pictures: Pixels) -> Pixels:
    sides = (pictures[..., 0, :], pictures[..., -1, :], pictures[..., 0], pictures[..., -1])
    return np.concatenate(sides, axis=-1)


def small_shape(shape: Shape) -> Shape:
    if max(shape) <= MAX_SIDE:
        return shape
    scale = SMALL_SIDE / max(shape)
    return max(1, round(shape[0] * scale)), max(1, round(shape[1] * scale))


def show_shape(shape: Shape) -> str:
    """Width first, as sizes of pictures are usually given."""
    return f"{shape[1]}×{shape[0]}"


def check_count(count: int, shape: Shape) -> None:
    """`shape` is that of the pictures once they are small."""
    limit = min(MAX_POINTS, MAX_PIXELS // (shape[0] * shape[1]))
    if count > limit:
        message = _("There are {count:,} pictures. With {size} pixels, the limit is {limit:,}.")
        raise UserError(message.format(count=count, size=show_shape(shape), limit=limit))


def check_source_shape(name: str, shape: Shape) -> None:
    if shape[0] * shape[1] > MAX_SOURCE_PIXELS:
        raise too_many_pixels(name)
    if max(shape) > _MAX_SOURCE_SIDE:
        message = _("{name} is too large. A picture's side may have up to {limit:,} pixels.")
        raise UserError(message.format(name=name, limit=_MAX_SOURCE_SIDE))


def too_many_pixels(name: str) -> UserError:
    message = _("{name} is too large. A picture may have up to {limit} million pixels.")
    return UserError(message.format(name=name, limit=MAX_SOURCE_PIXELS // 10**6))


def damaged(name: str) -> UserError:
    return UserError(_("{name} is damaged or incomplete.").format(name=name))
