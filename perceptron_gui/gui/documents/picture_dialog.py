"""The preview of a folder, an idx file or an .npz file of pictures."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtWidgets import QWidget

from perceptron_gui.core.dataset import Dataset
from perceptron_gui.gui.documents.dialog_parts import Notes, PreviewDialog, resize_within_screen
from perceptron_gui.gui.documents.picture_samples import PictureSamples
from perceptron_gui.gui.kit.theme import theme
from perceptron_gui.gui.kit.widgets import STRETCH, column, row
from perceptron_gui.i18n import _


class PictureDialog(PreviewDialog):
    def __init__(self, dataset: Dataset, notes: Sequence[str], parent: QWidget) -> None:
        super().__init__(dataset.title, parent)
        self._dataset = dataset
        self.samples = PictureSamples()
        self.samples.show_dataset(dataset)
        self.notes = Notes(_("What was done to the pictures, and what was left out."))
        self.notes.show_notes(notes)
        count = np.count_nonzero(~dataset.testing)
        summary = _("Pictures: {count:,} · Classes: {classes}")
        self.summary.setText(summary.format(count=count, classes=len(dataset.classes)))
        px = theme().px
        self.notes.setFixedHeight(px(110))
        foot = row(self.summary, STRETCH, self._buttons())
        self.setLayout(column(self.samples, self.notes, foot, spacing=px(10), margin=px(14)))
        resize_within_screen(self, 760, 220 + 46 * max(3, len(dataset.classes)))
        self.import_button.setDefault(True)
        self.import_button.setFocus()

    @property
    def dataset(self) -> Dataset:
        return self._dataset
