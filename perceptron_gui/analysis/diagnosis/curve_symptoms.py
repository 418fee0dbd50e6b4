"""What the loss curves give away."""

from dataclasses import replace

import numpy as np

from perceptron_gui.analysis.diagnosis.examination import Examination
from perceptron_gui.analysis.diagnosis.finding import Finding
from perceptron_gui.analysis.diagnosis.outcome import READINGS
from perceptron_gui.core.history import Logged
from perceptron_gui.i18n import N_, _

WHY_SLOW = N_("Each update changes the weights very little, so the loss falls slowly.")
DECAYS = N_("The learning rate decays too fast")
WHY_DECAYS = N_("The updates become very small before the model fits the points.")

_FAR_TOO_SMALL = 20  # a learning rate is so many times smaller than the usual one
_SLOW_EPOCHS = 20  # before a loss can be called slow
_PARTS = 20  # of the curves, whose medians show overfitting
_RECENT_EPOCHS = 20  # in which a brief rise is mentioned
_MOST_BRIEF_RISES = 12  # in those epochs


def diverged(exam: Examination) -> Finding | None:
    if exam.outcome.overflowed:
        evidence = _(
            "At a learning rate of {rate:g} the numbers overflowed after {updates:,} updates."
        )
    elif exam.runs_away:
        evidence = _(
            "At a learning rate of {rate:g} the loss has grown from {first:.3g} to {loss:.3g}."
        )
    else:
        return None
    return Finding(
        "diverged",
        _("Training diverged"),
        evidence.format(
            rate=exam.rate, updates=exam.run.state.step, first=exam.losses.min(), loss=exam.loss
        ),
        _(
            "An update that is too large goes past the minimum, to a higher loss. The gradient is "
            "larger there, so the next update is even larger."
        ),
        picture="loss",
    )


def oscillating(exam: Examination) -> Finding | None:
    if not exam.jumps:
        return None
    recent = exam.losses[-READINGS:]
    rises = np.diff(recent) > 0
    seen = Finding(
        "oscillating",
        _("The loss keeps going up and down"),
        _(
            "At a learning rate of {rate:g} the loss rose {rises} times in its last {count} "
            "changes, and moved between {low:.3g} and {high:.3g}."
        ).format(
            rate=exam.rate,
            rises=np.count_nonzero(rises),
            count=len(rises),
            low=recent.min(),
            high=recent.max(),
        ),
        _("An update that is too large goes past the minimum of the loss, so the loss rises."),
        picture="loss",
    )
    if not exam.settings.drops_neurons:
        return seen
    # Dropout's noise can be of any size, so the curve cannot tell whether updates overshoot.
    why = _(
        "Dropout leaves out different neurons in each update, so the loss does not fall smoothly. "
        "A large learning rate makes the jumps larger."
    )
    return replace(seen, code="noisy", title=_("The loss is very noisy"), explanation=why)


def falls_slowly(exam: Examination) -> Finding | None:
    # At a usual rate, a flat loss is a plateau or a minimum, and the rate is not to blame.
    travel = exam.rate * np.sqrt(exam.problem.steps_per_epoch)
    if (
        not exam.descends
        or not exam.lasted(_SLOW_EPOCHS)
        or travel > exam.usual_rate / _FAR_TOO_SMALL
    ):
        return None
    if exam.rate != exam.settings.lr:  # it has decayed, so no one rate made this curve
        return None
    if exam.loss < max(0.7 * exam.losses[0], 0.15 * exam.baseline_loss):
        return None  # it has fallen well, or it is low already
    return Finding(
        "rate-too-small",
        _("The loss changes very slowly"),
        _(
            "In {epochs:,} epochs at a learning rate of {rate:.3g}, the loss only went from "
            "{first:.4g} to {loss:.4g}."
        ).format(epochs=exam.epochs, first=exam.losses[0], loss=exam.loss, rate=exam.rate),
        _(WHY_SLOW),
        picture="loss",
    )


def decayed(exam: Examination) -> Finding | None:
    if not exam.descends or exam.rate > min(exam.settings.lr, exam.usual_rate) / _FAR_TOO_SMALL:
        return None
    evidence = _("In {epochs:,} epochs the learning rate has fallen from {first:g} to {rate:.3g}.")
    figures = {"epochs": exam.run.state.epoch, "first": exam.settings.lr, "rate": exam.rate}
    return Finding("rate-too-small", _(DECAYS), evidence.format(**figures), _(WHY_DECAYS))


def overfitting(exam: Examination) -> Finding | None:
    now = exam.run.score
    rows = exam.rows
    validation_points = len(exam.problem.validation.rows)
    if not exam.descends or len(rows) < _PARTS or not validation_points:
        return None
    # One stray validation point can make the validation loss climb without limit.
    if now.metric - now.validation_metric < max(0.07, 1.5 / validation_points):
        return None
    # Medians, so that the lowest point is no lucky batch.
    parts = np.array([np.median(part, axis=0) for part in np.array_split(rows, _PARTS)])
    best, last = parts[parts[:, Logged.VALIDATION_LOSS].argmin()], parts[-1]
    lowest = best[Logged.VALIDATION_LOSS]
    climb = min(last[Logged.VALIDATION_LOSS], now.validation_loss) - lowest
    if climb < max(0.25 * lowest, 0.2 * exam.baseline_loss):
        return None  # the validation loss has not clearly risen
    if last[Logged.LOSS] > 0.9 * best[Logged.LOSS]:
        return None  # the training loss has not clearly fallen meanwhile
    then = rows[rows[:, Logged.VALIDATION_LOSS].argmin()]
    if exam.validation_hidden:
        evidence = _(
            "Since epoch {epoch:,.0f} the loss on points not used for training rose from "
            "{lowest:.3g} to {validation:.3g}, while the training loss went from {then:.3g} to "
            "{loss:.3g}."
        )
    else:
        evidence = _(
            "Since epoch {epoch:,.0f} the validation loss rose from {lowest:.3g} to "
            "{validation:.3g}, while the training loss went from {then:.3g} to {loss:.3g}."
        )
    return Finding(
        "overfitting",
        _("The model is overfitting"),
        evidence.format(
            epoch=then[Logged.EPOCH],
            lowest=then[Logged.VALIDATION_LOSS],
            validation=now.validation_loss,
            then=then[Logged.LOSS],
            loss=now.loss,
        ),
        _(
            "The model is learning the noise in the training points, so it gets worse on new "
            "points. More training points would also help."
        ),
        picture=None if exam.validation_hidden else "loss",
    )


def brief_rise(exam: Examination) -> Finding | None:
    recent = exam.losses[-_RECENT_EPOCHS:]
    if not exam.descends or exam.problem.noisy_updates or exam.run.stopped:
        return None
    rises = recent - np.minimum.accumulate(recent)
    peak = int(rises.argmax())
    if rises[peak] < max(0.05 * recent[peak], 0.02 * exam.baseline_loss):
        return None
    if (
        np.count_nonzero(np.diff(recent) > 0) > _MOST_BRIEF_RISES
        or recent[peak] > 3 * exam.losses[0]
    ):
        return None  # not brief, or not normal: a fault may be on its way
    return Finding(
        "brief-rise",
        _("A brief rise of the loss is normal"),
        _(
            "The loss went up from {low:.3g} to {high:.3g}. This is a problem only if it keeps "
            "rising."
        ).format(low=recent[peak] - rises[peak], high=recent[peak]),
        _(
            "An update can go past the minimum, especially with momentum or Adam. The next updates "
            "usually correct this."
        ),
        fault=False,
        picture="loss",
    )
