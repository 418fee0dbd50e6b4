"""Which pictures the gallery lists, and what it says about them. For the worker."""

from typing import NamedTuple

import numpy as np

from perceptron_gui.analysis.boundary.confusion import confusion_matrix
from perceptron_gui.analysis.mistakes import worst_first
from perceptron_gui.core.arrays import Ints
from perceptron_gui.gui.panels.pictures.grid import Listed
from perceptron_gui.gui.state.frame import Frame
from perceptron_gui.gui.state.view_options import PictureSet, ViewOptions
from perceptron_gui.i18n import _

_ENOUGH_TO_TELL = 200  # pictures, whether the network favours any class


class GalleryView(NamedTuple):
    listed: Listed
    counts: Ints  # the confusion matrix
    shown_set: PictureSet
    sets: list[PictureSet]  # that have pictures
    summary: list[str]  # longest first


class _Choice(NamedTuple):
    rows: Ints
    summary: list[str]
    notice: str = ""  # in the place of no pictures


def gallery_view(options: ViewOptions, frame: Frame) -> GalleryView:
    problem, dataset = frame.problem, frame.problem.dataset
    rows_of: dict[PictureSet, Ints] = {
        "validation": problem.validation.rows,
        "training": problem.training.rows,
        "test": problem.test.rows,
    }
    sets = [name for name, rows in rows_of.items() if len(rows)]
    if not options.validation:  # they are hidden until the teacher reveals them
        sets = [name for name in sets if name == "training"]
    shown_set = options.gallery_set
    if shown_set not in sets:
        shown_set = sets[0] if sets else "training"
    rows = rows_of[shown_set]
    counts = confusion_matrix(dataset.labels[rows], frame.predicted[rows], len(dataset.classes))
    sums = frame.outcome.sums[rows[:_ENOUGH_TO_TELL]]
    undecided = not len(rows) or problem.classification.undecided(sums)
    choice = _choose(options, frame, rows, undecided)
    listed = Listed(dataset, choice.rows, None if undecided else frame.predicted, choice.notice)
    return GalleryView(listed, counts, shown_set, sets, choice.summary)


def _choose(options: ViewOptions, frame: Frame, rows: Ints, undecided: bool) -> _Choice:
    dataset, cell = frame.problem.dataset, options.gallery_cell
    if not len(rows):
        notice = _("Draw a symbol, and add it to a class. About ten of each class are enough.")
        return _Choice(rows, [""], notice)
    if cell and max(cell) < len(dataset.classes):
        return _of_cell(frame, rows, *cell)
    if options.gallery == "all":
        drawn = dataset.drawn[rows]
        newest_first = np.concatenate([rows[drawn][::-1], rows[~drawn]])
        return _Choice(newest_first, [_("Pictures: {count:,}").format(count=len(rows))])
    if undecided:
        summary = [_("The network has not learned yet. Press Play."), _("Press Play to train.")]
        return _Choice(rows, summary)
    wrong = _worst_first(frame, rows[dataset.labels[rows] != frame.predicted[rows]])
    texts = [_("{wrong:,} of {count:,} are wrong.")]
    if options.gallery == "mistakes" and len(wrong) > 1:
        texts.insert(0, _("{wrong:,} of {count:,} are wrong, worst first."))
    summary = [text.format(wrong=len(wrong), count=len(rows)) for text in texts]
    return _Choice(wrong, summary, _("Every one of these pictures is read right."))


def _of_cell(frame: Frame, rows: Ints, true: int, predicted: int) -> _Choice:
    dataset = frame.problem.dataset
    inside = rows[(dataset.labels[rows] == true) & (frame.predicted[rows] == predicted)]
    true_name, predicted_name = dataset.class_names[true], dataset.class_names[predicted]
    text = _("Class {true}, read as {predicted}: {count:,}")
    whole = text.format(true=true_name, predicted=predicted_name, count=len(inside))
    brief = f"{true_name} → {predicted_name}: {len(inside):,}"
    return _Choice(_worst_first(frame, inside), [whole, brief])


def _worst_first(frame: Frame, rows: Ints) -> Ints:
    problem = frame.problem
    return worst_first(
        rows, frame.outcome.sums, problem.dataset.labels, problem.network.output.threshold
    )
