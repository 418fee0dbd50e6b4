"""The user's place: what is chosen and shown. It outlives the widgets, which only reflect it."""

from typing import TYPE_CHECKING, Annotated, Any, Literal, NamedTuple

import numpy as np
from pydantic import Field
from PySide6.QtCore import QObject, Signal

from perceptron_gui.analysis.boundary.slices import Slice
from perceptron_gui.analysis.boundary.surfaces import Extent
from perceptron_gui.analysis.compare.comparison import TARGET
from perceptron_gui.analysis.compare.many_starts import GOAL, MAX_STARTS
from perceptron_gui.analysis.explain.explanation import Phase
from perceptron_gui.analysis.explain.notation import DECIMALS, Notation
from perceptron_gui.analysis.neurons.edges import neuron_of
from perceptron_gui.analysis.neurons.response import Neuron
from perceptron_gui.core.arrays import Ints
from perceptron_gui.core.dataset import MAX_MAGNITUDE, Dataset
from perceptron_gui.core.problem import Problem
from perceptron_gui.core.settings import MAX_EPOCHS, MAX_PARAMETERS
from perceptron_gui.gui.state.clock import ONE_A_TICK, Clock
from perceptron_gui.gui.state.frame import Frame

if TYPE_CHECKING:
    from perceptron_gui.analysis.gradcheck.check import Check

Part = Neuron | int  # of a network: a neuron, or a parameter's place in the flat vector
Slot = Literal["sidebar", "view", "boundary", "loss", "gradients"]
Details = Literal["formulas", "table", "neuron", "check"]
# A file can hold any view options, so each states its limits.
_Index = Annotated[int, Field(ge=0, le=MAX_PARAMETERS * 10)]
_Share = Annotated[float, Field(ge=0, le=1)]
_Near = Annotated[float, Field(ge=-10, le=10)]
Stroke = Annotated[tuple[tuple[_Near, _Near], ...], Field(min_length=1)]  # the pad is 1 wide
TILTS = (8.0, 89.0)
MOST_NOTCHES = 30
_Turn = Annotated[float, Field(ge=-180, le=180)]  # degrees
_Tilt = Annotated[float, Field(ge=TILTS[0], le=TILTS[1])]  # from which the surface is seen
_Notches = Annotated[float, Field(ge=-MOST_NOTCHES, le=MOST_NOTCHES)]  # of the wheel
GalleryPage = Literal["mistakes", "all", "matrix"]
PictureSet = Literal["validation", "training", "test"]
ToolName = Literal["point", "spray", "erase", "relabel"]

# Axes whose spans differ less than this share a scale, so that circles are round. Points of any
# other shape fill the plot.
_SIMILAR = 1.35


def can_be_plotted(extent: Extent) -> bool:
    """Whether it is neither too small nor too far away for floating-point numbers."""
    low, high = extent.corners
    reach = np.abs(extent.corners).max(axis=0)
    if reach.max() >= 10 * MAX_MAGNITUDE:  # first, since its width could overflow
        return False
    return bool((high - low > 1e-9 * reach + 1e-100).all())


