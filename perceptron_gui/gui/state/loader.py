"""Bringing other data, another run or another experiment into the window."""

from pathlib import Path
from typing import Any

from perceptron_gui.core.dataset import Dataset
from perceptron_gui.core.generators import generate
from perceptron_gui.core.recipe import Recipe
from perceptron_gui.core.run import Run
from perceptron_gui.files.experiment.archive import Experiment
from perceptron_gui.files.experiment.exercise import Exercise
from perceptron_gui.gui.state.document import Document, NextOrigin, Origin
from perceptron_gui.gui.state.editor import Change, Editor
from perceptron_gui.gui.state.edits import (
    with_data_alone,
    with_other_data,
    with_recipe,
    with_run,
)
from perceptron_gui.gui.state.history import Reach
from perceptron_gui.gui.state.opening import DEFAULT_SETTINGS
from perceptron_gui.gui.state.own_work import own_points
from perceptron_gui.i18n import N_, _

_OTHER_DATA = N_("change of data")


class Loader:
    def __init__(self, document: Document, editor: Editor) -> None:
        self._document = document
        self._editor = editor

    @property
    def _run(self) -> Run:
        return self._document.shown.experiment.run

    def open(self, experiment: Experiment, origin: Origin) -> bool:
        """Replace the whole of the user's work, and the view of it."""
        return self._editor.replace(
            _OTHER_DATA, Reach.EXPERIMENT, lambda old: experiment, lambda *_old: origin, own=True
        )

    def load_data(self, dataset: Dataset) -> bool:
        """The settings of an example were made for its own points, so they do not stay."""
        change = with_data_alone if self._document.origin.example else with_other_data
        return self._load(lambda old: change(old, dataset), Origin.left)

    def load_recipe(self, recipe: Recipe) -> bool:
        settings = DEFAULT_SETTINGS if self._document.origin.example else self._run.settings
        return self.load_data(generate(recipe, settings.seed))

    def load_table(self, dataset: Dataset, table: Path | None, stored: bool) -> bool:
        """Pasted cells are not `stored`: no file holds them."""

        def origin(old: Origin, new: Experiment) -> Origin:
            held = old.safe | own_points(new) if stored else old.safe
            return old.left(new)._replace(stored=held, table=table and table.absolute())

        return self._load(lambda old: with_data_alone(old, dataset), origin, own=True)

    def change_recipe(self, seed: int | None = None, **changes: Any) -> bool:
        """Another size or noise for the built-in data, or another draw of it."""
        chosen = self._run.settings.seed if seed is None else seed

        def origin(old: Origin, new: Experiment) -> Origin:
            return old.left(new)._replace(example=old.example)

        return self._load(lambda old: with_recipe(old, changes, chosen), origin)

    def new_data(self) -> bool:
        return self.change_recipe(seed=(self._run.settings.seed + 1) % 2**32)

    def load_run(self, run: Run) -> bool:
        """Show another run on these points, such as one of many initialisations."""

        def change(old: Experiment) -> Experiment:
            """Kept runs stay. A race ends, since its runs may differ only in what is varied."""
            return with_run(old if old.varied is None else old.alone(), run)

        return self._load(change, Origin.kept_if_whole)

    def restart_exercise(self, exercise: Exercise) -> bool:
        return self._editor.replace(
            N_("restart"), Reach.RUN, lambda old: with_run(old, exercise.given), Origin.kept
        )

    def _load(self, change: Change, origin: NextOrigin, own: bool = False) -> bool:
        replaced = self._document.own if own else self._document.shown
        had_pins = bool(replaced.experiment.pins)
        if not self._editor.replace(_OTHER_DATA, Reach.DATA, change, origin, own):
            return False
        if had_pins and not self._document.shown.experiment.pins:
            message = _("The other runs were for the old data. Ctrl+Z brings them back.")
            self._editor.notified.emit(message)
        return True
