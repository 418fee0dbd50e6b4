"""Small files that would unpack to far more are refused, by a process with little memory."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from tests.files import bombs
from tests.files.reading import read

ROOT = Path(__file__).parents[2]


def answer_to(path):
    command = [sys.executable, "-m", "tests.files.reading", path]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=True)
    return json.loads(done.stdout)


@pytest.mark.parametrize(("make", "words"), bombs.BOMBS.values(), ids=bombs.BOMBS)
def test_it_is_refused_with_its_cause(tmp_path, make, words):
    assert words in answer_to(make(tmp_path))
    assert sum(file.stat().st_size for file in tmp_path.rglob("*")) < 3_000_000


def test_the_same_makers_give_readable_files_with_small_numbers(tmp_path):
    (table,) = read(bombs.ods(tmp_path, bombs.ods_row(rows=4, columns=3)))
    assert [column.cells for column in table.columns] == [["a"] * 4] * 3
    (table,) = read(bombs.xlsx(tmp_path, '<row><c><v>1</v></c><c t="s"><v>0</v></c></row>' * 4))
    assert [column.cells for column in table.columns] == [["1"] * 4, ["a"] * 4]
    assert read(bombs.setting(tmp_path, lr=0.5)).run.settings.lr == 0.5


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux has a cap on memory that holds.")
@pytest.mark.parametrize(
    "make",
    [
        lambda folder: bombs.gzipped_idx(folder, (499, 1000, 1000)),
        lambda folder: bombs.npz(folder, (499, 1000, 1000)),
        lambda folder: bombs.png(folder, 8000, 8000),
        bombs.long_history,
    ],
    ids=["idx", "npz", "png", "experiment"],
)
def test_a_file_within_the_limits_may_be_too_much_for_the_memory(tmp_path, make):
    assert answer_to(make(tmp_path)).startswith("There is not enough memory to read")
