import threading

import openpyxl
import pytest
from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QApplication, QMessageBox

from perceptron_gui.files.tables.reading import penguins
from perceptron_gui.gui.documents import importing
from perceptron_gui.gui.documents.import_dialog import ImportDialog
from perceptron_gui.gui.panel_parts.waiting import WaitDialog
from tests.gui.answers import answering

Key = Qt.Key
AMBIGUOUS = "a\tb\tpet\t<b>colour</b>\n" + "".join(
    f"{k / 4}\t{k % 5 / 2}\t{'猫狗'[k % 2]}\t{'rgb'[k % 3]}\n" for k in range(12)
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
        qtbot.waitUntil(lambda: not window.controller.jobs.busy)

    return press


def chosen(dialog):
    return [box.currentText() for box in dialog.boxes.values()]


def test_the_preview_accounts_for_the_rows_and_import_emits_them(importer, shown, accepted, qtbot):
    importer.open_penguins()
    dialog = shown()
    assert chosen(dialog) == ["bill_length_mm", "bill_depth_mm", "species"]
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


def test_choosing_the_other_feature_swaps_the_two(importer, shown, accepted, press):
    importer.open_penguins()
    dialog = shown()
    press(dialog.boxes["x"], Key.Key_Down)
    assert chosen(dialog) == ["bill_depth_mm", "bill_length_mm", "species"]
    press(dialog, Key.Key_Return)
    assert accepted[0].points[0].tolist() == [18.7, 39.1]


def test_a_label_that_cannot_serve_says_why_and_blocks_import(importer, shown, press):
    importer.open_penguins()
    dialog = shown()
    press(dialog.boxes["label"], Key.Key_F)
    assert "at most 10 classes" in dialog.problem.text()
    assert not dialog.import_button.isEnabled()
    press(dialog.boxes["label"], Key.Key_Home)
    assert dialog.import_button.isEnabled()


def test_pasted_cells_with_an_ambiguous_label_wait_for_an_answer(importer, shown, accepted, press):
    QGuiApplication.clipboard().setText(AMBIGUOUS)
    importer.paste()
    dialog = shown()
    assert "any of: pet, <b>colour</b>." in dialog.problem.text()
    press(dialog, Key.Key_Return)
    assert dialog.isVisible() and not accepted
    press(dialog.boxes["label"], Key.Key_Down)
    press(dialog, Key.Key_Return)
    assert accepted[0].classes == ("狗", "猫")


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
    def cancel():
        if isinstance(dialog := QApplication.activeModalWidget(), WaitDialog):
            qtbot.mouseClick(dialog.cancel_button, Qt.MouseButton.LeftButton)

    release = threading.Event()
    monkeypatch.setattr(importing, "penguins", lambda: release.wait(10) and penguins())
    timer = QTimer(interval=5, timeout=cancel)
    timer.start()
    importer.open_penguins()
    timer.stop()
    assert window.controller.jobs.busy  # Cancel did not wait for the read
    release.set()
    qtbot.waitUntil(lambda: not window.controller.jobs.busy)
    assert shown() is None