class ViewOptions(NamedTuple):
    view: str = "network"  # a key of VIEWS
    speed: float = ONE_A_TICK  # one of SPEEDS
    hidden: frozenset[Slot] = frozenset()
    presented_sidebar: bool = False  # presentation mode shows it only on request
    maximised: Slot | None = None
    turned: frozenset[str] = frozenset()  # the pages that views were turned to
    unfolded: frozenset[str] = frozenset()  # sections of the sidebar
    note: tuple[str, ...] = ()  # untranslated sentences about the open example
    part: Part | None = None  # selected in every view

    phase: Phase | None = None  # of the update that the diagram shows; None shows the weights
    opened: Neuron | None = None  # that the diagram shows as one neuron; it goes with the `part`
    delta_layer: _Index | None = None  # the hidden layer to which Backward has come by itself
    details: Details | None = None  # under the diagram
    all_digits: bool = False
    decimals: Annotated[int, Field(ge=1, le=17)] = DECIMALS  # that "all" stands for
    raw_units: bool = False
    checking: bool = False  # the gradient, wherever the timeline comes to rest
    bug: str | None = None  # planted in the checked gradient

    side_by_side: bool = False  # several runs take the boundary's place
    studies: frozenset[str] = frozenset()  # the pages of Compare whose training was asked for
    # For these two, None is the usual number.
    study_epochs: Annotated[int, Field(ge=1, le=MAX_EPOCHS)] | None = None
    study_count: Annotated[int, Field(ge=2, le=MAX_STARTS)] | None = None
    goal: Annotated[float, Field(gt=0, le=1)] = GOAL  # the accuracy, or R², that counts as solved
    target_loss: Annotated[float, Field(gt=0)] = TARGET  # to which the table counts the epochs

    two_weights: bool = False  # span the loss surface, and not the path's principal directions
    surface_up: _Index | None = None  # the second of them; the first is the part
    surface_angles: tuple[_Turn, _Tilt] = (-48.0, 50.0)
    surface_zoom: _Notches = 0.0
    arrows: bool = False

    same_range: bool = True  # for the histograms of all the layers

    space_layer: _Index | None = None  # that Hidden space shows; None is the last hidden one
    morph: _Share = 1.0  # from input space, 0, to hidden space, 1
    neurons_as_axes: bool = False

    extent: Extent = Extent(-3.0, 3.0, -3.0, 3.0)  # that the boundary plot shows at least
    equal_scales: bool = True
    lone_point_plotted: bool = False  # although the network could use the room
    plotted: tuple[_Index, ...] = ()  # the columns across and up, if there are more than two
    target: _Index = 0  # that is plotted
    against_true: bool = True  # regression on many columns shows predictions, and not a slice
    contributions: bool = True  # of the hidden neurons to a curve
    validation: bool = True  # its points, curve and accuracy are shown
    findings: bool = True
    wrong_rings: bool = True
    neuron_lines: bool = False
    tool: ToolName = "point"
    label: int = 0  # the class that is drawn
    value: float = 1.0  # the target that is drawn, over two columns
    radius: int = 22  # of the brush, in pixels
    snap: bool = False

    strokes: tuple[Stroke, ...] = ()  # on the pad
    centring: bool = True  # and scaling, of that drawing
    shift: Annotated[int, Field(ge=-20, le=20)] = 0  # of that drawing, in pixels to the right
    gallery: GalleryPage = "mistakes"
    gallery_cell: tuple[_Index, _Index] | None = None  # of the confusion matrix: true and predicted
    gallery_set: PictureSet = "validation"

    log_loss_axis: bool = False
    accuracy_curve: bool = False

    def shows(self, slot: Slot, presenting: bool) -> bool:
        if slot == "sidebar" and presenting:
            return self.presented_sidebar
        return slot not in self.hidden

    @property
    def notation(self) -> Notation:
        return Notation(self.all_digits, decimals=self.decimals)

    def notation_for(self, frame: Frame) -> Notation:
        """Round-off is written ≈ 0, unless all digits are asked for."""
        notation = self.notation._replace(digits=frame.problem.precision.digits)
        if self.all_digits:
            return notation
        return notation._replace(round_off=frame.round_off, floor=frame.round_off_floor)

    def shown_rows(self, dataset: Dataset) -> Ints:
        return np.flatnonzero(self.validation | dataset.training)

    def cut(self, problem: Problem, selected: int | None = None) -> Slice:
        return Slice.of(problem, self.plotted, self.target, selected)

    def compares(self, problem: Problem) -> bool:
        """Whether the plot shows predicted against true values."""
        return self.against_true and problem.dataset.regression and len(problem.columns) > 2


