"""The states that a run remembers, for views that look back without replaying anything."""

from perceptron_gui.core.run import Run
from perceptron_gui.core.training import State


def milestones(run: Run, until: int, limit: int) -> list[State]:
    """About `limit` or fewer evenly spaced states up to step `until`, the first included.

    The spacing doubles as the run grows, so most of an earlier choice is chosen again.
    """
    checkpoints = run.checkpoints.until(until).states
    every = 1
    while len(checkpoints) // every > limit:
        every *= 2
    starts = {segment.state.step: segment.state for segment in run.segments}
    # At the step of an edit, the checkpoint is from before it; the timeline shows what came after.
    return [starts[0], *(starts.get(s.step, s) for s in checkpoints[every - 1 :: every])]
