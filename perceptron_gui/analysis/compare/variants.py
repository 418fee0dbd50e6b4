"""The presets: ready-made comparisons, for any set-up."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from perceptron_gui.analysis.compare.demonstrations import DEMONSTRATIONS, Demonstration
from perceptron_gui.analysis.compare.varying import Variant, example_values, variants_of, vary
from perceptron_gui.core.adapting import with_changes
from perceptron_gui.core.rules import PERCEPTRON_RULE
from perceptron_gui.core.run import Run
from perceptron_gui.core.settings import REGRESSION
from perceptron_gui.errors import UserError
from perceptron_gui.i18n import N_, _


def _classic(run: Run) -> list[Variant]:
    base = run.settings
    classes = len(run.dataset.classes)
    if classes == REGRESSION:
        raise UserError(_("The classic set-ups are for classes, and not for regression."))
    plain = {"hidden": (), "optimizer": "sgd", **PERCEPTRON_RULE.requires}
    neuron = with_changes(base, plain, classes, classes)
    last = Variant(_("ReLU, squared error"), neuron.changed(output="relu", loss="squared-error"))
    if classes > 2:
        last = Variant(
            _("Softmax, cross-entropy"), neuron.changed(output="softmax", loss="cross-entropy")
        )
    return [
        Variant(
            _("Perceptron rule"), neuron.changed(optimizer="perceptron", output=None, loss=None)
        ),
        Variant(
            _("Sigmoid, cross-entropy"), neuron.changed(output="sigmoid", loss="cross-entropy")
        ),
        Variant(
            _("Sigmoid, squared error"), neuron.changed(output="sigmoid", loss="squared-error")
        ),
        last,
    ]


def _activations(run: Run) -> list[Variant]:
    base = run.settings
    classes = len(run.dataset.classes)
    names = example_values("activation")
    if base.hidden:
        return vary(base, "activation", names, classes)
    if classes == REGRESSION:
        raise UserError(_("Add a hidden layer first: in regression, the output is the identity."))
    if classes > 2:
        raise UserError(
            _(
                "Add a hidden layer first: most activations cannot be the output for three or "
                "more classes."
            )
        )
    # Squared error is the one loss that every output can take, so only the activation differs.
    optimizer = base.optimizer if base.rule.descends else "sgd"
    neuron = base.changed(optimizer=optimizer, loss="squared-error", target_loss=None)
    return vary(neuron, "output", names, classes)


def _optimizers(run: Run) -> list[Variant]:
    """At any one learning rate, the winner would be the method that this rate happens to suit."""
    variants = variants_of(run, "optimizer", example_values("optimizer"))
    return [variant._replace(own_rate=bool(run.settings.epochs)) for variant in variants]


def _betas(run: Run) -> list[Variant]:
    base = run.settings
    classes = len(run.dataset.classes)
    if "momentum" in base.unused:
        base = with_changes(base, {"optimizer": "momentum"}, classes, classes)
    return vary(base, "momentum", example_values("momentum"), classes)


def _widths(run: Run) -> list[Variant]:
    base = run.settings
    classes = len(run.dataset.classes)
    if not base.rule.descends:
        base = with_changes(base, {"optimizer": "sgd"}, classes, classes)
    return vary(base, "hidden", "1, 2, 4, 16, 64", classes)


def _regularisations(run: Run) -> list[Variant]:
    base = run.settings
    classes = len(run.dataset.classes)
    if not base.hidden:
        raise UserError(_("Add a hidden layer first: dropout needs one."))
    plain = base.changed(l1=0, l2=0, dropout=0)
    return [
        Variant(_("No regularisation"), plain),
        *vary(plain, "l2", "0.01", classes),
        *vary(plain, "dropout", "0.5", classes),
    ]


def _varying(name: str, values: str = "") -> Callable[[Run], list[Variant]]:
    """A setting or one of EXTRA_NAMES, over these typed values or else over its examples."""
    return partial(variants_of, name=name, text=values or example_values(name))


class Preset(NamedTuple):
    title: str
    variants_for: Callable[[Run], list[Variant]]  # on the user's own set-up
    demonstration: Demonstration


PRESETS = {
    "classic": Preset(N_("Classic four"), _classic, DEMONSTRATIONS["classic"]),
    "rates": Preset(N_("Learning rates"), _varying("lr"), DEMONSTRATIONS["rates"]),
    "activations": Preset(N_("Activations"), _activations, DEMONSTRATIONS["activations"]),
    "optimizers": Preset(N_("Optimisers"), _optimizers, DEMONSTRATIONS["optimizers"]),
    "momentum": Preset(N_("Momentum β"), _betas, DEMONSTRATIONS["momentum"]),
    "batch-sizes": Preset(N_("Batch sizes"), _varying("batch_size"), DEMONSTRATIONS["batch-sizes"]),
    "scaling": Preset(N_("Scaling"), _varying("standardize"), DEMONSTRATIONS["scaling"]),
    "width": Preset(N_("Width"), _widths, DEMONSTRATIONS["width"]),
    "degree": Preset(N_("Degree"), _varying("degree"), DEMONSTRATIONS["degree"]),
    "points": Preset(N_("Learning curve"), _varying("points"), DEMONSTRATIONS["points"]),
    "regularisation": Preset(
        N_("Regularisation"), _regularisations, DEMONSTRATIONS["regularisation"]
    ),
    "initialisation": Preset(
        N_("Initialisation"),
        _varying("init", "he, zeros, small, large"),
        DEMONSTRATIONS["initialisation"],
    ),
}
