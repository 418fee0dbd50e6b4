"""Prints the tables of docs/performance.md: python -m tests.benchmarks [PART ...] [PATH ...]

A PATH is a folder with another version of the source, which `starting` times beside this one;
a folder with the four files of MNIST, for `pictures`; or mnist_5k.csv.gz, for `peers`.
"""

import sys
from importlib import import_module
from pathlib import Path
from time import perf_counter

# Each part is a function, in the module named beside it.
PARTS = {
    "peers": "headless",
    "stacks": "headless",
    "jobs": "headless",
    "frames": "window",
    "top_speed": "window",
    "latency": "window",
    "pictures": "pictures",
    "races": "races",
    "scenes": "races",
    "stalling": "window",
    "starting": "window",
    "routes": "routes",
    "limits": "limits",
    "diagnosis": "window",
    "lecture": "window",
}

paths = [each for each in sys.argv[1:] if each not in PARTS]
sources = [each for each in paths if Path(each, "perceptron_gui").is_dir()]
mnist = [each for each in paths if any(Path(each).glob("train-images*"))]
tables = [each for each in paths if Path(each).is_file()]
if unknown := [each for each in paths if each not in (*sources, *mnist, *tables)]:
    sys.exit(f"{unknown[0]} holds no source and no MNIST, and is none of: {', '.join(PARTS)}")
chosen = [each for each in sys.argv[1:] if each in PARTS]
arguments = {"starting": sources, "pictures": mnist, "peers": tables}
for part in chosen or [part for part in PARTS if part != "lecture"]:
    began = perf_counter()
    module = import_module(f"tests.benchmarks.{PARTS[part]}")
    getattr(module, part)(*arguments.get(part, ()))
    print(f"({part} took {perf_counter() - began:.0f} s)\n", flush=True)
