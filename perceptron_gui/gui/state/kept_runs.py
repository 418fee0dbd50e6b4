"""Keeping runs for comparison."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from perceptron_gui.core.run import Run
from perceptron_gui.errors import UserError
from perceptron_gui.files.experiment.archive import Experiment
from perceptron_gui.gui.state.clock import Clock
from perceptron_gui.gui.state.document import Document, Origin
from perceptron_gui.gui.state.editor import Editor
from perceptron_gui.gui.state.edits import with_run
from perceptron_gui.gui.state.history import Reach
from perceptron_gui.gui.state.own_work import own_items
from perceptron_gui.i18n import N_, _

MAX_PINS = 8
_LABEL = N_("change of kept runs")


class KeptRuns:
    def __init__(self, clock: Clock, document: Document, editor: Editor) -> None:
        self._clock = clock
        self._document = document
        self._editor = editor

    def keep(self) -> None:
        self._editor.replace(_LABEL, Reach.KEPT_RUNS, self._with_run_kept, Origin.kept)

    def remove(self, pin: Run) -> None:
        def without(old: Experiment) -> Experiment:
            return replace(old, pins=tuple(other for other in old.pins if other is not pin))

        self._editor.replace(_LABEL, Reach.KEPT_RUNS, without, Origin.kept)

    def apply_fix(self, changes: Mapping[str, Any]) -> bool:
        """Keep the run, and train it again from the start with exactly these changes."""

        def fixed(old: Experiment) -> Experiment:
            run = Run.start(old.run.settings.changed(**changes), old.run.dataset)
            return with_run(self._with_run_kept(old), run)

        applied = self._editor.replace(N_("fix"), Reach.RUN, fixed, Origin.kept)
        self._clock.set_playing(applied)
        return applied

    def _with_run_kept(self, old: Experiment) -> Experiment:
        """The oldest kept run makes room, unless it alone has some of the user's work."""
        new = replace(old, pins=(*old.pins[1 - MAX_PINS :], old.run.seek(old.run.head.step)))
        if len(old.pins) < MAX_PINS:
            return new
        work = self._document.shown
        own = (work.only_here | work.origin.stored) & own_items(old)
        if not own <= own_items(new):
            message = _(
                "At most {count} runs can be kept, and the oldest has points or weights that the "
                "others lack. Remove one in Compare first."
            )
            raise UserError(message.format(count=MAX_PINS))
        message = _("At most {count} runs can be kept, so the oldest was removed.")
        self._editor.notified.emit(message.format(count=MAX_PINS))
        return new
