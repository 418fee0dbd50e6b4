"""One PNG or JPEG file, fitted to the pictures that a network takes."""

import warnings
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps, UnidentifiedImageError

from perceptron_gui.core.cancelling import stop_if_cancelled
from perceptron_gui.core.pictures import INK, Pixels, Shape, resized
from perceptron_gui.errors import UserError
from perceptron_gui.files.pictures.ink import centred_ink, ink_in_place
from perceptron_gui.files.pictures.picture_set import (
    check_source_shape,
    damaged,
    edge_level,
    show_shape,
    too_many_pixels,
)
from perceptron_gui.files.system_errors import unreadable
from perceptron_gui.files.unpacking import within_memory
from perceptron_gui.i18n import _

_WORKING_SIDE = 384  # enough to keep a thin line
_COLOUR_TOLERANCE = 12  # between a grey pixel's red, green and blue


@dataclass(frozen=True)
class Opened:
    grey: Pixels  # upright, and no larger than is useful
    coloured: bool


def read_picture(path: Path, shape: Shape, fill: float | None) -> tuple[Pixels, list[str]]:
    """The picture, and notes on what was done. A `fill` of None is for photographs."""
    opened = open_image(path)
    grey = opened.grey
    notes = [_("Coloured pictures were made grey.")] if opened.coloured else []
    if fill is not None and edge_level(grey) > INK / 2:
        notes.append(_("The paper is light, so dark ink was given the high values."))
    if grey.shape == shape:
        return (grey if fill is None else ink_in_place(grey)), notes
    if fill is None:
        notes.append(_("The pictures were scaled to {size} pixels.").format(size=show_shape(shape)))
        return resized(grey, shape), notes
    message = _("The drawings were centred and scaled to {size} pixels, and thin lines thickened.")
    notes.append(message.format(size=show_shape(shape)))
    return centred_ink(grey, shape, fill), notes


def open_image(path: Path) -> Opened:
    stop_if_cancelled()
    try:
        with within_memory(path):
            return _opened(_decode(path))
    except OSError as error:
        raise unreadable(path, error) from None


def _decode(path: Path) -> Image.Image:
    # Pillow warns of large pictures and of faulty EXIF data. Neither is for users to read.
    with path.open("rb") as file, warnings.catch_warnings(action="ignore"):
        try:
            image = Image.open(file, formats=("PNG", "JPEG"))
            check_source_shape(path.name, (image.height, image.width))
            image.draft(None, (_WORKING_SIDE, _WORKING_SIDE))
            image.load()
            ImageOps.exif_transpose(image, in_place=True)
            return image
        except (UserError, MemoryError):
            raise
        except Image.DecompressionBombError:
            raise too_many_pixels(path.name) from None
        except UnidentifiedImageError:
            message = _("{name} is not a PNG or JPEG picture.")
            raise UserError(message.format(name=path.name)) from None
        except Exception:  # on damaged bytes, Pillow raises errors of nearly every kind
            raise damaged(path.name) from None


def _opened(image: Image.Image) -> Opened:
    if image.mode.startswith("I"):  # 16 bits of grey, which convert() would cut off at 255
        image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
    if image.mode != "L" or image.has_transparency_data:
        image = image.convert("RGBA")
    scale = min(1, _WORKING_SIDE / max(image.size))
    width, height = (max(1, round(side * scale)) for side in image.size)
    image = image.resize((width, height), Image.Resampling.BOX)
    if image.mode == "L":
        return Opened(np.asarray(image), coloured=False)
    image = Image.alpha_composite(Image.new("RGBA", image.size, _backing(image)), image)
    red, green, blue, _alpha = (np.asarray(band, np.int16) for band in image.split())
    colour = max(np.abs(red - green).max(), np.abs(green - blue).max())
    return Opened(np.asarray(image.convert("L")), bool(colour > _COLOUR_TOLERANCE))


def _backing(image: Image.Image) -> str:
    """What to put behind transparent parts: white, unless the ink on them is light."""
    opacity = np.asarray(image.getchannel("A")) / INK
    if not 0 < opacity.mean() < 0.5:
        return "white"
    ink = np.average(np.asarray(image.convert("L")), weights=opacity)
    return "black" if ink > INK / 2 else "white"
