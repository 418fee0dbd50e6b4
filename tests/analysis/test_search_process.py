import subprocess
import sys

import pytest

from perceptron_gui.analysis.diagnosis import search_process
from perceptron_gui.analysis.diagnosis.search import find_fix
from perceptron_gui.core.run import unwatched
from perceptron_gui.i18n import set_language
from tests.analysis.test_trials import start


@pytest.fixture
def process():
    yield (process := search_process.SearchProcess())
    process.stop()


@pytest.fixture
def only_in_the_child(monkeypatch):
    monkeypatch.setattr(search_process, "find_fix", None)


def test_the_child_finds_the_same_fix_in_the_parents_language(process, only_in_the_child):
    run = start("moons", hidden=4).advance(40)
    run = run.edited(run.settings.changed(l2=0.1), run.dataset).advance(60).seek(90)
    messages = set()
    for language in ("en", "zh_CN", "en"):
        set_language(language)
        search = process.find_fix(run, unwatched)
        assert search == find_fix(run)
        messages.add(search.message)
    assert len(messages) == 2 and not any("。 " in message for message in messages)


def test_after_a_cancelled_search_the_same_child_answers_the_next(process, only_in_the_child):
    process.start()
    child = process._child
    with pytest.raises(ZeroDivisionError):
        process.find_fix(start("spirals", points=2000), lambda share: share and 1 / 0)
    assert process.find_fix(start("xor"), unwatched) == find_fix(start("xor"))
    assert process._child is child


def test_a_killed_child_loses_no_fix_and_is_replaced(process, request):
    process.find_fix(start("xor"), unwatched)  # Wine can hang on a kill during the child's start
    process._child.kill()
    assert process.find_fix(start("xor"), unwatched).changes == {"hidden": (4,)}
    request.getfixturevalue("only_in_the_child")
    assert process.find_fix(start("xor"), unwatched).changes == {"hidden": (4,)}


def test_without_a_child_the_fix_is_still_found(process, monkeypatch, tmp_path):
    monkeypatch.setattr(sys, "executable", str(tmp_path / "missing"))
    process.start()
    assert process.find_fix(start("xor"), unwatched).changes == {"hidden": (4,)}


def test_the_child_ends_when_its_input_closes(process):
    process.start()
    process._child.stdin.close()
    assert process._child.wait(60) is not None


def test_the_child_imports_nothing_from_the_working_folder(
    process, only_in_the_child, monkeypatch, tmp_path
):
    (tmp_path / "threadpoolctl.py").write_text("raise SystemExit")
    monkeypatch.setattr(sys, "path", [folder for folder in sys.path if folder])
    monkeypatch.chdir(tmp_path)
    assert process.find_fix(start("xor"), unwatched).changes


def test_the_child_loads_no_qt():
    program = f"import sys, {search_process.__name__}; assert 'PySide6' not in sys.modules"
    subprocess.run([sys.executable, "-c", program], check=True)