class ViewState(QObject):
    changed = Signal()
    checked = Signal()  # `check` is new

    def __init__(self, clock: Clock) -> None:
        super().__init__(clock)
        self._clock = clock
        self._options = ViewOptions()
        self._part_of: object = None  # the shape of the network in which the part was selected
        self.check: Check | None = None  # the latest gradient check
        self._fitted_for: object = None
        self._had_pictures = False
        self._columns: object = None  # of the data that the options were chosen for
        self.follow_new_data()

    @property
    def options(self) -> ViewOptions:
        if self._options.part is not None and self._part_of != self._shape():
            self._options = self._options._replace(part=None, opened=None)
        return self._options

    def choose(self, **changes: Any) -> None:
        self.restore(self.options._replace(**changes))

    def restore(self, options: ViewOptions) -> None:
        network = self._clock.run.problem.network
        if options.part is None or neuron_of(network, options.part) != options.opened:
            options = options._replace(opened=None)
        if options.phase != "backward":
            options = options._replace(delta_layer=None)
        if options != self.options:
            self._options = options
            self._part_of = self._shape()
            self._clock.speed = options.speed
            self.follow_axes()
            self._clock.refresh()
            self.changed.emit()

    def return_to(self, options: ViewOptions) -> None:
        """With the range of `options`, even if they plot other columns than are plotted now."""
        self.restore(options)  # which fits the plot to those columns
        self.choose(extent=options.extent, equal_scales=options.equal_scales)

    def start_afresh(self) -> None:
        """As in a new window."""
        self.check = None
        self.restore(ViewOptions())

    def fit(self) -> None:
        """Fit the range of the boundary plot to the points."""
        run = self._clock.run
        self._fitted_for = self._axes()
        if run.dataset.picture:  # which has no plot
            return
        cut = self.options.cut(run.problem)
        places = cut.places(run.dataset)
        if self.options.compares(run.problem):
            places = np.column_stack([cut.labels(run.dataset)] * 2)
        left, right, bottom, top = extent = Extent.around(places)
        alike = self.options.compares(run.problem) or (len(cut.columns) > 1 and not cut.held)
        similar = 1 / _SIMILAR < (right - left) / (top - bottom) < _SIMILAR
        self.choose(extent=extent, equal_scales=similar and alike)

    def follow_axes(self) -> None:
        if self._fitted_for != self._axes():
            self.fit()

    def follow_new_data(self) -> None:
        run = self._clock.run
        named = run.dataset.title, run.dataset.columns
        same = named == self._columns
        self._columns = named
        # Fixed now, or an edit of the points could change the most telling columns.
        plotted = self.options.plotted if same else ()
        if not run.dataset.picture:
            plotted = Slice.of(run.problem, plotted).columns
        if self.options.note and not same:  # an example ends
            self.choose(note=(), decimals=DECIMALS, all_digits=False, phase=None, findings=True)
        pictures = run.dataset.picture is not None
        had_pictures = self._had_pictures
        self._had_pictures = pictures
        if pictures != had_pictures or (pictures and not len(run.dataset)):  # a new beginning
            self.choose(phase=None, gallery="mistakes", shift=0, strokes=())
        self.choose(plotted=plotted, target=self.options.target if same else 0, gallery_cell=None)
        self.fit()

    def toggle(self, name: str) -> None:
        self.choose(**{name: not getattr(self.options, name)})

    def reveal(self, slot: Slot) -> None:
        options = self.options
        self.choose(hidden=options.hidden - {slot}, maximised=slot if options.maximised else None)

    def maximise(self, slot: Slot) -> None:
        """If `slot` is maximised already, the other panels get their room back."""
        self.choose(maximised=None if self.options.maximised == slot else slot)

    def _axes(self) -> object:
        problem = self._clock.run.problem
        if problem.dataset.picture:
            return None
        cut = self.options.cut(problem)
        return cut.columns, cut.target, self.options.compares(problem)

    def _shape(self) -> object:
        return self._clock.run.problem.network.shape
