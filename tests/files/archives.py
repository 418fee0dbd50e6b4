"""The inside of .perceptron files."""

import json
import zipfile
from pathlib import Path

# Released programs saved these files. Never make them again.
FIXTURES = Path(__file__).parent / "fixtures"


def members(path):
    with zipfile.ZipFile(path) as archive:
        return json.loads(archive.read("experiment.json")), archive.read("numbers.bin")


def repack(path, description, numbers):
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("experiment.json", json.dumps(description))
        archive.writestr("numbers.bin", numbers)
