"""Telling ink from paper in a drawing that was scanned, photographed or made on a screen."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from PIL import Image

from perceptron_gui.core.arrays import Floats
from perceptron_gui.core.pictures import (
    INK,
    PEN,
    Pixels,
    Shape,
    as_bytes,
    centred,
    ink_size,
    resized,
)
from perceptron_gui.files.pictures.picture_set import edge_level, edges

_EVEN = 3  # grey levels by which the paper of a drawing made on a screen may vary
_EVEN_EDGE = 0.7  # the share of the edge that is so even on such paper
_PLAIN = 0.12  # of the strongest contrast; a pixel with less is plain paper
_PLAIN_SHARE = 0.8  # of the pixels, which a drawing has at least
_PLAIN_SHARE_ON_EVEN_PAPER = 0.5
_WIDEST_LIGHTING = 0.3 * INK  # from the darker to the lighter parts of the paper
_BLACKBOARD = 70  # a photograph that is mostly darker than this has light ink
_FAINTEST_INK = 8  # grey levels from the paper
_NOISE_MARGIN = 3  # ink is this many times as far from the paper as the paper's grain
_SMUDGE = 0.35  # of the strongest ink; what is fainter is taken for paper
_SMUDGE_ON_EVEN_PAPER = 0.15  # lower, because a hairline's strength varies once it is made small
_COARSE = 48  # pixels a side at which the lighting is measured
_WIDEST_STROKE = 9  # of those pixels; a wider dark area is a shadow
_STRAY = 0.02  # the share of the ink on each side that may be specks
_CANVAS = 96  # pixels a side at which thin lines are made thicker


def is_drawing(grey: Pixels) -> bool:
    """Whether most of the picture is plain paper."""
    paper = _paper(grey)
    low, high = np.percentile(paper, (20, 80))
    contrast = np.abs(grey - paper)
    plain = contrast <= max(_PLAIN * contrast.max(), _EVEN)
    share_needed = _PLAIN_SHARE_ON_EVEN_PAPER if _has_even_paper(grey) else _PLAIN_SHARE
    return bool(plain.mean() > share_needed and high - low < _WIDEST_LIGHTING)


def ink_in_place(grey: Pixels) -> Pixels:
    """For a picture that has the right size already. Light ink on black stays as it is."""
    paper = edge_level(grey)
    if paper <= INK / 2:
        return grey
    return as_bytes((1 - grey / paper).clip(0, 1) * INK)


def centred_ink(grey: Pixels, shape: Shape, fill: float) -> Pixels:
    """The drawing as the pad would give it: centred, scaled, with lines at least as wide."""
    contrast = np.abs(grey - _paper(grey))
    strongest = contrast.max()
    if strongest < max(_FAINTEST_INK, 2 * _NOISE_MARGIN * np.median(contrast)):
        return np.zeros(shape, np.uint8)
    smudge = _SMUDGE_ON_EVEN_PAPER if _has_even_paper(grey) else _SMUDGE
    floor = max(smudge * strongest, _NOISE_MARGIN * np.median(contrast))
    ink = np.where(contrast >= floor, contrast / strongest * INK, 0).astype(np.uint8)
    ink = ink[_without_specks(ink.sum(axis=1)), _without_specks(ink.sum(axis=0))]
    return centred(_thickened(ink, fill), shape, fill)


def _has_even_paper(grey: Pixels) -> bool:
    return bool(np.mean(np.abs(edges(grey) - edge_level(grey)) <= _EVEN) > _EVEN_EDGE)


def _paper(grey: Pixels) -> Floats:
    """The grey that each pixel would have without ink, however unevenly the paper is lit."""
    if _has_even_paper(grey):
        return np.full(grey.shape, edge_level(grey))
    if np.median(grey) < _BLACKBOARD:
        return INK - _light_paper(INK - grey)
    return _light_paper(grey)


def _light_paper(grey: Pixels) -> Floats:
    """Spreading the light wipes out the strokes. Spreading the dark then restores the shadows."""
    coarse = np.asarray(Image.fromarray(grey).resize((_COARSE, _COARSE), Image.Resampling.BOX))
    margin = _WIDEST_STROKE  # so that something dark along an edge counts as a shadow too
    lit = _spread(np.pad(coarse, margin, mode="edge"), _WIDEST_STROKE // 2)
    closed = (INK - _spread(INK - lit, _WIDEST_STROKE // 2))[margin:-margin, margin:-margin]
    paper = np.asarray(Image.fromarray(closed).resize(grey.shape[::-1], Image.Resampling.BILINEAR))
    # A shadow's sharp edge lies somewhere within a coarse pixel, and is no ink.
    shade = INK - _spread(INK - paper, max(grey.shape) // _COARSE + 1)
    return np.maximum(shade, grey).astype(float)


def _spread(picture: Pixels, reach: int) -> Pixels:
    """Each pixel becomes the highest within `reach` of it."""
    picture = np.pad(picture, reach)
    for axis in (0, 1):
        picture = sliding_window_view(picture, 2 * reach + 1, axis=axis).max(axis=-1)
    return picture


def _without_specks(mass: Floats) -> slice:
    """The stretch that holds nearly all the ink, with room for the ends of its strokes."""
    start, end = np.searchsorted(np.cumsum(mass) / mass.sum(), (_STRAY, 1 - _STRAY))
    room = (end - start) // 3 + 2
    return slice(max(0, start - room), end + room + 1)


def _thickened(ink: Pixels, fill: float) -> Pixels:
    """A ballpoint's line would fade to nothing in 20 pixels."""
    canvas = resized(ink, (_CANVAS, _CANVAS)) if max(ink.shape) > _CANVAS else ink
    if not canvas.any():
        return canvas
    inked = np.pad(canvas > _SMUDGE * canvas.max(), 1)
    outline = np.count_nonzero(np.diff(inked, axis=0)) + np.count_nonzero(np.diff(inked, axis=1))
    width = 2 * inked.sum() / outline
    reach = max(0, int((PEN / fill * ink_size(canvas) - width) / 2))
    canvas = _spread(np.pad(canvas, reach), reach)
    strong = np.median(canvas[canvas > 0])
    return (canvas / strong * INK).clip(0, INK).astype(np.uint8)
