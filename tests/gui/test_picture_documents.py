"""Opening pictures, and predicting, through the File menu and by dropping."""

import csv
import time

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from perceptron_gui.api import Result
from perceptron_gui.core.cancelling import stop_if_cancelled
from perceptron_gui.gui.documents import importing
from perceptron_gui.gui.documents.import_dialog import ImportDialog
from perceptron_gui.gui.documents.picture_dialog import PictureDialog
from perceptron_gui.gui.documents.predict_dialog import PredictDialog
from tests.gui.answers import answering, cancelling, choose, drop
from tests.gui.cells import column_of
from tests.gui.driver import LEFT
from tests.picture_files import DIGITS, PICTURES, write_folder, write_idx, write_pixels, write_scan

Key = Qt.Key


def shown(user, kind):
    user.until(lambda: isinstance(QApplication.activeModalWidget(), kind))
    user.finish_jobs()
    return QApplication.activeModalWidget()


@pytest.fixture
def folder(tmp_path):
    return write_folder(tmp_path / "symbols", ["&零", "一"])


@pytest.fixture
def with_pictures(user, folder):
    drop(user.window, folder)
    user.click(shown(user, PictureDialog).import_button)
    user.train(30)
    return user


def test_a_folder_is_previewed_and_imported(user, folder, painted):
    with answering(folder):
        choose(user.window, "Open a folder")
    dialog = shown(user, PictureDialog)
    dialog.grab()
    assert {"&零", "一", "(6)"} <= painted
    assert "made grey" in dialog.notes.toPlainText()
    assert "scaled to 20×20" in dialog.notes.toPlainText()
    assert not user.run.dataset.picture
    QTest.keyClick(dialog.focusWidget(), Key.Key_Return)
    assert user.run.dataset.class_counts == [6, 6]
    assert user.run.dataset.picture.shape == (20, 20)


def test_idx_and_npz_files_open_and_escape_imports_nothing(user, tmp_path):
    write_idx(tmp_path / "train-images-idx3-ubyte.gz", PICTURES[:60])
    labels = write_idx(tmp_path / "train-labels-idx1-ubyte.gz", DIGITS[:60])
    np.savez(tmp_path / "d.npz", x=PICTURES[:60], y=DIGITS[:60])
    for path in (labels, tmp_path / "d.npz"):
        with answering(path):
            choose(user.window, "Open…")
        dialog = shown(user, PictureDialog)
        assert [each.total for each in dialog.samples.classes] == np.bincount(DIGITS[:60]).tolist()
        QTest.keyClick(dialog, Key.Key_Escape)
        assert not user.run.dataset.picture


def test_reading_pictures_can_be_cancelled(user, folder, monkeypatch):
    def endless(path):
        while True:
            time.sleep(0.005)
            stop_if_cancelled()

    monkeypatch.setattr(importing, "read_picture_set", endless)
    with cancelling():
        user.window.documents.open_path(folder)
    user.finish_jobs()
    assert not user.window.findChild(PictureDialog)


def test_a_table_of_pixels_can_have_another_shape_or_none(user, tmp_path):
    drop(user.window, write_pixels(tmp_path / "t.csv", PICTURES[:60], DIGITS[:60]))
    dialog = shown(user, ImportDialog)
    assert dialog.shape_box.currentText() == "20×20"
    assert np.array_equal(dialog.dataset.pictures_at(slice(None)), PICTURES[:60])
    assert dialog.samples.isVisible()
    QTest.keyClick(dialog.shape_box, Key.Key_Up)
    user.finish_jobs()
    assert dialog.shape_box.currentText() == "Not a picture"
    assert (dialog.dataset.picture, dialog.dataset.columns[0]) == (None, "pixel0")
    assert dialog.plot.isVisible()
    assert not dialog.samples.isVisible()
    QTest.keyClicks(dialog.shape_box, "16")
    user.finish_jobs()
    user.click(dialog.import_button)
    assert user.run.dataset.picture.shape == (25, 16)


def test_an_ordinary_table_is_offered_no_shape(user):
    choose(user.window, "Open the penguins")
    dialog = shown(user, ImportDialog)
    assert not dialog.shape_box.isVisible()
    dialog.reject()


def test_without_a_network_for_pictures_they_need_labels(user, folder):
    with answering("ok", "ok") as texts:
        user.window.documents.open_path(folder / "一" / "0.png")
        user.window.documents.open_path(folder / "一")
    assert all("subfolder" in text for text in texts)


def test_a_dropped_picture_is_predicted_and_shown(with_pictures, tmp_path):
    user = with_pictures
    drop(user.window, write_scan(tmp_path / "new.jpg", PICTURES[DIGITS == 1][0]))
    dialog = shown(user, PredictDialog)
    user.until(lambda: dialog.predictions)
    assert column_of(dialog.table, "prediction") == ["一"]
    cell = dialog.table.visualRect(dialog.table.model().index(0, 0))
    image = dialog.table.viewport().grab(cell).toImage()
    middle = cell.height() // 2
    assert min(image.pixelColor(x, middle).lightness() for x in range(cell.width())) < 100
    (tmp_path / "bad.png").write_text("no picture")
    drop(dialog, tmp_path / "bad.png", tmp_path / "new.jpg")
    user.until(lambda: len(dialog.predictions.lines) == 2)
    assert column_of(dialog.table, "prediction") == ["", "一"]
    assert "not a PNG" in dialog.notes.toPlainText()
    user.click(dialog.close_button)


@pytest.mark.parametrize("paths", [lambda folder: [folder], lambda folder: folder.iterdir()])
def test_several_dropped_pictures_without_classes_are_predicted(with_pictures, folder, paths):
    drop(with_pictures.window, *paths(folder / "一"))
    dialog = shown(with_pictures, PredictDialog)
    with_pictures.until(lambda: dialog.predictions)
    assert column_of(dialog.table, "prediction") == ["一"] * 6
    dialog.reject()


def test_a_table_is_predicted_with_the_weights_on_screen_and_saved(user, tmp_path):
    user.train(3)
    expected = Result(user.run).predict_proba([[1, 2], [-2, -1]])[:, 1]
    user.train(20)
    user.train(-20)
    new, wrong, out = (tmp_path / name for name in ("new.csv", "wrong.csv", "out.csv"))
    new.write_text(text := "id,x1,x2\n=a,1,2\nb,-2,-1\nc,,1\n")
    wrong.write_text("x1,z\n1,2\n")
    choose(user.window, "Predict")
    dialog = shown(user, PredictDialog)
    assert not dialog.save_button.isEnabled()
    with answering(new):
        QTest.keyClick(dialog.focusWidget(), Key.Key_Return)
    assert column_of(dialog.table, "P(1)") == [f"{expected[0]:.3f}", f"{expected[1]:.3f}", ""]
    with answering(wrong, "ok") as texts:
        user.click(dialog.files_button)
    assert "lacks “x₂”" in texts[0]
    QTest.mouseClick(dialog.fill_box, LEFT, pos=QPoint(8, dialog.fill_box.height() // 2))
    assert "3 of 3" in dialog.summary.text()
    with answering(new.with_suffix(""), "replace", "ok") as texts:
        user.click(dialog.save_button)
    assert "being read" in texts[1]
    assert new.read_text() == text
    with answering(out):
        user.click(dialog.save_button)
    rows = list(csv.DictReader(out.read_text("utf-8-sig").splitlines()))
    assert [row["id"] for row in rows] == ["'=a", "b", "c"]
    assert [float(row["P(1)"]) for row in rows[:2]] == pytest.approx(expected)
    QTest.keyClick(dialog, Key.Key_Escape)
