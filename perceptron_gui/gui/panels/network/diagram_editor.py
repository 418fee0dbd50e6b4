"""Mouse and keys on the network diagram: selecting its parts, and changing weights."""

from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QEvent, QObject, QPointF, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import QFocusEvent, QInputEvent, QKeyEvent, QMouseEvent, QWheelEvent
from PySide6.QtWidgets import QLineEdit

from perceptron_gui.analysis.explain import symbols
from perceptron_gui.analysis.neurons.response import INPUTS, Neuron
from perceptron_gui.gui.kit.keys import ARROWS, ENTER_KEYS, NUMBER_KEYS, TAB_REASONS
from perceptron_gui.gui.kit.theme import theme
from perceptron_gui.gui.kit.widgets import parse_number, tool_button
from perceptron_gui.gui.panels.network.diagram import ROW, Diagram
from perceptron_gui.gui.panels.network.part_order import neighbour, reading_order
from perceptron_gui.gui.panels.network.pointing import number_at, part_at, phase_at
from perceptron_gui.gui.state.controller import Controller
from perceptron_gui.gui.state.edits import with_value
from perceptron_gui.gui.state.history import Reach
from perceptron_gui.gui.state.view_options import Part
from perceptron_gui.i18n import N_, _

_NUDGE = 0.1  # for a notch of the wheel or a key
_PER_PIXEL = 0.02  # of a drag
_FINER = 10  # with Shift, both are so many times smaller
_NOTCH = 120  # as Qt counts a turn of the wheel
_SLACK = 4  # pixels that a hand may wander and still mean a click
_PAUSE_MS = 700  # nudges closer than this are one undo
_Key, _Modifier = Qt.Key, Qt.KeyboardModifier
_EDIT_KEYS = (_Key.Key_F2, *ENTER_KEYS)


class _Grip(NamedTuple):
    """A parameter held with the mouse. Selecting it can move its number from under the pointer."""

    at: QPointF
    parameter: int
    value: float  # that goes with `at`
    on_number: bool


class _Slide(NamedTuple):
    """A parameter that is being dragged or nudged. All of that is one step of undo."""

    parameter: int
    value: float


class _Turn(NamedTuple):
    """The last turn of the wheel. It, too, can move the number from under the pointer."""

    at: QPointF
    parameter: int


def _is_fine(event: QInputEvent) -> bool:
    return bool(event.modifiers() & _Modifier.ShiftModifier)


