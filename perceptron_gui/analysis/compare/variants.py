"""The presets: ready-made comparisons, for any set-up."""

from collections.abc import Callable
from typing import NamedTuple

from perceptron_gui.analysis.compare.demonstrations import DEMONSTRATIONS, Demonstration
from perceptron_gui.analysis.compare.varying import (
    Variant,
    example_values,
    variants_of,
    vary,
)
from perceptron_gui.core.adapting import with_changes
from perceptron_gui.core.rules import PERCEPTRON_RULE
from perceptron_gui.core.run import Run
from perceptron_gui.core.settings import (
    REGRESSION,
    Settings,
)
from perceptron_gui.errors import UserError
from perceptron_gui.i18n import N_, _


def _classic(base: Settings, classes: int) -> list[Variant]:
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


def _activations(base: Settings, classes: int) -> list[Variant]:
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


def _examples_of(base: Settings, name: str, classes: int) -> list[Variant]:
    return vary(base, name, example_values(name), classes)


def _optimizers(base: Settings, classes: int) -> list[Variant]:
    """At any one learning rate, the winner would be the method that this rate happens to suit."""
    variants = _examples_of(base, "optimizer", classes)
    return [variant._replace(own_rate=bool(base.epochs)) for variant in variants]


def _betas(base: Settings, classes: int) -> list[Variant]:
    if "momentum" in base.unused:
        base = with_changes(base, {"optimizer": "momentum"}, classes, classes)
    return _examples_of(base, "momentum", classes)


def _widths(base: Settings, classes: int) -> list[Variant]:
    if not base.rule.descends:
        base = with_changes(base, {"optimizer": "sgd"}, classes, classes)
    return vary(base, "hidden", "1, 2, 4, 16, 64", classes)


def _regularisations(base: Settings, classes: int) -> list[Variant]:
    if not base.hidden:
        raise UserError(_("Add a hidden layer first: dropout needs one."))
    plain = base.changed(l1=0, l2=0, dropout=0)
    return [
        Variant(_("No regularisation"), plain),
        *vary(plain, "l2", "0.01", classes),
        *vary(plain, "dropout", "0.5", classes),
    ]


class Sweep(NamedTuple):
    """A setting or one of EXTRA_NAMES, and its values as they would be typed."""

    name: str
    text: str


def _sweep(name: str) -> Sweep:
    return Sweep(name, example_values(name))


class Preset(NamedTuple):
    title: str
    help: str
    runs: Sweep | Callable[[Settings, int], list[Variant]]  # from the settings and the class count
    demonstration: Demonstration

    def variants_for(self, base: Run) -> list[Variant]:
        """On the user's own set-up."""
        if isinstance(self.runs, Sweep):
            return variants_of(base, *self.runs)
        return self.runs(base.settings, len(base.dataset.classes))


PRESETS = {
    "classic": Preset(
        N_("Classic four"),
        N_(
            "Four ways to train a single neuron: the perceptron rule, sigmoid with cross-entropy, "
            "sigmoid with squared error, and ReLU with squared error. Three or more classes "
            "have a neuron each, and softmax in the place of ReLU."
        ),
        _classic,
        DEMONSTRATIONS["classic"],
    ),
    "rates": Preset(
        N_("Learning rates"),
        N_("Learning rates from 0.001 to 10."),
        _sweep("lr"),
        DEMONSTRATIONS["rates"],
    ),
    "activations": Preset(
        N_("Activations"),
        N_(
            "Compare all hidden activation functions. For a single neuron, compare all output "
            "activations, with squared error."
        ),
        _activations,
        DEMONSTRATIONS["activations"],
    ),
    "optimizers": Preset(
        N_("Optimisers"),
        N_("Each of the five optimisers, at the learning rate that suits it best."),
        _optimizers,
        DEMONSTRATIONS["optimizers"],
    ),
    "momentum": Preset(
        N_("Momentum β"),
        N_("Gradient descent with momentum, for β from 0 to 0.99."),
        _betas,
        DEMONSTRATIONS["momentum"],
    ),
    "batch-sizes": Preset(
        N_("Batch sizes"),
        N_("Batches of 1, 10, 50 and all points."),
        _sweep("batch_size"),
        DEMONSTRATIONS["batch-sizes"],
    ),
    "scaling": Preset(
        N_("Scaling"),
        N_("Compare standardised inputs with raw inputs."),
        _sweep("standardize"),
        DEMONSTRATIONS["scaling"],
    ),
    "width": Preset(
        N_("Width"),
        N_("One hidden layer of 1 to 64 neurons."),
        _widths,
        DEMONSTRATIONS["width"],
    ),
    "degree": Preset(
        N_("Degree"),
        N_("Polynomials of degree 1 to 9, for data with one input column."),
        _sweep("degree"),
        DEMONSTRATIONS["degree"],
    ),
    "points": Preset(
        N_("Learning curve"),
        N_("From 10 to 80 training points, all judged on the same validation points."),
        _sweep("points"),
        DEMONSTRATIONS["points"],
    ),
    "regularisation": Preset(
        N_("Regularisation"),
        N_("No regularisation, L2 regularisation and dropout."),
        _regularisations,
        DEMONSTRATIONS["regularisation"],
    ),
    "initialisation": Preset(
        N_("Initialisation"),
        N_("He initialisation, zeros, small weights and large weights."),
        Sweep("init", "he, zeros, small, large"),
        DEMONSTRATIONS["initialisation"],
    ),
}
