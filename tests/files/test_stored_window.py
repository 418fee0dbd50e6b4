import json
import zipfile
from dataclasses import replace
from types import MappingProxyType

import pytest

from perceptron_gui.errors import UserError
from perceptron_gui.files.experiment.archive import load_experiment, save_experiment
from perceptron_gui.files.experiment.exercise import MAX_TEXT
from perceptron_gui.files.experiment.stored_window import MAX_FIELDS, MAX_FORMS
from tests.files.archives import FIXTURES, contents

PLAIN = FIXTURES / "version-1.perceptron"
UNFIT = {
    "long text": {"form": {"notes": "x" * (MAX_TEXT + 1)}},
    "long name": {"f" * 201: {"notes": ""}},
    "many forms": {str(k): {"a": 1} for k in range(MAX_FORMS + 1)},
    "many fields": {"form": {str(k): 1 for k in range(MAX_FIELDS + 1)}},
    "infinite": {"form": {"limit": float("inf")}},
    "nested": {"form": {"list": [1]}},
}


@pytest.fixture
def path(tmp_path):
    return tmp_path / "a.perceptron"


def save_with_window(path, content):
    path.write_bytes(PLAIN.read_bytes())
    with zipfile.ZipFile(path, "a") as archive:
        archive.writestr("window.json", json.dumps(content))


@pytest.mark.parametrize("automatic", [True, False, None])
def test_drafts_come_back_with_their_types_and_change_no_other_member(path, automatic):
    form = {"name": "李\ud83d", "notes": "字" * MAX_TEXT, "on": True, "n": 1, "x": 1.0, "s": "1"}
    drafts = MappingProxyType({"hand-in": MappingProxyType(form)})
    save_experiment(path, replace(load_experiment(PLAIN), drafts=drafts, automatic_rate=automatic))
    found = load_experiment(path)
    assert repr(found.drafts) == repr({"hand-in": form})
    assert found.automatic_rate is automatic
    saved = contents(path)
    del saved["window.json"]
    assert saved == contents(PLAIN)


def test_nothing_is_written_where_there_is_nothing_to_keep(path):
    plain = load_experiment(PLAIN)
    assert (plain.drafts, plain.automatic_rate) == ({}, None)
    save_experiment(path, plain)
    assert "window.json" not in contents(path)


@pytest.mark.parametrize("drafts", UNFIT.values(), ids=UNFIT)
def test_the_limits_hold_for_writing_and_for_reading(path, drafts):
    with pytest.raises(UserError, match="typed into a form"):
        save_experiment(path, replace(load_experiment(PLAIN), drafts=drafts))
    assert not path.exists()
    save_with_window(path, {"drafts": drafts})
    with pytest.raises(UserError, match=r"damaged.*drafts"):
        load_experiment(path)


def test_a_view_that_is_too_large_is_left_out_and_the_rest_is_saved(path):
    view = {"strokes": [[(1 / 3, 2 / 3)] * 60_000]}
    save_experiment(path, replace(load_experiment(PLAIN), view=view, title="Kept"))
    found = load_experiment(path)
    assert (found.view, found.title) == (None, "Kept")


def test_what_a_newer_window_keeps_is_skipped(path):
    save_with_window(path, {"automatic_rate": False, "zoom": 2})
    assert load_experiment(path).automatic_rate is False
