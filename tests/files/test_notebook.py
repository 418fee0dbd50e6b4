"""What can be checked without PyTorch. tests/notebooks runs the notebooks."""

import ast
import json

import nbformat
import numpy as np
import pytest

from perceptron_gui.core.activations import ACTIVATIONS
from perceptron_gui.core.cancelling import Cancelled
from perceptron_gui.core.dataset import Dataset
from perceptron_gui.core.run import Run
from perceptron_gui.core.settings import Settings
from perceptron_gui.files.notebook.export import export_notebook, notebook_text
from perceptron_gui.i18n import LANGUAGES, set_language
from tests.files.exported_runs import MODELS, start


def cells(run, kind):
    text = notebook_text(run)
    nbformat.validate(json.loads(text))
    return [cell for cell in nbformat.reads(text, 4).cells if cell.cell_type == kind]


def words(run):
    return "\n".join(cell.source for cell in cells(run, "markdown"))


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("settings", [*MODELS, {"data": "digits", "epochs": 1}], ids=str)
def test_every_notebook_is_valid_and_its_cells_are_short_python(settings, language):
    set_language(language)
    for cell in cells(start(**{"epochs": 2, **settings}).complete(), "code"):
        ast.parse(cell.source)
        assert cell.source.count("\n") < 40
        assert cell.metadata or max(map(len, cell.source.splitlines())) < 120


def test_the_numbers_are_in_one_folded_cell_unless_they_are_few():
    folded = [cell for cell in cells(start(hidden=30), "code") if cell.metadata]
    assert [cell.metadata.jupyter.source_hidden for cell in folded] == [True]
    few = cells(start("and"), "code")
    assert not any(cell.metadata or "unpack" in cell.source for cell in few)


def test_the_points_of_a_test_file_stay_out():
    run = start()
    tested = Run.start(run.settings, run.dataset.with_test_points([[9, 9]], [0], "test.csv"))
    assert notebook_text(tested) == notebook_text(run)


def test_a_title_stays_text_in_markdown():
    title = "``` <b>$x$\n%% code\n# [a](b)\udcff"
    run = Run.start(Settings.of(), Dataset.of(np.eye(2), np.arange(2), "ab", title=title))
    assert "- Data: ```` ``` <b>$x$ %% code # [a](b)  ````\n" in words(run)


def test_it_says_what_pytorch_cannot_repeat():
    run = start(batch_size=70).advance(4)
    assert ">" not in words(run)
    assert ">" not in words(run.edited(run.settings.changed(epochs=30), run.dataset).advance(2))
    changed = run.edited(run.settings.changed(lr=0.5), run.dataset)
    assert ">" not in words(changed)  # nothing was trained with it
    assert "will differ" in words(changed.advance(2))
    assert "will differ" in words(start(hidden=2, dropout=0.1))
    assert "after epoch 2." in words(run.advance(1))
    assert "does not offer it" in words(start(optimizer="perceptron"))
    assert "no layer for the step function" in words(start(hidden=2, activation="step"))
    assert "diverged" in words(start("blobs", output="identity", lr=10, epochs=500))


def test_what_cannot_be_exported_is_refused(monkeypatch):
    with pytest.raises(ValueError, match="no points"):
        notebook_text(start("empty"))
    monkeypatch.setitem(ACTIVATIONS, "tanh", ACTIVATIONS["tanh"]._replace(torch_code=""))
    with pytest.raises(ValueError, match="Tanh has no PyTorch form"):
        notebook_text(start(hidden=2))


def test_the_training_that_an_export_needs_can_be_cancelled(tmp_path):
    def cancel(share):
        raise Cancelled

    with pytest.raises(Cancelled):
        export_notebook(tmp_path / "a.ipynb", start(epochs=1_000_000), cancel)
    assert not list(tmp_path.iterdir())
