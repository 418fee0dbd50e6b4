"""What the loss curves give away."""

import numpy as np

from perceptron_gui.analysis.diagnosis.examination import LONG_EPOCHS, Examination
from perceptron_gui.analysis.diagnosis.finding import Finding
from perceptron_gui.core.history import Logged
from perceptron_gui.i18n import _

_RECENT_ROWS = 100


def diverged(exam: Examination) -> Finding | None:
    if not exam.descends:
        return None
    if exam.run.stopped and exam.run.stop_reason == "diverged":
        evidence = _(
            "At a learning rate of {rate:g} the numbers overflowed after {updates:,} updates."
        )
    elif _far_above_the_start(exam) or _climbs_ever_faster(exam):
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
            "A step that is too long goes past the minimum, to a higher loss. The gradient is "
            "larger there, so the next step is longer still."
        ),
    )


def _far_above_the_start(exam: Examination) -> bool:
    usual, recent = max(exam.losses[0], exam.data.baseline_loss), exam.losses[1:][-10:]
    if len(recent) < 3 or min(recent.min(), exam.loss) <= 10 * usual:
        return False
    # A single overshoot from which the loss is on its way back is no divergence.
    return not (exam.epochs < 20 and recent[-1] < recent[-2] < recent[-3])


def _climbs_ever_faster(exam: Examination) -> bool:
    """As it does just above the largest stable rate, long before it is far from the start."""
    changes = np.diff(exam.losses[-21:])
    if len(changes) < 20 or exam.settings.penalised:  # a penalty may raise the loss
        return False
    faster = changes[0] > 0 and (np.diff(changes) > 0).all()
    return bool(faster and exam.loss - exam.losses.min() > 0.2 * exam.data.baseline_loss)


def oscillating(exam: Examination) -> Finding | None:
    if not exam.descends or len(exam.losses) <= 20:
        return None
    recent = exam.losses[-min(_RECENT_ROWS, max(20, len(exam.losses) // 2)) - 1 :]
    changes = np.diff(recent)
    rises = np.maximum(changes, 0)
    # The mean rise a reading that counts, as a share of the loss and of the baseline loss.
    if exam.rate >= 30 * exam.usual_rate:
        of_loss, of_baseline = 0.01, 0.006
    elif exam.mini_batches:  # they shake any curve, so it takes large jumps to blame a usual rate
        of_loss, of_baseline = 0.1, 0.06
    else:
        of_loss, of_baseline = 0.01, 0.012
    least = max(of_loss * float(np.median(recent)), of_baseline * exam.data.baseline_loss)
    turns = np.count_nonzero(changes[1:] * changes[:-1] < 0)
    keeps_on = all(half.mean() > least / 2 for half in np.array_split(rises, 2))
    if not (keeps_on and rises.mean() > least and turns >= 4):
        return None
    if rises.sum() < recent[0] - recent[-1]:  # a rough ride, but downhill
        return None
    return Finding(
        "oscillating",
        _("The loss keeps jumping"),
        _(
            "At a learning rate of {rate:g} it rose in {rises} of its last {count} readings, "
            "between {low:.3g} and {high:.3g}."
        ).format(
            rate=exam.rate,
            rises=np.count_nonzero(rises),
            count=len(rises),
            low=recent.min(),
            high=recent.max(),
        ),
        _("The steps are too long, so they keep going past the minimum instead of settling."),
    )


def rate_too_small(exam: Examination) -> Finding | None:
    if not exam.descends or not exam.lasted(20) or exam.pace > 2e-3:
        return None
    # At a usual rate, a flat loss is a plateau or a minimum, and the rate is not to blame.
    travel = exam.rate * np.sqrt(exam.problem.steps_per_epoch)
    if travel > exam.usual_rate / 20:
        return None
    baseline = exam.data.baseline_loss
    poor = exam.held_back or exam.loss > 0.7 * baseline
    # A lucky start is not poor, but it may still be going nowhere.
    if not (poor or exam.loss > max(0.85 * exam.losses[0], 0.15 * baseline)):
        return None
    size = float(np.linalg.norm(exam.backward[1]))
    if size * size < (2e-4 if poor else 5e-3) * baseline:
        return None
    return Finding(
        "rate-too-small",
        _("The learning rate is too small"),
        _(
            "In {epochs:,} epochs the loss went from {first:.4g} to {loss:.4g}. The gradient is "
            "large enough, at {size:.2g}, but the learning rate is {rate:.3g}."
        ).format(
            epochs=exam.epochs, first=exam.losses[0], loss=exam.loss, size=size, rate=exam.rate
        ),
        _("The gradient shows the way down, but each step goes only a tiny part of it."),
    )


def overfitting(exam: Examination) -> Finding | None:
    now, rows = exam.run.score, exam.rows
    gap, validating = now.metric - now.validation_metric, len(exam.problem.validation.rows)
    # One stray validation point can make the validation loss climb without limit.
    if not exam.descends or len(rows) < 20 or not validating or gap < max(0.07, 1.5 / validating):
        return None
    # With ten points for each parameter, a linear fit has only met an unlucky split.
    if exam.data.least_squares is not None and exam.problem.size >= 10 * len(exam.parameters):
        return None
    # Medians of twenty parts, so that the lowest point is no lucky batch.
    parts = np.array([np.median(part, axis=0) for part in np.array_split(rows, 20)])
    best, last = parts[parts[:, Logged.VALIDATION_LOSS].argmin()], parts[-1]
    lowest = best[Logged.VALIDATION_LOSS]
    climb = min(last[Logged.VALIDATION_LOSS], now.validation_loss) - lowest
    if climb < max(0.25 * lowest, 0.2 * exam.data.baseline_loss):
        return None
    if last[Logged.LOSS] > 0.9 * best[Logged.LOSS]:
        return None
    then = rows[rows[:, Logged.VALIDATION_LOSS].argmin()]
    if exam.problem.dataset.test_title:
        evidence = _(
            "Since epoch {epoch:,.0f} the test loss rose from {lowest:.3g} to "
            "{validation:.3g}, while the training loss went from {then:.3g} to {loss:.3g}."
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
            "The model is bending around the noise in the training points, "
            "which makes it worse on points it has not seen. More points help too."
        ),
    )


def plateau(exam: Examination) -> Finding | None:
    early = exam.epochs < LONG_EPOCHS
    if not (early and exam.settings.hidden and exam.unlearned and exam.stuck_for(20)):
        return None
    return Finding(
        "plateau",
        _("An early plateau is normal"),
        _("The loss is {loss:.3g} after {epochs:,} epochs. Give it time.").format(
            loss=exam.loss, epochs=exam.epochs
        ),
        _("Hidden neurons often need a while to find a useful direction before the loss drops."),
        fault=False,
    )


def brief_rise(exam: Examination) -> Finding | None:
    recent = exam.losses[-20:]
    if not exam.descends or exam.mini_batches or exam.run.stopped:
        return None
    rises = recent - np.minimum.accumulate(recent)
    peak = int(rises.argmax())
    if rises[peak] < max(0.05 * recent[peak], 0.02 * exam.data.baseline_loss):
        return None
    if np.count_nonzero(np.diff(recent) > 0) > 12 or recent[peak] > 3 * exam.losses[0]:
        return None  # not brief, or not normal: a fault may be on its way
    return Finding(
        "brief-rise",
        _("A brief rise is normal"),
        _("The loss went up from {low:.3g} to {high:.3g}. It matters only if it keeps on.").format(
            low=recent[peak] - rises[peak], high=recent[peak]
        ),
        _("A step can overshoot, above all with momentum or Adam. The next ones usually mend it."),
        fault=False,
    )
