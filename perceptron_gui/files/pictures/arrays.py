"""From arrays of numbers, as idx files, .npz files and tables hold them, to small grey pictures."""

import math
import sys
from dataclasses import dataclass
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

from perceptron_gui.core.cancelling import stop_if_cancelled
from perceptron_gui.core.pictures import INK, PictureFormat, Pixels, Shape, as_bytes, resized
from perceptron_gui.errors import UserError
from perceptron_gui.files.pictures.picture_set import (
    MAX_BYTES,
    MAX_LABEL_BYTES,
    PictureSet,
    check_count,
    check_source_shape,
    damaged,
    edges,
    show_shape,
    small_shape,
)
from perceptron_gui.i18n import _

_CHUNK = 1_000_000  # bytes or values at a time, so that no second copy of a large array is made
_CHANNELS = (1, 3, 4)
_LUMA = np.array([0.299, 0.587, 0.114])  # ITU-R 601, as in Pillow
_SMALLEST_SIDE = 2
_SHORTEST_ROW = 49  # a shorter row of numbers, such as four measurements, is taken for no picture
_SAMPLE = 20  # pictures whose edges tell the shade of the paper
_LIGHT_PAPER = 215  # edges of this grey or lighter are white paper


@dataclass(frozen=True)
class Labelled:
    """An array of pictures as it was stored, with its labels."""

    name: str
    values: NDArray[Any]
    labels: NDArray[Any] | None = None


@dataclass(frozen=True)
class Shades:
    """The stored values that stand for paper and for full ink."""

    paper: float
    ink: float

    def to_bytes(self, values: NDArray[Any]) -> Pixels:
        if values.dtype == np.uint8 and (self.paper, self.ink) == (0, INK):
            return values
        share = (values.astype(float) - self.paper) / (self.ink - self.paper)
        return as_bytes(share.clip(0, 1) * INK)


