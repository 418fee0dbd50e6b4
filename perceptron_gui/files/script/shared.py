"""What both the script and the notebook need to know of a run."""

from perceptron_gui.core.arrays import Floats
from perceptron_gui.core.features import FEATURES, usable
from perceptron_gui.core.problem import Problem
from perceptron_gui.core.run import Run, Segment
from perceptron_gui.core.settings import Settings
from perceptron_gui.core.training import State, step


def trained_segments(run: Run, end: int) -> list[Segment]:
    """Those in which the updates up to step `end` were made; at step 0, the first."""
    first, *later = run.segments
    return [first, *(segment for segment in later if segment.state.step < end)]


def unedited(run: Run, at: int) -> State:
    """The state in which training arrived at a step, before any edit there."""
    if at and run.segment_at(at).state.step == at:
        earlier = run.seek(at - 1)
        return step(earlier.problem, earlier.state)[0]
    return run.seek(at).state


def last_epoch(settings: Settings) -> int:
    """Where a run that has not begun will stop, even if its settings set no end."""
    epochs = Settings.of().epochs if settings.epochs is None else settings.epochs
    assert epochs is not None
    return epochs


def feature_code(problem: Problem) -> list[str]:
    """The columns of the inputs, made from the points `x`."""
    columns = len(problem.columns)
    chosen = [FEATURES[name].code for name in usable(problem.settings.features, columns)]
    return [*chosen, "x[:, 2:]"] if columns > 2 else chosen


def ends_in_a_tie(problem: Problem, parameters: Floats) -> bool:
    """Whether only round-off tells the classes apart, so that the code needs the rule for ties."""
    if problem.dataset.regression:
        return False
    outputs = (
        problem.network.outputs(parameters, sample.inputs)
        for sample in (problem.training, problem.validation)
        if len(sample.rows)
    )
    return any(problem.classification.undecided(z) for z, _a in outputs)
