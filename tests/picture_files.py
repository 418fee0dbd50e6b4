"""Digits in the files in which courses hand them out."""

import gzip
import struct

import numpy as np
from PIL import Image

from perceptron_gui.core.digits import load_digits

PICTURES, DIGITS = load_digits()


def write_pixels(path, pictures, labels=None, header=True):
    """As Kaggle does."""
    rows = pictures.reshape(len(pictures), -1)
    names = [f"pixel{k}" for k in range(rows.shape[1])]
    if labels is not None:
        rows = np.column_stack([labels, rows])
        names = ["label", *names]
    np.savetxt(path, rows, "%g", ",", header=",".join(names) if header else "", comments="")
    return path


def write_idx(path, array):
    header = struct.pack(f">HBB{array.ndim}I", 0, 8, array.ndim, *array.shape)
    path.write_bytes(gzip.compress(header + array.astype(np.uint8).tobytes()))
    return path


def write_scan(path, picture):
    """Large, and blue on white."""
    path.parent.mkdir(parents=True, exist_ok=True)
    light = np.pad(255 - picture, ((9, 2), (1, 14)), constant_values=255)
    image = Image.fromarray(np.dstack([light, light, np.full_like(light, 255)]))
    image.resize((image.width * 5, image.height * 5), Image.Resampling.BILINEAR).save(path)
    return path


def write_folder(folder, names, each=6):
    """A subfolder for each name, with the digits 0, 1, 2 … in turn."""
    for digit, name in enumerate(names):
        for number, picture in enumerate(PICTURES[digit == DIGITS][:each]):
            write_scan(folder / name / f"{number}.png", picture)
    return folder
