"""Lines of text under the boundary plot. Each comes in several versions, longest first."""

from perceptron_gui.analysis.boundary.confusion import predictions
from perceptron_gui.analysis.boundary.slices import Slice
from perceptron_gui.core.arrays import Floats
from perceptron_gui.formatting import figure
from perceptron_gui.gui.state.frame import Frame
from perceptron_gui.i18n import _


def about_slice(cut: Slice, regression: bool) -> list[str]:
    where = _("A slice through the means.")
    if cut.row is not None:
        where = _("A slice through point {number}.").format(number=cut.row + 1)
    if len(cut.columns) == 1:
        return [f"{where} " + _("Residuals use all columns."), where]
    return [where] if regression else [f"{where} " + _("Red rings use all columns."), where]


def prediction_at(place: Floats, frame: Frame, cut: Slice) -> list[str]:
    problem = frame.problem
    parameters = frame.run.state.parameters
    point = cut.points_at(place[None])
    predicted = predictions(problem, parameters, point)[0]
    where = f"({', '.join(map(figure, place[: len(cut.columns)]))})"
    if problem.dataset.regression:
        verdict = _("predicts {name}").format(name=figure(predicted[cut.target]))
        return [f"{where}   {verdict}", verdict]
    z, a = problem.network.outputs(parameters, problem.inputs_at(point))
    output = predicted if z.shape[1] > 1 else 0
    numbers = f"z = {figure(z[0, output])}   a = {figure(a[0, output])}"
    verdict = _("predicts {name}").format(name=problem.dataset.class_names[predicted])
    return [f"{where}   {numbers}   {verdict}", f"{where}   {numbers}", numbers]
