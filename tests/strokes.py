"""Digits as pen strokes, by writers who are not in the built-in data."""

import json
from pathlib import Path

_FILE = Path(__file__).parent / "core" / "fixtures" / "pen-strokes.json"
HELD_OUT = json.loads(_FILE.read_text("utf-8"))["digits"]  # each has a label and strokes, y down
