"""Every formula of a phase. Beside the weights, the equation of a first-layer neuron's line."""

import html
from collections.abc import Iterator
from functools import partial

from perceptron_gui.analysis.explain.equation import equation, is_linear_regression, why_no_line
from perceptron_gui.analysis.explain.formulas import PointFormulas
from perceptron_gui.analysis.explain.notation import NEARLY_ZERO, Formula, Line, Notation
from perceptron_gui.analysis.explain.phases import all_formulas, parameter_of
from perceptron_gui.analysis.neurons.edges import neuron_of
from perceptron_gui.gui.kit.prose import Prose, paragraph
from perceptron_gui.gui.kit.theme import theme
from perceptron_gui.gui.kit.typeset import scripts_as_html
from perceptron_gui.gui.kit.widgets import column
from perceptron_gui.gui.panel_parts.choosers import neuron_name
from perceptron_gui.gui.panel_parts.followed_point import followed_formulas
from perceptron_gui.gui.panel_parts.pace import Pace
from perceptron_gui.gui.panel_parts.panel import Panel
from perceptron_gui.gui.state.clock import Compute
from perceptron_gui.gui.state.controller import Controller
from perceptron_gui.gui.state.frame import Frame
from perceptron_gui.gui.state.view_options import ViewOptions
from perceptron_gui.i18n import _


class FormulaList(Panel):
    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.prose = Prose(_("Formulas"))
        self._pace = Pace()
        self.setLayout(column(self.prose))

    def request(self) -> Compute:
        return partial(
            followed_formulas, self.controller.selection.row, self.controller.view.options
        )

    def draw(self, frame: Frame, f: PointFormulas | None) -> None:
        options = self.options_for(frame)
        if self._pace.skips(frame):
            return
        if options.phase is None:
            self.prose.show_paragraphs(_equations(frame, options))
        else:
            lines = all_formulas(f, options.phase, options.part) if f else []
            self.prose.show_paragraphs(
                _as_html(line, options.notation_for(frame)) for line in lines
            )


def _as_html(line: Line, notation: Notation) -> str:
    if not isinstance(line, Formula):
        return paragraph(line, theme().muted)
    symbols = html.escape(f" = {line.symbols}") if line.symbols else ""
    # With spaces that do not break, a long line wraps between terms and before an equals sign.
    terms = html.escape(line.numbers).replace(" ", "&nbsp;").replace("&nbsp;+", " +")
    numbers = f' =&nbsp;<span style="color: {theme().accent}">{terms}</span>' if terms else ""
    value = notation.result(line)
    equals = "" if value == NEARLY_ZERO else "=&nbsp;"
    return scripts_as_html(
        f'<p class="formula"><b>{html.escape(line.name)}</b>{symbols}{numbers}'
        f" {equals}<b>{value}</b></p>"
    )


def _equations(frame: Frame, options: ViewOptions) -> Iterator[str]:
    t, problem = theme(), frame.problem
    parameters = frame.run.state.parameters
    if problem.dataset.picture:  # its boundary would have a term for every pixel
        return
    network = problem.network
    neuron = neuron_of(network, parameter_of(network, options.part))
    if neuron.layer > 0:
        text = _(
            "The inputs of this neuron come from a hidden layer, so it has no straight line "
            "in the data. Select a neuron of the first layer to see one."
        )
        yield paragraph(text, t.muted)
        return
    line = equation(problem, parameters, neuron.number, options.notation_for(frame))
    title = _("{neuron}: where its z is 0").format(neuron=neuron_name(problem, neuron))
    if is_linear_regression(problem):
        title = _("The fitted equation")
    elif network.single_neuron and not problem.dataset.regression:
        title = _("The boundary: where the prediction changes")
    yield paragraph(title, bold=True)
    if reason := why_no_line(problem, parameters, neuron.number):
        yield paragraph(reason, t.muted)
        return
    if line.standardised:
        yield paragraph(_("In standardised units, as it is trained:"), t.muted)
        yield paragraph(line.standardised, t.accent)
    yield paragraph(_("In raw units, as on the plot:"), t.muted)
    yield from (paragraph(text, t.accent) for text in (line.raw, line.solved) if text)
    if problem.task.output_for_each_class and not problem.settings.hidden:
        yield paragraph(_("The decision boundary is where the two largest z are equal."), t.muted)
    yield from (paragraph(scaling, t.muted) for scaling in line.scaling)
