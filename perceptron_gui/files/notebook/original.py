"""The part of a run that a notebook repeats, and the app's figures at its end."""

from dataclasses import dataclass
from typing import Self

from perceptron_gui.core.arrays import Floats
from perceptron_gui.core.history import Logged
from perceptron_gui.core.problem import Problem
from perceptron_gui.core.run import Progress, Run
from perceptron_gui.core.settings import STOP_RULES
from perceptron_gui.core.training import Score, State, score
from perceptron_gui.errors import UserError
from perceptron_gui.files.script.shared import last_epoch, trained_segments, unedited


@dataclass(frozen=True)
class Original:
    """The usual loop has whole epochs and no edits, so it takes the last settings and points."""

    problem: Problem
    start: Floats  # the initial parameters
    end: State  # after a whole epoch
    score: Score  # at the end
    edited: bool  # in mid-run, so that the notebook cannot reach the same numbers
    cut_short: bool  # the run went on after `end`
    diverged: bool
    target_loss: float | None  # if one held all the time

    @classmethod
    def of(cls, run: Run, progress: Progress) -> Self:
        """A run without a whole epoch is trained first, so that there is a loss to compare."""
        if not run.head.epoch and not run.stop_reason:
            run = run.seek(run.head.step)
            settings = run.settings.changed(epochs=last_epoch(run.settings))
            run = run.edited(settings, run.dataset).complete(progress)
        at = int(run.epochs[Logged.STEP][-1]) if run.head.cursor else run.head.step
        segments = trained_segments(run, at)
        if obstacle := segments[-1].dataset.obstacle():
            raise UserError(obstacle)
        problem = segments[-1].problem
        end = unedited(run, at)
        targets = {segment.settings.target_loss for segment in segments}
        return cls(
            problem,
            segments[0].state.parameters,
            end,
            score(problem, end.parameters),
            edited=any(segment.edits - STOP_RULES for segment in segments[1:]),
            cut_short=at < run.head.step,
            diverged=run.stop_reason == "diverged",
            target_loss=targets.pop() if len(targets) == 1 else None,
        )
