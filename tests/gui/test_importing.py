import threading

import numpy as np
import openpyxl
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QGuiApplication, QPainter
from PySide6.QtWidgets import QApplication, QMessageBox

from perceptron_gui.files.tables.reading import penguins
from perceptron_gui.gui.documents import import_dialog, importing
from perceptron_gui.gui.documents.column_list import INPUT, ROLE, TARGET
from perceptron_gui.gui.documents.import_dialog import ImportDialog
from tests.gui.answers import answering, cancelling
from tests.gui.driver import CTRL, Driver

Key = Qt.Key
AMBIGUOUS = "a\t<b>pet</b>\tb\n" + "".join(
    f"{k / 4}\t{'猫狗'[k % 2]}\t{k * k / 8}\n" for k in range(12)
)


@pytest.fixture
def importer(window):
    return importing.Importer(window.controller, window)


@pytest.fixture
def accepted(importer):
    datasets = []
    importer.imported.connect(datasets.append)
    return datasets


@pytest.fixture
def shown(window):
    return lambda: window.findChild(ImportDialog)


@pytest.fixture
def press(window, qtbot):
    def press(box, key):
        qtbot.keyClick(box, key)
        Driver(window, qtbot).finish_jobs()

    return press


@pytest.fixture
def tick(window, qtbot):
    def tick(dialog, index, place=INPUT):
        columns = dialog.columns
        cell = columns.visualRect(columns.model().index(index, place))
        at = QPoint(cell.left() + 10, cell.center().y())
        qtbot.mouseClick(columns.viewport(), Qt.MouseButton.LeftButton, pos=at)
        Driver(window, qtbot).finish_jobs()

    return tick


@pytest.fixture
def opened(importer, shown, tmp_path):
    def opened(text, encoding="utf-8"):
        (tmp_path / "t.csv").write_bytes(text.encode(encoding))
        importer.open_table(tmp_path / "t.csv")
        return shown()

    return opened


def roles(dialog):
    return [item.text(ROLE) for item in dialog.columns.entries()]


def test_the_preview_accounts_for_the_rows_and_import_emits_them(
    importer, shown, accepted, qtbot, tick
):
    importer.open_penguins()
    dialog = shown()
    assert roles(dialog)[:3] == ["Label", "3 inputs of 0 or 1, one for each word", "Input"]
    assert dialog.summary.text() == "Points: 333 · Inputs: 10 · Rows dropped: 11"
    assert not dialog.fill_box.isVisible()
    tick(dialog, 6)
    assert roles(dialog)[6] == "Left out: not chosen"
    assert "Dropped 2 of 344 rows, by line: 5, 273." in dialog.notes.toPlainText()
    assert dialog.legend.item(2).text() == "Gentoo  (123)"
    assert [dialog.rows.text(3, k) for k in range(4)] == ["5", "Adelie", "Torgersen", "NA"]
    assert not accepted
    qtbot.mouseClick(dialog.import_button, Qt.MouseButton.LeftButton)
    assert [dataset.class_counts for dataset in accepted] == [[151, 68, 123]]


def test_escape_imports_nothing(importer, shown, accepted, qtbot):
    importer.open_penguins()
    qtbot.keyClick(shown(), Key.Key_Escape)
    assert (accepted, QApplication.activeModalWidget()) == ([], None)


def test_a_column_that_was_left_out_can_be_ticked_on(opened, tick):
    dialog = opened("id,a,label\n7,1.5,p\n9,2.5,q\n8,3,p\n")
    assert roles(dialog)[0] == "Left out: it is an ID or a row number"
    tick(dialog, 0)
    assert dialog.dataset.points.tolist() == [[7, 1.5], [9, 2.5], [8, 3]]


def test_space_switches_all_selected_columns(importer, shown, press, qtbot):
    importer.open_penguins()
    dialog = shown()
    qtbot.keyClick(dialog.columns, Key.Key_A, CTRL)
    press(dialog.columns, Key.Key_Space)
    assert "No column is left" in dialog.problem.text()
    press(dialog.columns, Key.Key_Space)
    assert len(dialog.dataset.columns) == 10


def test_a_quantity_is_regression_and_more_targets_can_be_ticked(
    importer, shown, accepted, press, tick
):
    importer.open_penguins()
    dialog = shown()
    press(dialog.label_box, Key.Key_F)
    assert dialog.task_box.currentText() == "Regression"
    press(dialog.task_box, Key.Key_Up)
    assert "at most 10 classes" in dialog.problem.text()
    assert not dialog.import_button.isEnabled()
    press(dialog.task_box, Key.Key_Down)
    tick(dialog, 5, TARGET)
    assert dialog.label_box.currentText() == "flipper_length_mm, body_mass_g"
    press(dialog, Key.Key_Return)
    assert accepted[0].labels[0].tolist() == [181, 3750]
    assert accepted[0].source_names[0] == "species"


