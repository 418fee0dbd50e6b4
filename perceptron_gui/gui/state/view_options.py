"""The user's place: what is chosen and shown. It outlives the widgets, which only reflect it."""

from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from PySide6.QtCore import QObject, Signal

from perceptron_gui.analysis.boundary.surfaces import Extent
from perceptron_gui.analysis.explain.explanation import Phase
from perceptron_gui.analysis.neurons.response import Neuron
from perceptron_gui.gui.state.trainer import Trainer

if TYPE_CHECKING:
    from perceptron_gui.analysis.gradcheck.check import Check

Part = Neuron | int  # of a network: a neuron, or a parameter's place in the flat vector
Slot = Literal["sidebar", "view", "boundary", "loss", "gradients"]
Details = Literal["formulas", "table", "neuron", "check"]
ToolName = Literal["point", "spray", "erase", "relabel"]

_SIMILAR = 2.5  # axes whose spans differ less than this share a scale, so that circles are round


class ViewOptions(NamedTuple):
    view: str = "network"  # a key of VIEWS
    hidden: frozenset[Slot] = frozenset()
    maximised: Slot | None = None
    unfolded: frozenset[str] = frozenset()  # sections of the sidebar
    part: Part | None = None  # selected in every view

    phase: Phase | None = None  # of the update that the diagram shows; None shows the weights
    details: Details | None = None  # under the diagram
    all_digits: bool = False
    raw_units: bool = False
    checking: bool = False  # the gradient, wherever the timeline comes to rest
    bug: str | None = None  # planted in the checked gradient

    surface_up: int | None = None  # the parameter up the loss surface; across is the part

    space_layer: int | None = None  # that Hidden space shows; None is the last hidden one
    morph: float = 1.0  # from input space, 0, to hidden space, 1
    neurons_as_axes: bool = False

    extent: Extent = Extent(-3.0, 3.0, -3.0, 3.0)  # that the boundary plot shows at least
    equal_scales: bool = True
    validation: bool = True  # its points, curve and accuracy are shown
    findings: bool = True
    wrong_rings: bool = True
    neuron_lines: bool = False
    pinned_boundaries: bool = False
    tool: ToolName = "point"
    label: int = 0  # the class that is drawn
    radius: int = 22  # of the brush, in pixels
    snap: bool = False

    log_loss_axis: bool = False
    accuracy_curve: bool = False


class ViewState(QObject):
    changed = Signal()
    checked = Signal()  # `check` is new

    def __init__(self, trainer: Trainer) -> None:
        super().__init__(trainer)
        self._trainer, self._options = trainer, ViewOptions()
        self._part_of: object = None  # the shape of the network in which the part was selected
        self.check: Check | None = None  # the latest gradient check
        self.fit()

    @property
    def options(self) -> ViewOptions:
        if self._options.part is not None and self._part_of != self._shape():
            self._options = self._options._replace(part=None)
        return self._options

    def choose(self, **changes: Any) -> None:
        self.restore(self.options._replace(**changes))

    def restore(self, options: ViewOptions) -> None:
        if options != self.options:
            self._options, self._part_of = options, self._shape()
            self._trainer.refresh()
            self.changed.emit()

    def fit(self) -> None:
        """The boundary plot, to the points."""
        left, right, bottom, top = extent = Extent.around(self._trainer.run.dataset)
        similar = 1 / _SIMILAR < (right - left) / (top - bottom) < _SIMILAR
        self.choose(extent=extent, equal_scales=similar)

    def toggle(self, name: str) -> None:
        self.choose(**{name: not getattr(self.options, name)})

    def reveal(self, slot: Slot) -> None:
        options = self.options
        self.choose(hidden=options.hidden - {slot}, maximised=slot if options.maximised else None)

    def maximise(self, slot: Slot) -> None:
        """Or give the other panels their room back."""
        self.choose(maximised=None if self.options.maximised == slot else slot)

    def _shape(self) -> object:
        network = self._trainer.run.problem.network
        return network.sizes, network.bias
