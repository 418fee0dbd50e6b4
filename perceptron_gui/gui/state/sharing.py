"""How an edit of the chosen run reaches the other runs of a comparison.

They differ only in what is compared, from their first step on. Kept runs share nothing.
"""

from dataclasses import replace

from perceptron_gui.core.adapting import for_columns, with_changes
from perceptron_gui.core.lineup import Lineup
from perceptron_gui.core.run import Run
from perceptron_gui.core.settings import NOT_GIVEN, SHAPES_THE_START, STOP_RULES
from perceptron_gui.gui.state.opening import with_start_of


def _own_names(lineup: Lineup) -> frozenset[str]:
    """The settings, and "points", in which an edit changes only the chosen run."""
    varied = lineup.varied or frozenset()
    return varied | NOT_GIVEN.keys() if varied & SHAPES_THE_START else varied


def with_edit(lineup: Lineup, new: Run) -> Lineup:
    """`new` is the chosen run after the edit. Raises UserError if another cannot follow."""
    old = lineup.run
    if lineup.varied is None or new is old:
        return lineup.with_run(new)
    goes_on = new.head.step > 0 and not changes_training(old, new)
    runs = []
    for run in lineup.runs:
        if run is old:
            runs.append(new if goes_on else with_start_of(new, new.restarted()))
        else:
            runs.append(_following(run, lineup, new, goes_on))
    return replace(lineup, runs=tuple(runs), beyond=lineup.beyond if goes_on else 0)


def changes_training(old: Run, new: Run) -> bool:
    changed = new.settings.differences(old.settings).keys() - STOP_RULES
    return bool(changed) or not new.dataset.same_points(old.dataset)


def is_replayed(lineup: Lineup, new: Run) -> bool:
    """Whether a comparison is trained again up to where it was, after this edit."""
    old = lineup.run
    if lineup.varied is None or old.must_restart(new.settings, new.dataset):
        return False
    return changes_training(old, new)


def _following(run: Run, lineup: Lineup, new: Run, goes_on: bool) -> Run:
    old = lineup.run
    own = _own_names(lineup)
    changes = {
        name: value
        for name, value in new.settings.differences(old.settings).items()
        if name not in own and name not in run.settings.rule.requires
    }
    dataset = run.dataset if "points" in own or new.dataset is old.dataset else new.dataset
    classes = len(run.dataset.classes), len(dataset.classes)
    settings = with_changes(for_columns(run.settings, run.dataset, dataset), changes, *classes)
    if not goes_on:
        return Run.start(settings, dataset)
    return run.edited(settings, run.dataset) if changes else run
