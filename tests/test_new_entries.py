import re
import subprocess
import sys
from pathlib import Path


def test_one_entry_in_a_table_is_enough():
    """In a process of its own, since the settings read the tables when they are imported."""
    tests = ["tests/core/test_tables.py", "tests/gui/test_choices.py", "-k", "new_"]
    done = subprocess.run(
        [sys.executable, "-m", "pytest", "-q", "-p", "tests.new_entries", *tests],
        cwd=Path(__file__).parent.parent,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout
    assert int(re.search(r"(\d+) passed", done.stdout)[1]) >= 40
