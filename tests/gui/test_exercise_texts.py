"""The task's Markdown, the students' notes, and the teacher's own points in the report."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QTextDocument
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLabel

from perceptron_gui import Result
from perceptron_gui.files.experiment.archive import load_experiment
from perceptron_gui.gui.exercises.task_text import has_markdown, task_label
from tests.exercises import moons_exercise, save_exercise, save_hand_in, worked
from tests.files.archives import members
from tests.gui.answers import answering, choose, filling
from tests.gui.driver import click_entry


def as_read(label):
    document = QTextDocument()
    document.setHtml(label.text())
    return document.toPlainText().replace("\N{WORD JOINER}", "")


@pytest.mark.parametrize(
    "text",
    [
        "x1*x2*3, x₁*x₂*(a)*(b) and x**2 + y**2",
        "One line\nand another",
        "Labels in [0, 1]: see [this](file.txt) or ![that](picture.png)",
        "[a]: file.txt\n[a] <file:a.txt> <b>bold</b> <img src='a.png'>",
        "max_depth and min_depth",
    ],
)
def test_formulas_line_breaks_links_and_html_stay_as_typed(text):
    label = task_label(f"**Task** `a*b`\n{text}", markdown=True)
    assert as_read(label) == f"Task a*b\n{text}"
    assert "<a " not in label.text() and "<img" not in label.text()
    assert not has_markdown(text)


@pytest.mark.parametrize(("text", "version"), [("Reach **90 %**.\n\n- 要*快*点", 3), ("a\nb", 2)])
def test_only_a_task_with_markdown_needs_the_newer_format(user, tmp_path, text, version):
    user.set("name", "moons")

    def fill(dialog):
        QTest.keyClicks(dialog.title, "A")
        dialog.text.insertPlainText(text)
        dialog.bound.setText("100")
        user.set_field(dialog.free["Standardise"], True)
        assert "*" not in dialog.preview.widget().text()
        with answering(tmp_path / "a"):
            user.click(dialog.save_button)

    with filling(fill):
        choose(user.window, "Save as exercise")
    path = tmp_path / "a.perceptron"
    assert members(path)[0]["version"] == version
    assert {"standardize", "bias", "features"} & {*load_experiment(path).exercise.sheet.free} == {
        "standardize"
    }
    user.window.documents.open_path(path)
    user.settle()
    shown = [label.accessibleName() or label.text() for label in labels_of(user)]
    assert ("Reach 90 %.\n要快点" if version == 3 else text) in shown


def labels_of(user):
    return user.window.exercises.panel.findChildren(QLabel)


def test_an_earlier_task_reads_exactly_as_it_did(user, tmp_path):
    text = "# of neurons: *any*\n    - 3\\*4\n---\n__init__ &amp;"
    save_exercise(tmp_path / "a.perceptron", text=text)
    user.window.documents.open_path(tmp_path / "a.perceptron")
    user.settle()
    (label,) = [label for label in labels_of(user) if label.text() == text]
    assert label.textFormat() == Qt.TextFormat.PlainText


def test_the_report_scores_on_my_points_and_shows_whole_notes(user, tmp_path):
    exercise, notes = moons_exercise(), "First.\n\nSecond,\n" + "and more " * 200 + "end."
    run = worked(exercise)
    save_hand_in(tmp_path / "a.perceptron", exercise, run, "A", notes)
    save_exercise(tmp_path / "task.perceptron")
    # One point, three times with one label and once with the other.
    [label] = Result(run).predict([[0, 0]])
    (tmp_path / "mine.csv").write_text("x1,x2,class\n" + f"0,0,{label}\n" * 3 + f"0,0,{1 - label}")
    exercises = user.window.exercises
    exercises.show_report(tmp_path)
    assert exercises.report.details.toPlainText().endswith(f"Notes: {notes}")
    button = exercises.report.test_button
    with answering(tmp_path / "mine.csv"):
        user.click(button)
        click_entry(button.menu(), "A table or a file of pictures…")
    with answering(tmp_path / "task.perceptron"):
        user.click(exercises.report.original_button)
    table = exercises.report.table
    assert table.text(0, table.header.index("Teacher's\naccuracy")) == "75 %"
    assert "your points in mine.csv" in exercises.report.about_test.text()


def test_chinese_bold_text_may_end_in_punctuation():
    made = task_label("**注意：**最多 4 个，达到**95%**以上。", markdown=True)
    document = QTextDocument()
    document.setHtml(made.text())
    pieces = [each.fragment() for each in document.firstBlock()]
    bold = [each.text() for each in pieces if each.charFormat().fontWeight() > 400]
    assert [text.replace("\N{WORD JOINER}", "") for text in bold] == ["注意：", "95%"]
    assert "*" not in document.toPlainText()
