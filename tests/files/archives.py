"""The inside of .perceptron files, and of other ZIP files."""

import json
import zipfile
from pathlib import Path

# Released programs saved these files. Never make them again.
FIXTURES = Path(__file__).parent / "fixtures"


def contents(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def pack(path, parts):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return path


def members(path):
    parts = contents(path)
    return json.loads(parts["experiment.json"]), parts["numbers.bin"]


def repack(path, description, numbers):
    pack(path, {"experiment.json": json.dumps(description), "numbers.bin": numbers})


def places(value):
    """Each list or object in parsed JSON, with each of its keys."""
    keys = value if isinstance(value, dict) else range(len(value))
    for key in keys:
        yield value, key
        if isinstance(value[key], dict | list):
            yield from places(value[key])
