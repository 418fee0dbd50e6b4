"""A form that closes only once its file is written, and whose fields are kept as a draft."""

from collections.abc import Callable, Mapping
from functools import partial

from PySide6.QtCore import Signal, SignalInstance
from PySide6.QtGui import QTextCursor
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QLineEdit,
    QPlainTextEdit,
    QSpinBox,
    QWidget,
)

from perceptron_gui.errors import UserError
from perceptron_gui.files.experiment.exercise import MAX_TEXT
from perceptron_gui.gui.kit.theme import theme
from perceptron_gui.gui.kit.widgets import column, explain, label
from perceptron_gui.gui.state.own_work import Draft, DraftValue
from perceptron_gui.i18n import _


class TextBox(QPlainTextEdit):
    def __init__(self, name: str, text: str, placeholder: str) -> None:
        super().__init__(placeholderText=placeholder, tabChangesFocus=True)
        self.setPlainText(text)
        self.setMinimumHeight(theme().px(56))
        explain(self, name, placeholder)


FormField = QLineEdit | TextBox | QSpinBox | QCheckBox | QComboBox


class FormDialog(QDialog):
    drafted = Signal(object)  # every field that the user has changed, with its value

    def __init__(self, window: QWidget, title: str, save: Callable[[], bool]) -> None:
        """`save` returns whether it wrote the file, or raises UserError about the form."""
        super().__init__(window)
        self.setWindowTitle(title)
        self._save = save
        self.form = QFormLayout()
        self.form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        self.error = label(role="error", wrap=True)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self.save_button = buttons.addButton(_("Save…"), QDialogButtonBox.ButtonRole.AcceptRole)
        self.save_button.setDefault(True)
        buttons.button(QDialogButtonBox.StandardButton.Cancel).setAutoDefault(False)  # on Enter
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        self.setLayout(column(self.form, self.error, buttons, margin=theme().px(12), stretch=(1,)))

    def keep_as_draft(self, fields: Mapping[str, FormField], draft: Draft) -> None:
        """Show `draft` in `fields`, in their order, and report each change from then on."""
        self._fields = fields
        self._untouched = self._values()
        self._draft = dict(draft)
        for name, field in fields.items():
            if name in draft:
                _show(field, draft[name])
        for name, field in fields.items():
            _change_signal(field).connect(partial(self._on_change, name, field))

    def _values(self) -> Draft:
        return {name: _value_of(field) for name, field in self._fields.items()}

    def _on_change(self, name: str, field: FormField, *_new: object) -> None:
        value = _value_of(field)
        if isinstance(field, TextBox) and len(str(value)) > MAX_TEXT:
            # Not `undo`, which takes back all that was typed without a pause.
            field.setPlainText(str(self._draft.get(name, self._untouched[name]))[:MAX_TEXT])
            field.moveCursor(QTextCursor.MoveOperation.End)
            message = _("The text has {count:,} characters. At most {limit:,} are possible.")
            self.error.setText(message.format(count=len(str(value)), limit=MAX_TEXT))
            return
        self.error.clear()
        self._draft = {} if self._values() == self._untouched else {**self._draft, name: value}
        self.drafted.emit(self._draft)

    def accept(self) -> None:
        self.error.clear()
        try:
            if self._save():
                super().accept()
        except UserError as error:
            self.error.setText(str(error))


def _change_signal(field: FormField) -> SignalInstance:
    if isinstance(field, QCheckBox):
        return field.toggled
    if isinstance(field, QComboBox):
        return field.currentIndexChanged
    return field.textChanged


def _value_of(field: FormField) -> DraftValue:
    if isinstance(field, QCheckBox):
        return field.isChecked()
    if isinstance(field, QComboBox):
        return str(field.currentData())
    if isinstance(field, QSpinBox):
        return field.value()
    return field.toPlainText() if isinstance(field, TextBox) else field.text()


def _show(field: FormField, value: DraftValue) -> None:
    """A draft comes from a file, so a value may be of any kind."""
    if isinstance(field, QCheckBox):
        field.setChecked(bool(value) and field.isEnabled())
    elif isinstance(field, QComboBox):
        field.setCurrentIndex(max(0, field.findData(str(value))))
    elif isinstance(field, QSpinBox):
        field.setValue(min(max(0, value), field.maximum()) if isinstance(value, int) else 0)
    elif isinstance(field, TextBox):
        field.setPlainText(str(value))
    else:
        field.setText(str(value))
