"""Walking through the phases of an update, and on into the next one."""

import numpy as np

from perceptron_gui.analysis.explain.explanation import PHASES
from perceptron_gui.gui.state.controller import Controller
from perceptron_gui.i18n import _


def walk(controller: Controller, by: int) -> None:
    """One phase on, for 1, or back, for −1. Passing Update makes the update."""
    options, run = controller.view.options, controller.run
    controller.clock.set_playing(False)
    controller.view.reveal("view")
    if options.view != "network" or options.phase is None:
        if options.strokes and run.dataset.picture and options.phase is None:
            message = _("An update uses the training pictures. Your drawing comes back afterwards.")
            controller.notified.emit(message)
        controller.view.choose(view="network", phase=options.phase or PHASES[0])
        return
    if _passes_hidden_layer(controller, by):
        return
    steps, phase = divmod(PHASES.index(options.phase) + by, len(PHASES))
    if steps:
        controller.clock.move(steps)
    past_the_end = steps > 0 and (run.stopped or run.problem.obstacle)
    before_the_start = run.state.step + steps < 0
    if not (past_the_end or before_the_start):
        from_the_update = by < 0 and bool(run.settings.hidden) and options.part is None
        controller.view.choose(phase=PHASES[phase], delta_layer=0 if from_the_update else None)


def _passes_hidden_layer(controller: Controller, by: int) -> bool:
    """Backward stops at each hidden layer's δ, unless the user has selected something."""
    options = controller.view.options
    output = len(controller.run.settings.hidden)
    if options.phase != "backward" or options.part is not None:
        return False
    now = output if options.delta_layer is None else min(options.delta_layer, output)
    layer = now - by
    if not 0 <= layer <= output:
        return False
    controller.view.choose(delta_layer=None if layer == output else layer)
    return True


def follow_next_point(controller: Controller, now: int, by: int) -> None:
    """Select a neighbour of the point `now` in the batch of the next update."""
    run = controller.run
    problem = run.problem
    rows = np.sort(problem.batch(run.state.epoch, run.state.cursor).rows)
    if controller.view.options.phase is None or len(rows) == 1:
        rows = problem.training.rows
    if len(rows):
        place = rows.searchsorted(now, "right") if by > 0 else rows.searchsorted(now) - 1
        controller.selection.choose(int(rows[place % len(rows)]))
