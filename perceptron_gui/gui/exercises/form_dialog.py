"""A form that closes only once its file is written, so that nothing typed into it is lost."""

from collections.abc import Callable

from PySide6.QtWidgets import QDialog, QDialogButtonBox, QFormLayout, QPlainTextEdit, QWidget

from perceptron_gui.errors import UserError
from perceptron_gui.files.experiment.exercise import MAX_TEXT
from perceptron_gui.gui.kit.theme import theme
from perceptron_gui.gui.kit.widgets import column, explain, label
from perceptron_gui.i18n import _


class TextBox(QPlainTextEdit):
    def __init__(self, name: str, text: str, placeholder: str) -> None:
        super().__init__(placeholderText=placeholder, tabChangesFocus=True)
        self.setPlainText(text)
        self.setMinimumHeight(theme().px(56))
        explain(self, name, placeholder)

    def checked_text(self) -> str:
        if len(text := self.toPlainText().strip()) > MAX_TEXT:
            message = _("The text has {count:,} characters. At most {limit:,} are possible.")
            raise UserError(message.format(count=len(text), limit=MAX_TEXT))
        return text


class FormDialog(QDialog):
    def __init__(self, window: QWidget, title: str, save: Callable[[], bool]) -> None:
        """`save` returns whether it wrote the file, or raises UserError about the form."""
        super().__init__(window)
        self.setWindowTitle(title)
        self._save, self.form = save, QFormLayout()
        self.form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        self.error = label(role="error", wrap=True)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self.save_button = buttons.addButton(_("Save…"), QDialogButtonBox.ButtonRole.AcceptRole)
        self.save_button.setDefault(True)
        buttons.button(QDialogButtonBox.StandardButton.Cancel).setAutoDefault(False)  # on Enter
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        self.setLayout(column(self.form, self.error, buttons, margin=theme().px(12), stretch=(1,)))

    def accept(self) -> None:
        self.error.clear()
        try:
            if self._save():
                super().accept()
        except UserError as error:
            self.error.setText(str(error))