class DiagramEditor(Diagram):
    released = Signal()  # a weight that was held

    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._controller = controller
        self._pressed: _Grip | None = None
        self._wheeled: _Turn | None = None
        self._sliding: _Slide | None = None
        self._slide_step = 0  # of the timeline, at which the slide began
        self._typing: int | None = None  # the parameter in the field
        self._typed_in: object = None  # the shape of the network that has that parameter
        self.tabbed = False  # the focus came by the Tab key, so plain arrows select parts
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._pause.timeout.connect(self._finish_slide)
        self.field = QLineEdit(self, alignment=Qt.AlignmentFlag.AlignCenter)
        self.field.hide()
        self.field.editingFinished.connect(self._finish_typing)
        self.field.installEventFilter(self)
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAccessibleDescription(
            _(
                "Shift+arrows select a neuron or a weight. Enter opens the neuron. Type a number "
                "to change the weight."
            )
        )
        controller.editor.interrupted.connect(self._finish_gesture)
        self.laid_out.connect(self._follow_layout)
        self.close_button = tool_button(
            _("Back to the whole network"), "", partial(self._select, None), symbol="close"
        )
        self.close_button.setParent(self)
        self.close_button.hide()

    @property
    def held(self) -> bool:
        return self._pressed is not None

    def _select(self, part: Part | None) -> None:
        """A neuron is opened. It stays open while its own weights are selected."""
        view = self._controller.view
        opens = isinstance(part, Neuron) and part.layer != INPUTS
        view.choose(part=part, opened=part if opens else view.options.opened)

    def _follow_layout(self) -> None:
        self.close_button.setVisible(self.card is not None and self.animated)
        if self.card:
            side = theme().px(ROW + 2)
            self.close_button.setGeometry(int(self.card.right()) - side - 2, 4, side, side)
        if self._typing is not None and self.scene and self._typed_in == self.scene.network.shape:
            self.write_labels()
            self._place_field(self._typing)
        else:
            self._stop_typing()

    @property
    def _current(self) -> bool:
        """The picture may be a frame behind a change of the network."""
        network = self._controller.run.problem.network
        return self.scene is not None and self.scene.network.shape == network.shape

    def _value(self, index: int) -> float:
        if self._sliding and self._sliding.parameter == index:
            return self._sliding.value
        return float(self._controller.run.state.parameters[index])

    def _slide(self, index: int, value: float) -> None:
        if self._controller.locks.refuses("weights"):
            return
        if not self._sliding or self._sliding.parameter != index:
            self._finish_slide()
            self._controller.clock.set_playing(False)
            self._controller.editor.begin_gesture(N_("edit of weights"), Reach.RUN)
            self._slide_step = self._controller.run.state.step
        self._sliding = _Slide(index, value)
        self._controller.editor.stage(
            lambda run: run.with_parameters(with_value(run.state.parameters, index, value))
        )

    def _nudge(self, index: int, notches: float, fine: bool) -> None:
        if self._controller.clock.playing or self._controller.run.state.step != self._slide_step:
            self._finish_slide()  # training has gone on from the last nudge
        change = notches * _NUDGE / (_FINER if fine else 1)
        self._slide(index, round(self._value(index) + change, 4))
        self._pause.start()

    def _finish_slide(self) -> None:
        self._pause.stop()
        if self._sliding:
            self._sliding = None
            self._controller.editor.end_gesture()

    def _finish_gesture(self) -> None:
        was_held = self.held
        self._pressed = None
        self._finish_slide()
        if was_held:
            self.released.emit()

    def start_typing(self, index: int, first_key: str = "") -> None:
        assert self.scene
        self._finish_gesture()
        if self._controller.locks.refuses("weights"):
            return
        self._typing = index
        self._typed_in = self.scene.network.shape
        notation = self._controller.view.options.notation
        self.field.setAccessibleName(symbols.parameter(self.scene.network, index))
        self._place_field(index)
        self.field.setText(first_key or notation.number(self._value(index)))
        self.field.setModified(bool(first_key))
        self.field.show()
        self.field.setFocus()
        if not first_key:
            self.field.selectAll()

    def _place_field(self, index: int) -> None:
        box = QRectF(0, 0, theme().px(84), theme().px(24))
        if covered := next((each.box for each in self.labels if each.parameter == index), None):
            box.setSize(box.size().expandedTo(covered.size()))
            box.moveCenter(covered.center())
        else:
            box.moveCenter(QPointF(*self.line_of(index).mean(axis=0)))
        box.moveLeft(max(0, min(box.left(), self.width() - box.width())))
        box.moveTop(max(0, min(box.top(), self.height() - box.height())))
        self.field.setGeometry(box.toRect())

    def _finish_typing(self) -> bool:
        """False if what was typed is refused."""
        index, typed = self._typing, self.field.isModified()
        self._stop_typing()
        with self._controller.showing_refusals():
            if index is not None and typed and self._current:
                self._controller.set_parameter(index, parse_number(self.field.text()))
            return True
        return False

    def focusNextPrevChild(self, forward: bool) -> bool:
        """While typing, Tab goes on to the next parameter."""
        index = self._typing
        if index is None or not self._current:
            return super().focusNextPrevChild(forward)
        if not self._finish_typing():
            return True
        order = reading_order(self._controller.run.problem.network)
        index = order[(order.index(index) + (1 if forward else -1)) % len(order)]
        self._controller.view.choose(part=index)
        self.start_typing(index)
        return True

    def _stop_typing(self) -> None:
        self._typing = None
        if self.field.hasFocus():
            self.setFocus()
        self.field.hide()

    def _point_at(self, part: Part | None, on_link: bool = False) -> None:
        shapes = Qt.CursorShape
        if isinstance(part, int):
            self.setCursor(shapes.SizeVerCursor)
        elif on_link or part is not None:
            self.setCursor(shapes.PointingHandCursor)
        else:
            self.setCursor(shapes.ArrowCursor)
        if part != self.pointed:
            self.pointed = part
            self.write_labels()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        grip, at = self._pressed, event.position()
        if not grip:
            self._point_at(part_at(self, at), on_link=phase_at(self, at) is not None)
            return
        moved = at - grip.at
        if self._sliding or moved.manhattanLength() > _SLACK:
            fine = _is_fine(event)
            value = grip.value + (moved.x() - moved.y()) * _PER_PIXEL / (_FINER if fine else 1)
            self._pressed = grip._replace(at=at, value=value)
            self._slide(grip.parameter, round(value, 3 if fine else 2))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() != Qt.MouseButton.LeftButton or not self._current:
            return
        self._finish_gesture()
        at = event.position()
        if self.neuron and (phase := phase_at(self, at)):
            self._controller.view.choose(phase=phase, part=self.neuron.neuron)
            return
        part = part_at(self, at)
        if isinstance(part, int):
            on_number = number_at(self, at) is not None
            self._pressed = _Grip(at, part, self._value(part), on_number)
        if part is not None or not (self.card and self.card.contains(at)):
            self._select(part)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        pressed, dragged = self._pressed, self._sliding
        self._finish_gesture()
        if pressed and pressed.on_number and not dragged and self.scene and not self.scene.phase:
            self.start_typing(pressed.parameter)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        # The first click has selected the parameter, and may have moved its number.
        part = self._controller.view.options.part
        if event.button() == Qt.MouseButton.LeftButton and isinstance(part, int) and self._current:
            self.start_typing(part)

    def wheelEvent(self, event: QWheelEvent) -> None:
        """Only a weight that is selected, so that scrolling past another changes nothing."""
        at, part = event.position(), self._controller.view.options.part
        turn = event.angleDelta().y() or event.angleDelta().x()  # Shift may swap the two
        if turn and isinstance(part, int) and self._current and self._wheel_is_on(part, at):
            self._stop_typing()
            self._wheeled = _Turn(at, part)
            self._nudge(part, turn / _NOTCH, _is_fine(event))
        else:
            event.ignore()

    def _wheel_is_on(self, parameter: int, at: QPointF) -> bool:
        last = self._wheeled
        if last and last.parameter == parameter and (at - last.at).manhattanLength() <= _SLACK:
            return True
        return part_at(self, at) == parameter

    def leaveEvent(self, event: QEvent) -> None:
        self._point_at(None)

    def focusInEvent(self, event: QFocusEvent) -> None:
        if event.reason() != Qt.FocusReason.OtherFocusReason:  # as on the way back from typing
            self.tabbed = event.reason() in TAB_REASONS
        if self.tabbed and self._controller.view.options.part is None:
            self._controller.view.choose(part=Neuron(0, 0))

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self._finish_gesture()

    def eventFilter(self, field: QObject, event: QEvent) -> bool:
        """The field would pass Enter on, and so open again."""
        pressed = event.type() == QEvent.Type.KeyPress
        enter = pressed and isinstance(event, QKeyEvent) and event.key() in _EDIT_KEYS
        if enter:
            self._finish_typing()
        return enter

    def event(self, event: QEvent) -> bool:
        """Keeps the keys that it uses from the window's shortcuts."""
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride:
            plain = not event.modifiers() & (_Modifier.ControlModifier | _Modifier.AltModifier)
            part = self._controller.view.options.part
            number = isinstance(part, int) and event.text() in NUMBER_KEYS
            escape = event.key() == _Key.Key_Escape and part is not None
            if plain and (number or escape or (self.tabbed and event.key() in ARROWS)):
                event.accept()
                return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        controller, key = self._controller, event.key()
        part, network = controller.view.options.part, controller.run.problem.network
        if key == _Key.Key_Escape and self._typing is not None:
            self._stop_typing()
        elif not self._current or self._typing is not None:
            event.ignore()
        elif key == _Key.Key_Escape:
            controller.view.choose(part=None)
        elif key in ARROWS and event.modifiers() & _Modifier.ControlModifier:
            if isinstance(part, int):
                self._nudge(part, sum(ARROWS[key]), _is_fine(event))
        elif key in ARROWS:
            part = Neuron(INPUTS, 0) if part is None else neighbour(network, part, *ARROWS[key])
            controller.view.choose(part=part)
        elif isinstance(part, Neuron) and key in ENTER_KEYS:
            self._select(part)
        elif isinstance(part, int) and key in _EDIT_KEYS:
            self.start_typing(part)
        elif isinstance(part, int) and event.text() in NUMBER_KEYS:
            self.start_typing(part, event.text())
        else:
            event.ignore()
