"""Every setting, declared once. Controls, command options and the file schema derive from here."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field

from perceptron_gui.core.activations import ACTIVATIONS, Activation
from perceptron_gui.core.declared import Declared, listed, listed_names, nested, optional
from perceptron_gui.core.features import FEATURES
from perceptron_gui.core.losses import LOSSES, Loss
from perceptron_gui.core.optimizers import OPTIMIZERS
from perceptron_gui.core.precision import PRECISIONS
from perceptron_gui.core.rules import Rule
from perceptron_gui.i18n import N_, _

MAX_LAYERS = 8
MAX_NEURONS = 512
MAX_PARAMETERS = 1_000_000
MAX_CLASSES = 10
MAX_POINTS = 200_000
MAX_TARGETS = 64
MAX_VALUES = 50_000_000  # points × columns: 400 MB
MAX_EPOCHS = 1_000_000
REGRESSION = 0  # as a number of classes

if TYPE_CHECKING:
    HiddenName = str
    OutputName = str
    LossName = str
    OptimizerName = str
    FeatureName = str
    PrecisionName = str
else:
    HiddenName = Literal[*(name for name, entry in ACTIVATIONS.items() if not entry.joint)]
    OutputName = Literal["sigmoid", "step", *ACTIVATIONS]  # the usual two come first
    LossName = Literal[*LOSSES]
    OptimizerName = Literal[*OPTIMIZERS]
    FeatureName = Literal[*FEATURES]
    PrecisionName = Literal[*PRECISIONS]
TaskName = Literal["classification", "regression"]
InitName = Literal["auto", "small", "large", "zeros", "xavier", "he"]

CHOICE_LABELS = {
    **{name: entry.label for name, entry in (ACTIVATIONS | LOSSES | OPTIMIZERS | FEATURES).items()},
    **{name: name for name in PRECISIONS},
    "auto": N_("Automatic"),
    "small": N_("Small"),
    "large": N_("Large"),
    "zeros": N_("Zeros"),
    "xavier": N_("Xavier"),
    "he": N_("He"),
    "balanced": N_("Balanced"),
}

STOP_RULES = frozenset({"epochs", "target_loss"})  # they end a run, and change no update
# These can change in mid-run. Any other change restarts the run.
LIVE = STOP_RULES | {
    *("lr", "momentum", "decay", "decay_every", "batch_size", "shuffle"),
    *("l1", "l2", "dropout"),
}

NOT_GIVEN: dict[str, Any] = {"weights": None, "biases": None}  # drops a given start
# Given weights do not outlive a change of these.
SHAPES_THE_START = frozenset({"hidden", "features", "columns_off", "init", "init_scale", "start"})

Listed = BeforeValidator(listed)
Optional = BeforeValidator(optional)
Nested = BeforeValidator(nested)
LayerWidth = Annotated[int, Field(ge=1, le=MAX_NEURONS)]


class Settings(Declared):
    """How to build and train a network. Make one with `Settings.of(...)`."""

    features: Annotated[tuple[FeatureName, ...], Listed] = Field(
        ("x1", "x2"),
        min_length=1,
        title=N_("Inputs"),
        description=N_(
            "The values that the first layer gets. Try x₁x₂ on XOR, or x₁² and x₂² on the circles."
        ),
    )
    columns_off: Annotated[tuple[str, ...], BeforeValidator(listed_names)] = Field(
        (),
        title=N_("Columns switched off"),
        description=N_(
            "Columns of the data that the network is not given. "
            "Try switching one off, to see how much it matters."
        ),
    )
    standardize: bool = Field(
        True,
        title=N_("Standardise"),
        description=N_(
            "Shift and scale each input to mean 0 and standard deviation 1. "
            "Try switching it off on badly scaled blobs."
        ),
    )
    validation: float = Field(
        0.3,
        ge=0,
        le=0.9,
        title=N_("Validation share"),
        description=N_(
            "The share of each class that is not trained on, and is used to judge the model. Data "
            "with fewer than 20 points is not split. Try 0 to train on every point."
        ),
    )
    seed: int = Field(
        42,
        ge=0,
        le=2**32 - 1,
        title=N_("Seed"),
        description=N_(
            "Decides the random numbers for the built-in data, the split, the initial weights and "
            "the batch order. Try another seed to see how much the result depends on luck."
        ),
    )
    hidden: Annotated[tuple[LayerWidth, ...], Listed] = Field(
        (),
        max_length=MAX_LAYERS,
        title=N_("Hidden neurons"),
        description=N_(
            "Neurons in each hidden layer. With none, the model is a single neuron. Try one layer "
            "of 4 on XOR."
        ),
    )
    activation: Annotated[tuple[HiddenName, ...], Listed] = Field(
        ("tanh",),
        min_length=1,
        title=N_("Hidden activation"),
        description=N_(
            "The function f in a = f(z) for hidden neurons: one for all layers, or one for each "
            "layer. Try sigmoid in a deep network."
        ),
    )
    output: Annotated[OutputName | None, Optional] = Field(
        None,
        title=N_("Output activation"),
        description=N_(
            "The activation function of the last layer. Three or more classes have one output "
            "each. Try the step function for the classic perceptron."
        ),
    )
    loss: Annotated[LossName | None, Optional] = Field(
        None,
        title=N_("Loss"),
        description=N_(
            "The measure of error that training lowers. Try squared error with large, wrong "
            "initial weights."
        ),
    )
    class_weight: Annotated[Literal["balanced"] | None, Optional] = Field(
        None,
        title=N_("Class weights"),
        description=N_(
            "Balanced weights make each class count equally in the loss, however few points it "
            "has. Try them on the imbalanced blobs."
        ),
    )
    bias: bool = Field(
        True,
        title=N_("Bias"),
        description=N_(
            "Add a learned constant b to each z. Try without: a line can then only turn around "
            "one point, which is the origin, or the mean of the points if they are standardised."
        ),
    )
    init: InitName = Field(
        "auto",
        title=N_("Initialisation"),
        description=N_(
            "How the initial weights are chosen. Automatic uses small weights for one neuron, and "
            "Xavier or He initialisation with hidden layers. Try zeros with a hidden layer."
        ),
    )
    init_scale: float = Field(
        1.0,
        gt=0,
        le=1_000_000,
        title=N_("Initial scale"),
        description=N_(
            "Multiplies the initial random weights. Try 0.1 and 10 in a deep network, and watch "
            "z and δ in each layer."
        ),
    )
    start: int = Field(
        0,
        ge=0,
        le=2**32 - 1,
        title=N_("Initialisation number"),
        description=N_(
            "Picks other random weights. Changing the activation, loss or learning rate keeps "
            "them. Try several on XOR with 2 neurons."
        ),
    )
    weights: Annotated[tuple[tuple[tuple[float, ...], ...], ...] | None, Nested] = Field(
        None,
        title=N_("Given weights"),
        description=N_("The initial weights: one (inputs, outputs) matrix for each layer."),
    )
    biases: Annotated[tuple[tuple[float, ...], ...] | None, Nested] = Field(
        None,
        title=N_("Given biases"),
        description=N_("The initial biases: one list for each layer."),
    )
    optimizer: OptimizerName = Field(
        "sgd",
        title=N_("Method"),
        description=N_("How the weights are updated. Try Adam on the spirals."),
    )
    zero_is_mistake: bool = Field(
        False,
        title=N_("z = 0 is a mistake"),
        description=N_(
            "The perceptron rule also corrects a point of class 1 that lies exactly on the "
            "boundary, as some books do. Try it from zero weights."
        ),
    )
    lr: float = Field(
        0.1,
        gt=0,
        title=N_("Learning rate"),
        description=N_("The size of each step. Try ten times more, and ten times less."),
    )
    momentum: float = Field(
        0.9,
        ge=0,
        lt=1,
        title=N_("Momentum β"),
        description=N_(
            "The share of the earlier gradients that each update keeps. For Adam, this is β₁. "
            "Try 0.7 in the narrow valley."
        ),
    )
    batch_size: Annotated[Annotated[int, Field(ge=1, le=MAX_POINTS)] | None, Optional] = Field(
        None,
        title=N_("Batch size"),
        description=N_(
            "The number of points in one update. Leave it empty to use all points. Try 10: the "
            "loss is noisier, but fewer epochs are needed."
        ),
    )
    shuffle: bool = Field(
        True,
        title=N_("Shuffle"),
        description=N_(
            "Take the points in a new order each epoch. Try switching it off, with a batch size of "
            "1."
        ),
    )
    decay: float = Field(
        1.0,
        gt=0,
        le=1,
        title=N_("Decay factor"),
        description=N_(
            "The learning rate is multiplied by this at regular intervals. With 1, it does not "
            "change. Try 0.5 if the loss goes up and down."
        ),
    )
    decay_every: int = Field(
        50,
        ge=1,
        le=MAX_EPOCHS,
        title=N_("Decay every"),
        description=N_(
            "The number of epochs between two decays of the learning rate. Try 50, with a factor "
            "of 0.5."
        ),
    )
    l1: float = Field(
        0.0,
        ge=0,
        title=N_("L1 regularisation"),
        description=N_(
            "Adds λ·Σ|w| to the loss, which moves useless weights to 0. Try 0.01 with all inputs."
        ),
    )
    l2: float = Field(
        0.0,
        ge=0,
        title=N_("L2 regularisation"),
        description=N_(
            "Adds λ/2·Σw² to the loss, which keeps weights small. Try 0.01 against overfitting."
        ),
    )
    dropout: float = Field(
        0.0,
        ge=0,
        lt=1,
        title=N_("Dropout"),
        description=N_(
            "The chance p that a hidden neuron's output is set to 0, for each point in each "
            "update. Scores and predictions use all the neurons. Try 0.2 against overfitting."
        ),
    )
    epochs: Annotated[Annotated[int, Field(ge=0, le=MAX_EPOCHS)] | None, Optional] = Field(
        200,
        title=N_("Stop at epoch"),
        description=N_("Stop after this many passes over the training points. Try 200."),
    )
    target_loss: Annotated[Annotated[float, Field(ge=0)] | None, Optional] = Field(
        None,
        title=N_("Target loss"),
        description=N_("Stop once an epoch ends with a training loss this low. Try 0.1."),
    )
    dtype: PrecisionName = Field(
        "float64",
        title=N_("Precision"),
        description=N_(
            "The kind of number that the network computes with. float64 has about 16 digits. "
            "float32 has about 7, and is faster on pictures. Try both, and compare the losses."
        ),
    )

    @property
    def rule(self) -> Rule:
        return OPTIMIZERS[self.optimizer].rule

    @property
    def unused(self) -> dict[str, str]:
        """The settings that have no effect beside the others, and why, untranslated."""
        unused = dict(self.rule.unused)
        if not OPTIMIZERS[self.optimizer].uses_beta:
            unused["momentum"] = N_("This method has no momentum.")
        if not self.hidden:
            unused["dropout"] = N_("Dropout needs a hidden layer.")
        init = self.rule.init if self.init == "auto" and not self.hidden else self.init
        if init == "zeros":
            unused["init_scale"] = N_("The initial weights are all 0.")
        return unused

    @property
    def drops_neurons(self) -> bool:
        return bool(self.dropout and self.hidden)

    @property
    def penalised(self) -> bool:
        return bool(self.l1 or self.l2)

    @property
    def regularised(self) -> bool:
        """If so, training does not aim for the lowest loss."""
        return self.penalised or self.drops_neurons

    @property
    def hidden_activations(self) -> tuple[str, ...]:
        """One name for each hidden layer."""
        return self.activation * len(self.hidden) if len(self.activation) == 1 else self.activation

    def output_for(self, classes: int) -> str:
        if classes == REGRESSION:
            return self.output or "identity"
        if classes > 2:
            return self.output or self.rule.several_outputs
        return self.output or self.rule.output

    def loss_for(self, classes: int) -> str:
        if classes == REGRESSION:
            return self.loss or "squared-error"
        output = ACTIVATIONS[self.output_for(classes)]
        return self.loss or next(name for name, loss in LOSSES.items() if loss.fits(output))

    def in_force(self, classes: int) -> dict[str, Any]:
        """Every setting, with what an automatic output and loss stand for."""
        return dict(self, output=self.output_for(classes), loss=self.loss_for(classes))

    def batch_size_for(self, points: int) -> int:
        return max(1, min(self.rule.batch_size or self.batch_size or points, points))

    def decay_at(self, epoch: int) -> float:
        """What the learning rate is multiplied by, once so many epochs are complete."""
        return self.decay ** (epoch // self.decay_every)

    def rate_at(self, epoch: int) -> float:
        return self.lr * self.decay_at(epoch)

    def conflict(self, classes: int) -> str | None:
        """Why these settings cannot go together on data with so many classes, if they cannot."""
        output = ACTIVATIONS[self.output_for(classes)]
        loss = LOSSES[self.loss_for(classes)]
        if len(self.activation) not in (1, len(self.hidden)):
            return _("Give one activation for all hidden layers, or one for each.")
        if len(set(self.features)) < len(self.features):
            return _("An input is named twice.")
        if self.biases is not None and not self.bias:
            return _("Biases are given, but the bias is switched off.")
        if classes == REGRESSION:
            return self._conflict_in_regression(output, loss)
        return self._conflict_with_rule(output) or _conflict_with_classes(classes, output, loss)

    def _conflict_in_regression(self, output: Activation, loss: Loss) -> str | None:
        if not self.rule.descends:
            return _("The perceptron rule is for classes, and not for regression.")
        if output.joint:
            return _("{name} is for classes, and not for regression.").format(name=_(output.label))
        if not loss.fits(output):
            message = _("In regression, {loss} needs the sigmoid as the output activation.")
            return message.format(loss=_(loss.label))
        if self.class_weight:
            return _("Class weights are for classes, and not for regression.")
        return None

    def _conflict_with_rule(self, output: Activation) -> str | None:
        if self.rule.descends:
            return None
        if self.class_weight:
            return _("The perceptron rule has no loss, so it takes no class weights.")
        if self.hidden or not output.jumps:
            return _("The perceptron rule needs the step function, and no hidden layer.")
        if any(getattr(self, name) != value for name, value in self.rule.requires.items()):
            return _(
                "The perceptron rule has no loss, so it takes no regularisation and no target loss."
            )
        return None

    def differences(self, other: Self) -> dict[str, Any]:
        """The settings in which this differs from `other`, with this one's values."""
        return {name: value for name, value in self if value != getattr(other, name)}


