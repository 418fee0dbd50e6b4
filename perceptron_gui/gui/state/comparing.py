"""Putting other runs on the timeline, and taking them off it."""

from collections.abc import Mapping, Sequence, Set
from dataclasses import replace
from typing import Any

from perceptron_gui.analysis.compare.variants import PRESETS
from perceptron_gui.analysis.compare.varying import variant_runs
from perceptron_gui.core.lineup import MAX_RUNS, Lineup
from perceptron_gui.core.run import Run
from perceptron_gui.core.settings import LIVE, SHAPES_THE_START
from perceptron_gui.core.training import initial_state
from perceptron_gui.errors import UserError
from perceptron_gui.files.experiment.archive import Experiment
from perceptron_gui.gui.state.automatic import rate_for
from perceptron_gui.gui.state.clock import SPEEDS, Clock
from perceptron_gui.gui.state.document import Document, Origin
from perceptron_gui.gui.state.editor import Change, Editor
from perceptron_gui.gui.state.edits import with_run
from perceptron_gui.gui.state.history import Reach
from perceptron_gui.gui.state.locks import Locks
from perceptron_gui.gui.state.own_work import own_items
from perceptron_gui.gui.state.view_options import ViewOptions, ViewState
from perceptron_gui.i18n import N_, _
from perceptron_gui.panel_names import VIEW_SETUPS

_LABEL = N_("change of the compared runs")
_ABOUT_OVERFITTING = {"hidden", "degree", "features", "points", "l1", "l2", "dropout"}
SIDE_BY_SIDE: dict[str, Any] = {"side_by_side": True, "log_loss_axis": True}