def test_pasted_cells_with_an_ambiguous_label_wait_for_an_answer(importer, shown, accepted, press):
    QGuiApplication.clipboard().setText(AMBIGUOUS)
    importer.paste()
    dialog = shown()
    assert "any of: <b>pet</b>, b." in dialog.problem.text()
    press(dialog, Key.Key_Return)
    assert dialog.isVisible() and not accepted
    press(dialog.label_box, Key.Key_Down)
    press(dialog.label_box, Key.Key_Down)
    press(dialog, Key.Key_Return)
    assert accepted[0].classes == ("狗", "猫")


def test_long_numbers_are_drawn_on_the_vertical_axis(opened):
    dialog = opened("size,price,label\n90,210000,a\n120,340000,a\n150,480000,b\n200,690000,b\n")
    canvas = dialog.grab()
    with QPainter(canvas) as painter:
        texts = [text for *_, text in dialog.plot.left_axis.generateDrawSpecs(painter)[2]]
    assert "400000" in texts


def test_another_encoding(opened, press):
    dialog = opened("a,result\n1.5,录取\n2.5,未录取\n3,录取\n4,录取\n", "gbk")
    assert dialog.dataset.classes != ("录取", "未录取")  # the bytes are valid UTF-8 too
    press(dialog.encoding_box, Key.Key_G)
    assert dialog.dataset.classes == ("录取", "未录取")
    press(dialog.encoding_box, Key.Key_Up)
    assert dialog.problem.text() and not dialog.import_button.isEnabled()
    press(dialog.encoding_box, Key.Key_Down)
    assert dialog.import_button.isEnabled() and dialog.columns.isEnabled()


def test_a_test_file_is_chosen_checked_and_removed(opened, press, tmp_path, monkeypatch):
    (tmp_path / "bad.csv").write_text("b,label\n1,p\n2,q\n")
    (tmp_path / "good.csv").write_text("label,a\nq,8\np,9\n")
    paths = [tmp_path / "good.csv", None, tmp_path / "bad.csv"]
    monkeypatch.setattr(import_dialog, "file_to_open", lambda *_: paths.pop())
    dialog = opened("a,label\n1.5,p\n2.5,q\n3,p\n")
    press(dialog.test_box, Key.Key_End)
    assert "Test file bad.csv: It lacks “a”" in dialog.problem.text()
    press(dialog.test_box, Key.Key_End)
    assert (dialog.test_box.currentText(), dialog.dataset) == ("bad.csv", None)
    press(dialog.test_box, Key.Key_End)
    assert dialog.dataset.points[dialog.dataset.testing].tolist() == [[8], [9]]
    assert dialog.summary.text().endswith("Test points: 2")
    press(dialog.test_box, Key.Key_Home)
    assert len(dialog.dataset) == 3


def test_gaps_are_filled_on_request_from_the_points_that_then_train(window, shown, qtbot, tmp_path):
    rows = "".join(
        f"{'' if k % 4 == 0 else k * k},{k % 7 / 2},{'pq'[k % 3 == 0]}\n" for k in range(60)
    )
    (tmp_path / "t.csv").write_text("a,b,label\n" + rows)
    window.documents.open_path(tmp_path / "t.csv")
    dialog = shown()
    assert dialog.fill_box.isVisible() and "15 rows" in dialog.fill_box.text()
    assert len(dialog.dataset) == 45
    qtbot.mouseClick(dialog.fill_box, Qt.MouseButton.LeftButton, pos=QPoint(8, 8))
    Driver(window, qtbot).until(lambda: dialog.dataset is not None)
    qtbot.mouseClick(dialog.import_button, Qt.MouseButton.LeftButton)
    dataset, gaps = window.controller.run.dataset, np.arange(60) % 4 == 0
    assert dataset.validating.any()
    median = np.median(np.flatnonzero(dataset.training & ~gaps) ** 2)
    assert dataset.points[gaps, 0].tolist() == [median] * 15


def test_another_sheet(importer, shown, press, tmp_path):
    book = openpyxl.Workbook()
    for sheet, count in ((book.active, 9), (book.create_sheet("short"), 5)):
        for k in range(count):
            sheet.append([k / 4, k / 8, k % 2])
    book.save(tmp_path / "two.xlsx")
    importer.open_table(tmp_path / "two.xlsx")
    dialog = shown()
    assert len(dialog.dataset) == 9
    press(dialog.sheet_box, Key.Key_Down)
    assert len(dialog.dataset) == 5


def test_refusals_are_plain_text(importer, window, tmp_path):
    with answering("ok", "ok") as texts:
        importer.open_table(tmp_path / "<i>gone.csv")
        assert window.findChild(QMessageBox).textFormat() == Qt.TextFormat.PlainText
        QGuiApplication.clipboard().clear()
        importer.paste()
    assert "<i>gone.csv cannot be read" in texts[0]
    assert "no cells to paste" in texts[1]


def test_a_slow_read_is_off_the_gui_thread_and_can_be_cancelled(
    importer, shown, window, qtbot, monkeypatch
):
    release = threading.Event()
    monkeypatch.setattr(importing, "penguins", lambda: release.wait(60) and penguins())
    with cancelling():
        importer.open_penguins()
    assert window.controller.jobs.busy  # Cancel did not wait for the read
    release.set()
    Driver(window, qtbot).finish_jobs()
    assert shown() is None
