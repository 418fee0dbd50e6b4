import os
from pathlib import Path

import openpyxl
import pytest

import perceptron_gui
from perceptron_gui.errors import UserError
from perceptron_gui.files.experiment.archive import is_experiment
from perceptron_gui.files.guard import check_output
from perceptron_gui.i18n import set_language

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs links")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    """A user's files, none of which a check may change."""
    monkeypatch.chdir(tmp_path)
    Path("mine.csv").write_text("a,b,c\n1,2,cat\n")
    Path("empty.tmp").touch()
    Path("sub").mkdir()
    Path("link.csv").symlink_to("mine.csv")
    Path("link.perceptron").symlink_to("mine.csv")
    Path("hard.csv").hardlink_to("mine.csv")
    openpyxl.Workbook().save("book.xlsx")
    for name in ("run.perceptron", "bare", "run.csv"):
        perceptron_gui.train("xor", epochs=1).save(name)
    before = {path: path.is_file() and path.read_bytes() for path in tmp_path.rglob("*")}
    yield
    assert {path: path.is_file() and path.read_bytes() for path in tmp_path.rglob("*")} == before


@pytest.mark.parametrize(
    "name", ["mine.csv", "sub/../mine.csv", "missing/../mine.csv", "link.csv", "hard.csv"]
)
def test_a_file_that_is_being_read_is_safe_under_every_name(name):
    with pytest.raises(UserError, match="being read"):
        check_output(Path(name), ".csv", [None, Path("gone.csv"), Path("mine.csv").absolute()])


@pytest.mark.parametrize(
    ("name", "kind"),
    [
        *((name, ".perceptron") for name in ("mine.csv", "link.perceptron", "book.xlsx")),
        *((name, ".csv") for name in ("run.perceptron", "bare", "run.csv", "book.xlsx")),
    ],
)
def test_a_file_of_another_kind_is_safe(name, kind):
    with pytest.raises(UserError, match=f"{name}, which is not a {kind} file"):
        check_output(Path(name), kind)


@pytest.mark.parametrize("name", ["new", "sub/new.csv", "empty.tmp", "run.perceptron", "bare"])
def test_new_files_and_those_of_the_same_kind_may_be_written(name):
    assert check_output(Path(name), ".perceptron", [Path("mine.csv")]) is None


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("missing/a.csv", "No such file or directory"),
        ("sub", "Is a directory"),
        ("mine.csv/a.csv", "Not a directory"),
        ("a" * 300, "File name too long"),
    ],
)
def test_a_path_that_cannot_be_written_is_refused_with_its_cause(name, cause):
    with pytest.raises(UserError, match=f"{name} cannot be written: {cause}"):
        check_output(Path(name), ".csv")
    set_language("zh_CN")
    with pytest.raises(UserError) as refusal:
        check_output(Path(name), ".csv")
    assert cause not in str(refusal.value)


def test_an_experiment_is_known_by_its_ending_or_its_content():
    assert all(is_experiment(Path(name)) for name in ("bare", "run.csv", "missing.PERCEPTRON"))
    assert not any(is_experiment(Path(name)) for name in ("mine.csv", "book.xlsx", "sub", "no"))
