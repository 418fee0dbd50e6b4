"""Reading any file as the program does. As a script, it reads one under a cap on memory."""

import json
import sys
from pathlib import Path

from perceptron_gui.errors import UserError
from perceptron_gui.files.experiment.archive import is_experiment, load_experiment
from perceptron_gui.files.lecture import is_lecture, read_lecture
from perceptron_gui.files.pictures.dataset import dataset_of
from perceptron_gui.files.pictures.reading import is_picture_set, read_picture_set
from perceptron_gui.files.tables.reading import read_tables

SPARE_BYTES = 400_000_000  # beyond what the program has before it reads


def read(path):
    if is_lecture(path):
        return read_lecture(path)
    if is_picture_set(path):
        return dataset_of(read_picture_set(path))
    if is_experiment(path):
        return load_experiment(path)
    return read_tables(path)


def cap_memory():
    """Only Linux has a cap that holds."""
    if sys.platform == "linux":
        import resource

        pages = int(Path("/proc/self/statm").read_text().split()[0])
        cap = pages * resource.getpagesize() + SPARE_BYTES
        resource.setrlimit(resource.RLIMIT_AS, (cap, cap))


if __name__ == "__main__":
    cap_memory()
    try:
        read(Path(sys.argv[1]))
        print(json.dumps("It was read."))
    except UserError as refusal:
        print(json.dumps(str(refusal)))
