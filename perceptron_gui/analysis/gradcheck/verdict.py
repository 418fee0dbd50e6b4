"""A gradient check's result in words, for the window and the command alike."""

import math

from perceptron_gui.analysis.gradcheck.bugs import BUGS
from perceptron_gui.analysis.gradcheck.check import EPSILON, Check, Status
from perceptron_gui.formatting import tidy_number
from perceptron_gui.i18n import N_, _

STATUS_LABELS: dict[Status, str] = {
    "agrees": N_("agrees"),
    "zero": N_("both 0"),
    "round-off": N_("round-off"),
    "kink": N_("at a kink"),
    "overflow": N_("overflow"),
    "wrong": N_("wrong"),
}

_COUNTED: dict[Status, str] = {
    "zero": N_("Both gradients are exactly 0 for {count} of {total}: the loss is flat there."),
    "round-off": N_(
        "For {count} of {total}, the difference is only round-off: the gradient is too small to "
        "measure to seven digits."
    ),
    "kink": N_(
        "A kink or a jump (ReLU, step function or L1) lies within ε for {count} of {total}: there "
        "is no single derivative to compare with."
    ),
    "overflow": N_("The numbers overflow for {count} of {total}, so they cannot be compared."),
}


def verdict(check: Check) -> tuple[str, list[str]]:
    """A headline, and the sentences that explain it."""
    if not check.comparisons:
        reason = _("The perceptron rule uses no gradient, because it has no loss to differentiate.")
        return _("Nothing to check."), [reason]
    counts = check.counts
    total = len(check.comparisons)
    details = _about_the_bug(check)
    if check.outcome == "inconclusive":
        details.append(_("No gradient was found wrong either. Try at other weights."))
    details += [
        _(text).format(count=counts[status], total=total)
        for status, text in _COUNTED.items()
        if counts[status]
    ]
    other = sum(not math.isclose(pair.epsilon, EPSILON) for pair in check.comparisons)
    if other:
        text = _("Another ε is used for {count} of {total}, to suit the scale of their numbers.")
        details.append(text.format(count=other, total=total))
    if total < check.network.size:
        text = _("This is a sample from every layer: {count} of {total:,} parameters.")
        details.append(text.format(count=total, total=check.network.size))
    if check.points < check.batch:
        text = _(
            "Both gradients are taken on a sample of the batch: {count:,} of {total:,} points."
        )
        details.append(text.format(count=check.points, total=check.batch))
    if check.masked:
        details.append(_("Dropout's masks are held fixed, so both gradients are of the same loss."))
    return _headline(check), details


def _headline(check: Check) -> str:
    counts = check.counts
    if counts["wrong"]:
        status = "wrong"
        text = _("Failed: the gradient is wrong for {count} of {total}.")
    elif counts["agrees"]:
        status = "agrees"
        text = _("Passed: {count} of {total} agree, with relative errors up to {error}.")
    elif check.passed:
        return _("Passed, but it proves little: every gradient is exactly 0.")
    else:
        return _("Not confirmed: no derivative could be measured to seven digits.")
    errors = [c.relative_error for c in check.comparisons if c.status == status]
    largest = tidy_number(f"{max(errors):.1e}")
    return text.format(count=len(errors), total=len(check.comparisons), error=largest)


def _about_the_bug(check: Check) -> list[str]:
    if check.bug is None:
        return []
    if check.bug_fate == "caught":
        return [_("The planted bug is caught."), _(BUGS[check.bug].symptom)]
    if check.bug_fate == "too-small":
        return [
            _(
                "The planted bug is not caught: round-off or a kink hides what it changes here. "
                "Try at other weights, such as random ones."
            )
        ]
    return [_("The planted bug changes nothing here."), _why_harmless(check)]


def _why_harmless(check: Check) -> str:
    if check.bug == "no-mean" and check.points == 1:
        return _("The batch has one point, and 1/n is 1. Try a larger batch.")
    if check.bug == "no-slope" and check.counts["zero"] < len(check.comparisons):
        if len(check.network.layers) == 1 and check.network.output.gives_probability:
            return _(
                "With cross-entropy, δ = a − y has no f′ to leave out. Try squared error or a "
                "hidden layer."
            )
        return _("Every f′ that the gradient passes through is 1. Try a tanh hidden layer.")
    return _("The points' gradients add up to exactly 0, with the bug or without.")