def _conflict_with_classes(classes: int, output: Activation, loss: Loss) -> str | None:
    if classes > 2 and output.bounds != (0, 1):
        return _(
            "With three or more classes, the output activation must be softmax, sigmoid or "
            "the step function."
        )
    if classes <= 2 and output.joint:
        return _("Softmax is for three or more classes. For two, it is the sigmoid.")
    if output.joint and not loss.fits(output):
        return _(
            "Softmax is trained with cross-entropy. For another loss, choose sigmoid as the "
            "output activation."
        )
    if not loss.fits(output):
        message = _(
            "{loss} needs a probability, so the output activation must be sigmoid or softmax."
        )
        return message.format(loss=_(loss.label))
    return None


def show_value(name: str, value: Any) -> str:
    """A setting's value as users read it."""
    if isinstance(value, bool):
        return _("on") if value else _("off")
    if name in NOT_GIVEN:
        return _("none") if value is None else _("given")
    if value is None and name == "batch_size":
        return _("all")
    if value is None and name in ("output", "loss"):
        return _("Automatic")
    if name == "columns_off" and value:  # the user's own words
        return ", ".join(value)
    if isinstance(value, tuple | list) and value:
        return ", ".join(show_value(name, item) for item in value)
    if isinstance(value, str):
        return _(CHOICE_LABELS.get(value, value))
    if isinstance(value, float):
        return f"{value:g}"
    return str(value) if isinstance(value, int) else _("none")


def describe(values: Mapping[str, Any]) -> str:
    """Settings and their values in a line, such as "Learning rate 0.1 · Bias off"."""
    return " · ".join(f"{Settings.title(n)} {show_value(n, v)}" for n, v in values.items())