def read_array(
    file: IO[bytes], name: str, shape: tuple[int, ...], dtype: np.dtype, holds_pictures: bool
) -> NDArray[Any]:
    """The flat values that a header promises. The promise is checked before anything is read."""
    if holds_pictures:
        picture_shape(name, shape)
    limit = MAX_BYTES if holds_pictures else MAX_LABEL_BYTES
    size = math.prod(shape) * dtype.itemsize
    if size <= 0 or any(side < 0 for side in shape):
        raise UserError(_("{name} is empty.").format(name=name))
    if size > limit:
        message = _("{name} unpacks to {size:,} MB. The limit is {limit} MB.")
        raise UserError(message.format(name=name, size=size // 10**6, limit=limit // 10**6))
    data = bytearray()
    while len(data) < size:
        stop_if_cancelled()
        chunk = file.read(min(_CHUNK, size - len(data)))
        if not chunk:
            raise damaged(name)
        data += chunk
    if file.read(1):  # reaching the end also makes gzip and zip test their checksums
        raise damaged(name)
    return np.frombuffer(data, dtype)


def picture_shape(name: str, stored: tuple[int, ...]) -> Shape:
    """The height and width of the pictures in an array of this shape, if it is within limits."""
    match stored:
        case (_count, size) if size >= _SHORTEST_ROW and math.isqrt(size) ** 2 == size:
            shape = (math.isqrt(size), math.isqrt(size))
        case (_count, height, width):
            shape = (height, width)
        case (_count, height, width, channels) if channels in _CHANNELS:
            shape = (height, width)
        case (_count, channels, height, width) if channels in _CHANNELS:
            shape = (height, width)
        case _:
            shape = (0, 0)
    if min(shape) < _SMALLEST_SIDE:
        message = _(
            "{name} has the shape {shape}. Pictures need (count, height, width), with or without "
            "colour channels, or one row for each square picture."
        )
        advice = _("Save other data as a CSV file, with a row for each point.")
        raise UserError(f"{message.format(name=name, shape=stored)} {advice}")
    check_source_shape(name, shape)
    check_count(stored[0], small_shape(shape))
    return shape


def picture_set_of(training: Labelled, test: Labelled | None = None) -> PictureSet:
    """The test pictures get the same treatment as the training pictures."""
    stored = _with_channels(training)
    shape = (stored.shape[1], stored.shape[2])
    shades = shades_of(training)
    notes = []
    if stored.shape[3] > 1:
        notes.append(_("Coloured pictures were made grey."))
    if small_shape(shape) != shape:
        message = _("The pictures were made smaller, from {old} to {new} pixels.")
        notes.append(message.format(old=show_shape(shape), new=show_shape(small_shape(shape))))
    if shades.paper > shades.ink:
        notes.append(_("The paper is light, so dark ink was given the high values."))
    held_out = None
    if test is not None:
        if _with_channels(test).shape[1:3] != shape:
            message = _("The pictures in {first} and {second} differ in size.")
            raise UserError(message.format(first=training.name, second=test.name))
        held_out = PictureSet(_small_and_grey(test, shades), _labels(test))
        message = _("The pictures in {name} are the test pictures.")
        notes.append(message.format(name=test.name))
    pictures = _small_and_grey(training, shades)
    scale = (shades.paper, shades.ink)
    return PictureSet(pictures, _labels(training), notes=tuple(notes), test=held_out, shades=scale)


def pictures_like(source: Labelled, picture: PictureFormat) -> Pixels:
    """More pictures, treated as those of a dataset were: one for each row, or each 2-D array."""
    values = source.values
    if values.ndim == 2 and values.shape[1] == picture.height * picture.width:
        source = Labelled(source.name, values.reshape(len(values), *picture.shape))
    shape = picture_shape(source.name, source.values.shape)
    if small_shape(shape) != picture.shape:
        message = _("The pictures in {name} have {found} pixels, but {wanted} are needed.")
        sizes = {"found": show_shape(shape), "wanted": show_shape(picture.shape)}
        raise UserError(message.format(name=source.name, **sizes))
    if not len(values):
        return np.zeros((0, *picture.shape), np.uint8)
    if picture.shades:
        return _small_and_grey(source, Shades(*picture.shades))
    blank = not _with_channels(source).any()
    return _small_and_grey(source, Shades(0, INK) if blank else shades_of(source))


def shades_of(source: Labelled) -> Shades:
    """One scale for all pixels, whether they go from 0 to 1, 16 or 255, or from −1 to 1."""
    stored = _with_channels(source)
    low = min(0.0, float(stored.min()))
    high = float(stored.max())
    if high == low:
        raise UserError(_("Every picture in {name} is blank.").format(name=source.name))
    for usual in (1, INK):
        if usual / 2 < high <= usual:
            high = usual
    sample = stored[:: max(1, len(stored) // _SAMPLE)]
    rims = np.moveaxis(edges(np.moveaxis(sample, 3, 1)), 1, 2)  # (pictures, pixels, channels)
    if np.median(Shades(low, high).to_bytes(_grey(rims))) >= _LIGHT_PAPER:
        return Shades(paper=high, ink=low)
    return Shades(paper=low, ink=high)


def _with_channels(source: Labelled) -> NDArray[Any]:
    """(count, height, width, 1 or 3), without copying."""
    values = source.values
    shape = picture_shape(source.name, values.shape)
    if values.dtype.kind not in "buif":
        raise UserError(_("{name} does not hold numbers.").format(name=source.name))
    if not (math.isfinite(values.min()) and math.isfinite(values.max())):
        message = _("{name} has pixels that are missing or infinite.")
        raise UserError(message.format(name=source.name))
    if values.ndim < 4:
        return values.reshape(len(values), *shape, 1)
    if values.shape[3] not in _CHANNELS:
        values = np.moveaxis(values, 1, 3)
    return values[..., :3]


def _grey(stored: NDArray[Any]) -> NDArray[Any]:
    return stored[..., 0] if stored.shape[-1] == 1 else stored @ _LUMA


def _small_and_grey(source: Labelled, shades: Shades) -> Pixels:
    stored = _with_channels(source)
    shape = small_shape((stored.shape[1], stored.shape[2]))
    pictures = np.empty((len(stored), *shape), np.uint8)
    step = max(1, _CHUNK // stored[0].size)
    for start in range(0, len(stored), step):
        stop_if_cancelled()
        part = stored[start : start + step]
        # One large picture is converted in bands, since as numbers it takes eight times the room.
        bands = np.array_split(part, part.size // _CHUNK + 1, axis=1)
        chunk = np.concatenate([shades.to_bytes(_grey(band)) for band in bands], axis=1)
        if chunk.shape[1:] != shape:
            chunk = np.array([resized(picture, shape) for picture in chunk])
        pictures[start : start + step] = chunk
    return pictures


def _labels(source: Labelled) -> NDArray[Any] | None:
    labels = source.labels
    if labels is None:
        return None
    if labels.ndim == 2 and 1 in labels.shape:
        labels = labels.ravel()
    elif labels.ndim == 2 and _is_one_hot(labels):
        labels = labels.argmax(axis=1)
    if labels.ndim != 1 or labels.dtype.kind not in "buifSU":
        message = _("The labels for {name} must be one number or word for each picture.")
        raise UserError(message.format(name=source.name))
    if len(labels) != len(source.values):
        message = _("{name} has {pictures:,} pictures, but there are {labels:,} labels.")
        counts = {"pictures": len(source.values), "labels": len(labels)}
        raise UserError(message.format(name=source.name, **counts))
    if labels.dtype.kind == "S":
        return np.strings.decode(labels, "utf-8", "replace")
    labels = labels.astype(labels.dtype.newbyteorder("="))
    # numpy does not check that the numbers in its text stand for characters.
    if labels.dtype.kind == "U" and labels.view(np.uint32).max() > sys.maxunicode:
        raise damaged(source.name)
    return labels


def _is_one_hot(labels: NDArray[Any]) -> bool:
    if labels.dtype.kind not in "buif":
        return False
    ones = labels == 1
    return bool((ones | (labels == 0)).all() and (ones.sum(axis=1) == 1).all())
