"""Prints the tables of docs/performance.md: python -m tests.benchmarks [PART ...]"""

import sys
from importlib import import_module

# Each part is a function, in the module named beside it.
PARTS = {
    "peers": "headless",
    "jobs": "headless",
    "frames": "window",
    "latency": "window",
    "diagnosis": "window",
    "lecture": "window",
}

for part in sys.argv[1:] or [part for part in PARTS if part != "lecture"]:
    getattr(import_module(f"tests.benchmarks.{PARTS[part]}"), part)()
