"""Why a run can go no further, and the setting that would let it."""

from perceptron_gui.core.run import Run
from perceptron_gui.i18n import _


def stop_setting(run: Run) -> str | None:
    """The setting that has stopped the run, if one has."""
    if run.stop_reason == "finished":
        return "epochs"
    if run.stop_reason == "converged" and run.settings.target_loss is not None:
        return "target_loss"
    return None


def why_halted(run: Run, may_go_on: bool) -> str:
    """Without `may_go_on`, the user cannot raise the last epoch, as in a lesson."""
    if run.stop_reason == "diverged":
        message = _("The numbers overflowed, so training stopped at the last finite step.")
    elif run.stop_reason == "finished" and may_go_on:
        message = _("Training stopped, because “Stop at epoch” is set to {epoch}.")
    elif run.stop_reason == "finished" and run.head.epoch:
        message = _("This task ends at epoch {epoch}. Press Reset to train again.")
    elif run.stop_reason == "finished":
        message = _("This task is solved by hand, so training is switched off.")
    elif run.stop_reason:
        message = _(run.settings.rule.converged_message)
    else:
        message = run.dataset.obstacle() or ""
    return message.format(epoch=run.head.epoch)
