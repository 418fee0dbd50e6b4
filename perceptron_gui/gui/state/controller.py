"""The window's state, put together from its parts, and the user's edits of the experiment."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from PySide6.QtCore import QObject, Signal

from perceptron_gui.core.arrays import Floats
from perceptron_gui.core.dataset import Dataset
from perceptron_gui.core.run import Run
from perceptron_gui.core.settings import Settings
from perceptron_gui.errors import UserError
from perceptron_gui.files.experiment.archive import Experiment
from perceptron_gui.gui.state.automatic import FIRST_WIDTH, FIRST_WIDTH_FOR_PICTURES, random_init
from perceptron_gui.gui.state.clock import Clock
from perceptron_gui.gui.state.comparing import Comparing
from perceptron_gui.gui.state.document import Document, Origin
from perceptron_gui.gui.state.editor import Editor
from perceptron_gui.gui.state.edits import cleared, with_edits, with_value
from perceptron_gui.gui.state.halting import stop_setting, why_halted
from perceptron_gui.gui.state.history import Reach
from perceptron_gui.gui.state.jobs import Jobs
from perceptron_gui.gui.state.loader import Loader
from perceptron_gui.gui.state.locks import Locks
from perceptron_gui.gui.state.opening import first_experiment
from perceptron_gui.gui.state.own_work import Draft
from perceptron_gui.gui.state.selection import Selection
from perceptron_gui.gui.state.view_options import ViewState
from perceptron_gui.i18n import N_

_BOOK_WIDTH = 2
_SETTINGS = N_("change of settings")
_POINTS = N_("edit of points")


class Controller(QObject):
    notified = Signal(str)  # a message for the user
    stopped_by_setting = Signal(str)  # a message that `train_on` answers

    def __init__(self, experiment: Experiment | None = None) -> None:
        super().__init__()
        experiment = experiment or first_experiment()
        self.clock = Clock(experiment.lineup, may_train=lambda: not self.locks.refuses("training"))
        self.clock.setParent(self)
        self.document = Document(self.clock, experiment)
        self.locks = Locks(self.document, self.notified.emit)
        self.selection = Selection(self.clock)
        self.view = ViewState(self.clock)
        self.editor = Editor(self.clock, self.document, self.locks, self.selection, self.view)
        self.loader = Loader(self.document, self.editor)
        self.comparing = Comparing(self.clock, self.document, self.editor, self.locks, self.view)
        self.jobs = Jobs(self)
        self.changed = self.editor.changed
        self.editor.notified.connect(self.notified)
        self.jobs.failed.connect(self.notified)
        self.clock.halted.connect(self._say_why_halted)

    @property
    def run(self) -> Run:
        return self.clock.run

    @property
    def first_width(self) -> int:
        """Of a first hidden layer: what a lesson asks for, or else enough for the built-in data."""
        if self.locks.challenge:  # whose task is a solution, and whose limit may be low
            return _BOOK_WIDTH
        usual = _BOOK_WIDTH if self.document.origin.example else FIRST_WIDTH
        if self.run.dataset.picture:
            usual = FIRST_WIDTH_FOR_PICTURES
        return next(iter(Settings.of(**self.locks.activity.set).hidden), usual)

    def close(self) -> None:
        self.clock.close()
        self.jobs.stop()

    @contextmanager
    def showing_refusals(self) -> Iterator[None]:
        """A `UserError` ends the block, and the user sees its message."""
        try:
            yield
        except UserError as error:
            self.notified.emit(str(error))

    def change_settings(self, **changes: Any) -> bool:
        return self.editor.edit(_SETTINGS, lambda old: self._with_settings(old, changes))

    def set_automatic_rate(self, automatic: bool) -> bool:
        return self.editor.edit(
            _SETTINGS, lambda old: self._with_settings(replace(old, automatic_rate=automatic), {})
        )

    def train_on(self) -> None:
        """Switch off the setting that stopped the run, and play."""
        if name := stop_setting(self.run):
            steps_to_the_end = self.run.head.step - self.run.state.step
            self.clock.set_lineup(self.clock.lineup.advanced(steps_to_the_end))
            self.clock.set_playing(self.change_settings(**{name: None}))

    def edit_points(self, dataset: Dataset) -> bool:
        return self.editor.edit(_POINTS, lambda old: with_edits(old, {}, dataset))

    def remove_selected(self) -> None:
        dataset = self.run.dataset
        row = self.selection.row_in(dataset)
        if row is not None:
            self.edit_points(dataset.without(row))

    def clear_points(self) -> bool:
        return self.editor.replace(_POINTS, Reach.RUN, cleared, Origin.kept)

    def set_parameters(self, parameters: Floats) -> bool:
        """For typed weights, which count as unsaved work. A drag is a gesture, and does not."""
        if self.locks.refuses("weights"):
            return False
        if not (self.locks.activity.weights or self.locks.stage_challenge):
            self.document.origin = self.document.origin._replace(typed=True)
        return self._edit_run(N_("edit of weights"), lambda run: run.with_parameters(parameters))

    def set_parameter(self, index: int, value: float) -> bool:
        self.clock.settle()
        return self.set_parameters(with_value(self.run.state.parameters, index, value))

    def begin_tuning(self, name: str) -> bool:
        """Open the drag of a setting, or of the initial "weights". The editor ends the gesture."""
        if self.locks.refuses(name):
            return False
        label = N_("restart") if name == "weights" else _SETTINGS
        self.editor.begin_gesture(label, Reach.RUN, whole_path=True)
        if name == "lr":
            self.document.automatic_rate = False
        return True

    def tune(self, name: str, value: Any) -> None:
        """Begin again with this value. For "weights", it is the whole vector of parameters."""
        if name == "weights":
            self.editor.stage(lambda run: run.started_from(value))
        else:
            self.editor.stage(
                lambda run: Run.start(run.settings.changed(**{name: value}), run.dataset)
            )

    def reset(self) -> None:
        self.clock.set_playing(False)
        if self.run.head.step:
            self._edit_run(N_("restart"), Run.restarted, quiet=True)

    def new_start(self) -> bool:
        init = random_init(self.run)
        return self.change_settings(start=self.run.settings.start + 1, init=init)

    def keep_draft(self, form: str, fields: Draft) -> None:
        """What is typed into a form is part of the experiment, so it is saved and recovered."""
        drafts = {name: draft for name, draft in self.document.drafts.items() if name != form}
        self.document.drafts = {**drafts, form: fields} if fields else drafts
        self.changed.emit()

    def _edit_run(self, label: str, edit: Callable[[Run], Run], quiet: bool = False) -> bool:
        return self.editor.edit(
            label, lambda old: replace(old, run=edit(old.run)), Reach.RUN, quiet
        )

    def _with_settings(self, old: Experiment, changes: Mapping[str, Any]) -> Experiment:
        new = with_edits(old, changes, old.run.dataset)
        if old.run.stopped and new.run is not old.run and self.locks.locked("epochs"):
            # Or Play would have no epoch left to try the change in.
            return replace(new, run=new.run.restarted())
        return new

    def _say_why_halted(self) -> None:
        name = stop_setting(self.run)
        if name and self.document.visit and not self.document.in_lesson:
            return  # a demonstration or a scene is meant to end there
        in_guided_stage = self.document.in_lesson and not self.locks.challenge
        may_go_on = name is not None and not (in_guided_stage or self.locks.locked(name))
        signal = self.stopped_by_setting if may_go_on else self.notified
        signal.emit(why_halted(self.run, may_go_on))
