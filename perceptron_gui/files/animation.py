"""A GIF of the training: which steps it shows, and the file."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from PIL import Image, ImageColor

from perceptron_gui.core.run import Progress, Run
from perceptron_gui.errors import UserError
from perceptron_gui.files.atomic import atomic_write
from perceptron_gui.i18n import _

FRAMES = 60
_FRAME_MS = 100
_SLOWEST_FRAME_MS = 500
_FIRST_MS = 700
_LAST_MS = 2000
_TICK_MS = 10  # a GIF counts time in these


def animation_steps(run: Run, frames: int = FRAMES) -> list[int]:
    """From the start to the end of the timeline; closer at first, where most is learned."""
    last = run.head.step
    if not last:
        raise UserError(_("There is no training to show yet. Train first."))
    count = min(frames, last + 1)
    spare = (last + 1 - count) * np.linspace(0, 1, count) ** 2
    return [k + round(extra) for k, extra in enumerate(spare.tolist())]


def from_rgbx(pixels: bytes, size: tuple[int, int]) -> Image.Image:
    return Image.frombytes("RGB", size, pixels, "raw", "RGBX")


class Palette:
    """The colours of all the frames. With a palette each, they would flicker and be larger."""

    def __init__(self, samples: Sequence[Image.Image], paper: str) -> None:
        pixels = Image.fromarray(np.concatenate([np.asarray(sample) for sample in samples]))
        # Common colours keep the regions smooth, and distant ones keep thin lines true.
        shares = {Image.Quantize.MEDIANCUT: 128, Image.Quantize.MAXCOVERAGE: 127}
        self._colours = [
            value
            for method, count in shares.items()
            for value in pixels.quantize(count, method).getpalette() or ()
        ]
        self._lookup = Image.new("P", (1, 1))
        self._lookup.putpalette(self._colours)
        # Pillow's lookup is approximate, and a slide would show paper that is not quite white.
        at = 3 * self.reduce(Image.new("RGB", (1, 1), paper)).tobytes()[0]
        self._colours[at : at + 3] = ImageColor.getrgb(paper)[:3]

    def reduce(self, image: Image.Image) -> Image.Image:
        reduced = image.quantize(palette=self._lookup, dither=Image.Dither.NONE)
        reduced.putpalette(self._colours)
        return reduced


def write_gif(path: Path, images: Sequence[Image.Image], progress: Progress) -> None:
    """It loops, and rests on its first and last frames."""
    stretched = _FRAME_MS * FRAMES // len(images)  # few frames take as long as many
    pace = min(_SLOWEST_FRAME_MS, max(_FRAME_MS, stretched - stretched % _TICK_MS))

    def rest() -> Iterator[Image.Image]:
        for k, image in enumerate(images[1:], 1):
            progress(k / len(images))
            yield image

    durations = [_FIRST_MS, *[pace] * (len(images) - 2), _LAST_MS]
    with atomic_write(path) as file:
        images[0].save(file, "GIF", save_all=True, append_images=rest(), duration=durations, loop=0)
        progress(1.0)
