"""The form in which a teacher turns the present set-up into an exercise."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QGridLayout, QLineEdit, QScrollArea, QSpinBox, QWidget

from perceptron_gui.core.run import Run
from perceptron_gui.core.settings import MAX_EPOCHS, MAX_LAYERS, MAX_NEURONS
from perceptron_gui.errors import UserError
from perceptron_gui.files.experiment.exercise import (
    MAX_LINE,
    Exercise,
    ExerciseSheet,
    ScoreName,
)
from perceptron_gui.gui.exercises.form_dialog import FormDialog, FormField, TextBox
from perceptron_gui.gui.exercises.task_text import has_markdown, task_label
from perceptron_gui.gui.kit.theme import theme
from perceptron_gui.gui.kit.widgets import (
    STRETCH,
    NumberField,
    drop_down,
    explain,
    label,
    parse_number,
    row,
)
from perceptron_gui.gui.state.opening import with_start_of
from perceptron_gui.gui.state.own_work import Draft
from perceptron_gui.i18n import _
from perceptron_gui.lessons.challenge import GOAL_FIGURES, challenge_of
from perceptron_gui.lessons.figures import LessonState, is_share, show_figure, value_of
from perceptron_gui.lessons.goals import default_bound, default_free, goal_scores
from perceptron_gui.lessons.permissions import PERMISSIONS, WITH_TRAINING

_PERMISSION_COLUMNS = 3
_LIMITS: dict[ScoreName, int] = {
    "neurons": MAX_LAYERS * MAX_NEURONS,
    "layers": MAX_LAYERS,
    "epoch": MAX_EPOCHS,
}


def _check_start(exercise: Exercise) -> None:
    challenge = challenge_of(exercise)
    missed = {each.figure for each in challenge.missed(exercise.given)}
    if missed & {"neurons", "layers"} and "hidden" not in challenge.free:
        raise UserError(_("The network is over the limit, and students may not change it."))
    if "epoch" in missed:
        raise UserError(_("This step is already past the limit of epochs."))
    if not missed:
        raise UserError(_("The goal is met before the students do anything. Set a harder goal."))


class ExerciseDialog(FormDialog):
    def __init__(
        self,
        window: QWidget,
        run: Run,
        old: ExerciseSheet | None,
        draft: Draft,
        save: Callable[[], bool],
    ) -> None:
        """It opens with what `old` asked, and what the teacher has typed since."""
        super().__init__(window, _("Save as exercise"), save)
        sheet = old or ExerciseSheet(title="", free=default_free(run))
        self._run = run
        self._scores = goal_scores(run)
        self.title = QLineEdit(sheet.title, maxLength=MAX_LINE)
        explain(self.title, _("Title"))
        hint = _(
            "What should the students do? "
            "You can use Markdown's **bold**, *italics*, headings and lists."
        )
        self.text = TextBox(_("Task"), sheet.text, hint)
        self.preview = QScrollArea(widgetResizable=True)
        explain(self.preview, _("The task as students see it"))
        self.text.textChanged.connect(self._show_preview)
        self._show_preview()
        self.score = drop_down(_("Goal"), _("The number by which the work is judged."))
        for score in self._scores:
            self.score.addItem(_(GOAL_FIGURES[score]), score)
        self.bound = NumberField()
        self.bound.setFixedWidth(theme().px(70))
        explain(self.bound, _("Goal"), _("Any solution that reaches this number counts."))
        self._comparison = label()
        self._unit = label()
        self._now = label(role="note")
        self.limits = {name: QSpinBox(maximum=most) for name, most in _LIMITS.items()}
        for name, field in self.limits.items():
            field.setSpecialValueText(_("no limit"))
            field.setValue(int(min(max(0, sheet.at_most.get(name, 0)), field.maximum())))
            explain(field, _(GOAL_FIGURES[name]), _("The largest number that a solution may have."))
        self.free = {title: QCheckBox(_(title)) for title in PERMISSIONS}
        for title, box in self.free.items():
            box.setChecked(any(name in sheet.free for name in PERMISSIONS[title]))
        self.training = QCheckBox(_("Students may train the network"))
        self.training.setChecked("training" in sheet.free)
        self.trained = QCheckBox(_("Students start from this step, and not from the beginning"))
        self.trained.setEnabled(run.state.step > 0)
        self._lay_out()
        self.score.currentIndexChanged.connect(self._on_score)
        self._show_goal(sheet)
        self.keep_as_draft(self._named_fields(), draft)
        self.title.setFocus()

    def _lay_out(self) -> None:
        px = theme().px
        limits = row(spacing=px(6))
        for name, field in self.limits.items():
            limits.addLayout(row(label(_(GOAL_FIGURES[name])), field, STRETCH))
        grid = QGridLayout()
        grid.setVerticalSpacing(px(2))
        for k, box in enumerate(self.free.values()):
            grid.addWidget(box, *divmod(k, _PERMISSION_COLUMNS))
        form = self.form
        goal = (self.score, self._comparison, self.bound, self._unit, self._now)
        note = _(
            "Students get one file with the points and the settings that are now in the window."
        )
        form.addRow(label(note, "note", wrap=True))
        form.addRow(_("Title"), self.title)
        form.addRow(_("Task"), row(self.text, self.preview, stretch=(3, 2)))
        form.addRow(_("Goal"), row(*goal, STRETCH))
        form.addRow(_("At most"), limits)
        form.addRow(_("Students may change"), grid)
        form.addRow("", self.training)
        form.addRow("", self.trained)
        self.resize(px(780), px(560))

    def _show_goal(self, sheet: ExerciseSheet) -> None:
        self._on_score()
        for name, value in (sheet.at_least | sheet.at_most).items():
            if name in self._scores:
                self.score.setCurrentIndex(self._scores.index(name))
                self._show_bound(value)

    def _named_fields(self) -> dict[str, FormField]:
        """Drafts in saved files use these names."""
        fields: dict[str, FormField] = {
            "title": self.title,
            "text": self.text,
            "score": self.score,
            "bound": self.bound,
            "training": self.training,
            "trained": self.trained,
        }
        fields |= {f"most {name}": field for name, field in self.limits.items()}
        fields |= {f"free {PERMISSIONS[title][0]}": box for title, box in self.free.items()}
        return fields

    @property
    def _score(self) -> ScoreName:
        return self._scores[self.score.currentIndex()]

    @property
    def _task(self) -> str:
        return self.text.toPlainText().strip()

    def _show_preview(self) -> None:
        if self._task:
            shown = task_label(self._task, has_markdown(self._task))
        else:
            shown = label(_("The task as students see it"), "note", wrap=True)
        shown.setAlignment(Qt.AlignmentFlag.AlignTop)
        shown.setMargin(theme().px(4))
        self.preview.setWidget(shown)

    def _on_score(self) -> None:
        name = self._score
        self._comparison.setText(_("at most") if name.endswith("loss") else _("at least"))
        self._unit.setText("%" if is_share(name) else "")
        self._show_bound(default_bound(self._run, name))
        now = show_figure(name, value_of(name, LessonState(self._run, self._run)))
        self._now.setText(_("(your run has {value})").format(value=now))

    def _show_bound(self, bound: float) -> None:
        self.bound.setText(f"{100 * bound if is_share(self._score) else bound:.10g}")

    def exercise(self) -> Exercise:
        """Raises UserError for one that cannot be solved, or needs no work."""
        title = self.title.text().strip()
        if not title:
            self.title.setFocus()
            raise UserError(_("Give the exercise a title."))
        free = self._free()
        limits = {name: float(f.value()) for name, f in self.limits.items() if f.value()}
        goal = {self._score: self._bound()}
        is_loss = self._score.endswith("loss")
        sheet = ExerciseSheet(
            title=title,
            text=self._task,
            markdown=has_markdown(self._task),
            at_least={} if is_loss else goal,
            at_most=goal | limits if is_loss else limits,
            free=tuple(free),
        )
        exercise = Exercise(sheet, self._start(int(limits.get("epoch", 0))))
        _check_start(exercise)
        return exercise

    def _free(self) -> list[str]:
        ticked = [title for title, box in self.free.items() if box.isChecked()]
        free = [name for title in ticked for name in PERMISSIONS[title]]
        if self.training.isChecked():
            free.append("training")
            if not self.limits["epoch"].value():
                free += WITH_TRAINING
        elif "weights" not in free:
            raise UserError(_("Students must be able to train, or to set the weights by hand."))
        return free

    def _bound(self) -> float:
        name = self._score
        value = parse_number(self.bound.text().rstrip(" %％"))
        if is_share(name) and not 1 < value <= 100:
            raise UserError(_("Give the accuracy in per cent, above 1 and up to 100."))
        if name.endswith("r2") and value > 1:
            raise UserError(_("R² cannot be more than 1."))
        if name.endswith("loss") and value <= 0:
            raise UserError(_("The loss to reach must be more than 0."))
        return round(value / 100, 12) if is_share(name) else value

    def _start(self, epochs: int) -> Run:
        """It stops at the limit of `epochs`. Later steps of the teacher's run are left out."""
        run = self._run
        settings = run.settings.changed(epochs=epochs or run.settings.epochs, target_loss=None)
        if self.trained.isChecked():
            return run.edited(settings, run.dataset)
        start = with_start_of(run, run.restarted())
        return with_start_of(start, start.edited(settings, start.dataset))
