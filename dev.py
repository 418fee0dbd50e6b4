"""Set the project up in .venv and run it. Needs only Python 3.11 or later, with pip.

python dev.py app [ARGS]             open the window, or run any perceptron-gui command
python dev.py test [ARGS]            run the tests, on several cores; -n0 keeps them in one process
python dev.py test-notebooks [ARGS]  run exported notebooks; this installs PyTorch, which is large
python dev.py lint                   run ruff, mypy and import-linter

These need Debian or Ubuntu, and the programs that docs/downloads.md lists:

python dev.py package                build the Windows and Linux downloads into dist/
python dev.py test-downloads         install, use and remove them; Windows is Wine
python dev.py test-windows [ARGS]    run the tests on Windows Python, under Wine
"""

import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
BIN = VENV / ("Scripts" if os.name == "nt" else "bin")
# For each task: what it installs, and the commands that it runs.
TASKS = {
    "app": (".", ["perceptron-gui"]),
    "test": (".[test]", ["pytest --numprocesses=logical --maxprocesses=8 --dist=worksteal"]),
    "test-notebooks": (".[test,notebooks]", ["pytest tests/notebooks"]),
    "lint": (".[lint]", ["ruff check", "ruff format --check", "mypy", "lint-imports"]),
    "package": (".[package]", ["python .ci/downloads/build.py"]),
    "test-downloads": (".[package,test]", ["pytest -x -o pythonpath=.ci/downloads .ci/tests"]),
    "test-windows": (".[package]", ["python .ci/downloads/suite_on_wine.py"]),
}


def install(task):
    """Once, and again whenever pyproject.toml changes."""
    wanted, stamp = (ROOT / "pyproject.toml").read_bytes(), VENV / f"installed-{task}"
    if stamp.exists() and stamp.read_bytes() == wanted:
        return
    print(f"Installing into {VENV} ...", file=sys.stderr)
    if not any(VENV.glob("installed-*")):
        venv.create(VENV, with_pip=True, symlinks=os.name != "nt")  # as `python -m venv` does
    pip = [BIN / "python", "-m", "pip", "install", "--quiet", "--editable", TASKS[task][0]]
    subprocess.run(pip, cwd=ROOT, check=True)
    stamp.write_bytes(wanted)


def main(task="", *arguments):
    if task not in TASKS or sys.version_info[:2] < (3, 11):
        return __doc__
    try:
        install(task)
        for command in TASKS[task][1]:
            program, *options = command.split()
            folder = None if task == "app" else ROOT  # the app's arguments may be relative paths
            subprocess.run([BIN / program, *options, *arguments], cwd=folder, check=True)
    except subprocess.CalledProcessError as failure:
        return failure.returncode
    except KeyboardInterrupt:
        return 130
    return 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
