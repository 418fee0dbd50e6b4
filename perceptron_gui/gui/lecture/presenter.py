"""Goes through the scenes of a lecture. Two keys are enough: onwards and back."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

from PySide6.QtCore import QObject, Signal

from perceptron_gui.analysis.explain.explanation import PHASES
from perceptron_gui.files.experiment.archive import Experiment
from perceptron_gui.files.lecture import Scene
from perceptron_gui.gui.lecture.live_changes import keep_copy
from perceptron_gui.gui.state.controller import Controller
from perceptron_gui.gui.state.document import Origin, Visit, Work, is_as_prepared
from perceptron_gui.gui.state.edits import as_opened
from perceptron_gui.gui.state.own_work import own_items
from perceptron_gui.gui.state.stored_view import stored_view
from perceptron_gui.gui.state.walking import walk

Move = Literal["phase", "update", "play", "pause", "scene", "end"]


class Presenter(QObject):
    changed = Signal()
    ended = Signal()

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self._controller = controller
        self.scenes: list[Scene] = []  # none while no lecture is shown
        self.index = 0
        self._live: dict[int, Experiment] = {}  # what was made of each scene, when it was left
        self._played = False
        self._updated = False  # the update that the scene's phases explain has been made
        self._stop_at: int | None = None  # the end of the timeline that the scene was saved with
        self._turning = False  # from one scene to another, which does not end the lecture
        controller.editor.leaving.connect(self._keep_live_changes)
        controller.editor.visit_changed.connect(self._notice_the_end)
        controller.clock.frame_ready.connect(self._stop_where_prepared)
        controller.clock.playing_changed.connect(self._notice_playing)

    @property
    def scene(self) -> Scene:
        return self.scenes[self.index]

    @property
    def changed_live(self) -> bool:
        """Training changes nothing that Play would not bring back."""
        if not self.scenes:
            return False
        shown = self._controller.document.shown.experiment
        prepared = self.scene.experiment
        drawing = stored_view(self._controller.view.options).get("strokes")
        drawn_live = drawing is not None and drawing != (prepared.view or {}).get("strokes")
        return drawn_live or not is_as_prepared(shown, prepared)

    @property
    def can_bring_back(self) -> bool:
        return self.index in self._live and not self.changed_live

    @property
    def next_move(self) -> Move:
        clock, options = self._controller.clock, self._controller.view.options
        if clock.playing:
            return "pause"
        if options.phase and options.view == "network":
            if not self._updated and options.phase != PHASES[-1]:
                return "phase"
            if not (self._updated or clock.lineup.blocked):
                return "update"
        elif not (self._played or clock.lineup.blocked):
            prepared = self.scene.experiment.lineup
            if prepared.step < prepared.last or not prepared.last:
                return "play"
        return "scene" if self.index + 1 < len(self.scenes) else "end"

    def begin(self, scenes: Sequence[Scene], index: int = 0) -> bool:
        self._keep_live_changes()
        self.scenes, self._live = [], {}
        return self._show(list(scenes), index, scenes[index].experiment)

    def onwards(self) -> None:
        move, clock = self.next_move, self._controller.clock
        if move in ("phase", "update"):
            walk(self._controller, 1)
            self._updated = move == "update"
        elif move == "play":
            self._stop_at = self.scene.experiment.lineup.last or None
            clock.set_playing(True)
        elif move == "pause":
            clock.set_playing(False)
        elif move == "scene":
            self.go_to(self.index + 1)
        self.changed.emit()

    def back(self) -> None:
        clock, options = self._controller.clock, self._controller.view.options
        if options.view == "network" and (self._updated or options.phase in PHASES[1:]):
            walk(self._controller, -1)
            self._updated = False
        elif self._played:
            clock.go_to(self.scene.experiment.lineup.step)
            self._played = False
        elif self.index:
            self.go_to(self.index - 1)
        self.changed.emit()

    def go_to(self, index: int) -> None:
        """Always as it was prepared."""
        if 0 <= index < len(self.scenes):
            self._show(self.scenes, index, self.scenes[index].experiment)

    def bring_back(self) -> None:
        if self.index in self._live:
            self._show(self.scenes, self.index, self._live[self.index])

    def insert(self, scene: Scene) -> None:
        """What is on screen has become `scene`, after the present one."""
        self.index += 1
        self.scenes.insert(self.index, scene)
        self._live = {k + 1 if k >= self.index else k: live for k, live in self._live.items()}
        self.changed.emit()

    def end(self) -> None:
        if self.scenes:
            self._controller.editor.end_visit()

    def _show(self, scenes: list[Scene], index: int, experiment: Experiment) -> bool:
        experiment = as_opened(experiment)
        # Without a path, so Save asks for a name. Changes that are brought back are still unsaved.
        work = Work(experiment, Origin(experiment, own_items(scenes[index].experiment)))
        self._turning = True
        try:
            shown = self._controller.editor.visit(
                Visit("lecture", folder=scenes[index].folder), work
            )
        finally:
            self._turning = False
        if shown:
            self.scenes = scenes
            self.index = index
            self._played = self._updated = False
            self._stop_at = None
            self.changed.emit()
        return shown

    def _keep_live_changes(self) -> None:
        if self.changed_live:
            live = self._controller.editor.with_view(self._controller.document.shown)
            self._live[self.index] = live
            keep_copy(self._controller, self, replace(live, title=self.scene.title))

    def _notice_the_end(self) -> None:
        if self.scenes and not self._turning:
            self.scenes, self._live = [], {}
            self.ended.emit()

    def _notice_playing(self) -> None:
        if self._controller.clock.playing:
            self._played = True
        else:
            self._stop_at = None

    def _stop_where_prepared(self) -> None:
        clock = self._controller.clock
        if self._stop_at is not None and clock.playing and clock.lineup.step >= self._stop_at:
            clock.go_to(self._stop_at)