class Comparing:
    def __init__(
        self, clock: Clock, document: Document, editor: Editor, locks: Locks, view: ViewState
    ) -> None:
        self._clock = clock
        self._document = document
        self._editor = editor
        self._locks = locks
        self._view = view

    def keep(self) -> None:
        self._editor.replace(_LABEL, Reach.KEPT_RUNS, self._with_run_kept, Origin.kept)

    def apply_fix(self, changes: Mapping[str, Any]) -> bool:
        """Keep the run, and train it again from the start with exactly these changes."""

        def fixed(old: Experiment) -> Experiment:
            run = Run.start(old.run.settings.changed(**changes), old.run.dataset)
            return with_run(self._with_run_kept(old), run)

        applied = self._editor.replace(N_("fix"), Reach.RUN, fixed, Origin.kept)
        self._clock.set_playing(applied)
        return applied

    def choose_next(self) -> None:
        lineup = self._clock.lineup
        self._editor.choose_run((lineup.chosen + 1) % len(lineup.runs))

    def remove(self, place: int) -> None:
        def without(old: Experiment) -> Experiment:
            lineup = old.lineup
            runs = lineup.runs[:place] + lineup.runs[place + 1 :]
            chosen = lineup.chosen - 1 if place < lineup.chosen else lineup.chosen
            chosen = min(chosen, len(runs) - 1)
            return with_run(old.with_lineup(Lineup.of(runs, chosen, lineup.varied)), runs[chosen])

        self._take_off(without)

    def end(self) -> None:
        """Only the chosen run stays."""
        self._take_off(Experiment.alone)

    def sweep(self, name: str, values: str) -> None:
        """Race the user's set-up with each of these typed values. Raises UserError for bad ones."""
        self._editor.finish_edits()
        base = self._clock.run if name in SHAPES_THE_START else _with_its_start(self._clock.run)
        self._race(variant_runs(base, name, values), {name})

    def demonstrate(self, name: str) -> None:
        """Show one of PRESETS on its own set-up. The user's work waits."""
        demonstration = PRESETS[name].demonstration
        lineup = Lineup(demonstration.runs(), 0, demonstration.varied)
        shown = Experiment(lineup.run, automatic_rate=False).with_lineup(lineup)
        if self._editor.load_demonstration(name, shown):
            speed = min(SPEEDS, key=lambda each: abs(each - demonstration.speed))
            setup = VIEW_SETUPS[demonstration.view]
            self._view.restore(ViewOptions(speed=speed, findings=False, **setup, **SIDE_BY_SIDE))
            if demonstration.view != "landscape":  # the other views are charts themselves
                self._view.choose(hidden=frozenset({"loss", "gradients"}))
            self._turn_to_its_page()
            self._view.fit()
            self._clock.set_playing(demonstration.view != "layers")  # which is about step 0

    def demonstrate_bias_and_variance(self) -> None:
        """The polynomials of the demonstration on degree, each on fresh samples."""
        self.demonstrate("degree")
        visit = self._document.visit
        if visit and visit.name == "degree":
            turned = self._view.options.turned | {"samples"}
            self._view.choose(turned=turned, studies=frozenset({"samples"}))

    def try_on_own_data(self, name: str) -> None:
        """The runs of one of PRESETS, made from the user's own experiment."""
        own = self._document.own.experiment.run
        preset = PRESETS[name]
        variants = preset.variants_for(own)
        if all(each.settings.differences(own.settings).keys() <= LIVE for each in variants):
            variants = preset.variants_for(_with_its_start(own))  # they have the user's network
        runs = [variant.start(own.dataset) for variant in variants]
        view = self._view.options.view
        if self._editor.end_visit():
            self._view.choose(view=view)
            self._race(runs, preset.demonstration.varied & {"points"})

    def _race(self, runs: Sequence[Run], named: Set[str]) -> None:
        def raced(old: Experiment) -> Experiment:
            started = list(runs)
            if len({run.settings.optimizer for run in runs}) > 1:
                started = [_at_its_own_rate(run, old.run) for run in runs]
            for run in started:
                self._locks.check(old.run, run)
            first = started[0].settings
            varied = set(named).union(*(run.settings.differences(first) for run in started))
            chosen = _first_chosen(started, old.run, varied)
            lineup = Lineup(tuple(started), chosen, frozenset(varied))
            new = with_run(old.with_lineup(lineup), lineup.run)
            return replace(new, automatic_rate=False) if "lr" in varied else new

        if self._editor.replace(_LABEL, Reach.RUN, raced, Origin.kept):
            self._view.choose(**SIDE_BY_SIDE)
            self._turn_to_its_page()
            self._clock.set_playing(True)

    def _turn_to_its_page(self) -> None:
        """What decides how closely a model can fit is shown as training and validation error."""
        turned = self._view.options.turned - {"error"}
        varied = self._clock.lineup.varied
        if varied and varied <= _ABOUT_OVERFITTING:
            turned = turned - {"table"} | {"error"}
        self._view.choose(turned=turned)

    def _take_off(self, change: Change) -> None:
        if not self._clock.lineup.several or self._locks.refuses("other runs"):
            return
        opened = self._document.origin.clean
        note_is_on_race = self._view.options.note and opened and opened.varied is not None
        if self._editor.replace(_LABEL, Reach.KEPT_RUNS, change, Origin.kept) and note_is_on_race:
            self._view.choose(note=(), findings=True)

    def _with_run_kept(self, old: Experiment) -> Experiment:
        """The oldest run makes room, unless it alone has some of the user's work."""
        runs = (*old.lineup.runs, old.run)[-MAX_RUNS:]
        new = old.with_lineup(Lineup(runs, len(runs) - 1))
        if len(old.lineup.runs) < MAX_RUNS:
            return new
        work = self._document.shown
        own = (work.only_here | work.origin.stored) & own_items(old)
        if not own <= own_items(new):
            message = _(
                "At most {count} runs can be compared, and the oldest has points or weights that "
                "the others lack. Remove one first."
            )
            raise UserError(message.format(count=MAX_RUNS))
        message = _("At most {count} runs can be compared, so the oldest was removed.")
        self._editor.notified.emit(message.format(count=MAX_RUNS))
        return new


def _first_chosen(runs: Sequence[Run], own: Run, varied: Set[str]) -> int:
    """The run that is like the user's, or else the one with which the epochs pass fastest."""
    for place, run in enumerate(runs):
        if not run.settings.differences(own.settings).keys() & varied:
            return place
    steps = [run.problem.steps_per_epoch for run in runs]
    return steps.index(min(steps))


def _with_its_start(run: Run) -> Run:
    """The weights that the window opens with are in no setting, so they become given ones."""
    first = run.segments[0]
    usual = (first.state.parameters == initial_state(first.problem).parameters).all()
    return run if usual else run.started_from(first.state.parameters)


def _at_its_own_rate(run: Run, base: Run) -> Run:
    """One learning rate would suit one method, and not the others."""
    if run.settings.optimizer == base.settings.optimizer:
        return run
    return Run.start(run.settings.changed(lr=rate_for(run.settings, run.dataset)), run.dataset)
