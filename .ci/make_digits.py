"""Make the built-in digits from their sources, which resources/datasets/README.md names.

python .ci/make_digits.py mnist_5k.csv.gz pendigits-train resources/datasets/digits.npz
"""

import argparse
from pathlib import Path

import numpy as np

from perceptron_gui.core.digits import SHAPE
from perceptron_gui.core.pictures import Pixels, centred, render_centred

MNIST_PER_DIGIT = 300
PEN_PER_DIGIT = 500
GREY_STEP = 17  # 16 shades of grey, to keep the file small

Stroke = list[tuple[int, int]]


def read_unipen(path: Path) -> list[tuple[int, list[Stroke]]]:
    """Each digit's label and strokes. The tablet's y points up, and ours down."""
    digits: list[tuple[int, list[Stroke]]] = []
    for line in path.read_text("ascii").splitlines():
        words = line.split()
        if line.startswith(".SEGMENT"):
            strokes: list[Stroke] = []
            digits.append((int(words[-1].strip('"')), strokes))
        elif line.startswith(".PEN_DOWN"):
            strokes.append([])
        elif words and not line.startswith("."):
            strokes[-1].append((int(words[0]), 500 - int(words[1])))
    return digits


def choose(labels: Pixels, per_digit: int, random: np.random.RandomState) -> list[int]:
    rows = (random.permutation(np.flatnonzero(labels == digit)) for digit in range(10))
    return [row for of_digit in rows for row in of_digit[:per_digit]]


def make(mnist_file: Path, pen_file: Path) -> tuple[Pixels, Pixels]:
    random = np.random.RandomState(0)
    pictures, labels = [], []

    table = np.loadtxt(mnist_file, delimiter=",").astype(np.uint8)  # 784 pixels, then the label
    for row in choose(table[:, -1], MNIST_PER_DIGIT, random):
        pictures.append(centred(table[row, :-1].reshape(28, 28), SHAPE))
        labels.append(table[row, -1])

    written = read_unipen(pen_file)
    for row in choose(np.array([label for label, _strokes in written]), PEN_PER_DIGIT, random):
        label, strokes = written[row]
        pictures.append(render_centred(strokes, SHAPE))
        labels.append(label)

    shades = np.rint(np.array(pictures) / GREY_STEP) * GREY_STEP
    order = random.permutation(len(labels))
    return shades.astype(np.uint8)[order], np.array(labels, np.uint8)[order]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("mnist", "pendigits", "output"):
        parser.add_argument(name, type=Path)
    arguments = parser.parse_args()
    pictures, labels = make(arguments.mnist, arguments.pendigits)
    np.savez_compressed(arguments.output, pictures=pictures, labels=labels)


if __name__ == "__main__":
    main()
