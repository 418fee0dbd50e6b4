"""The values that a setting can take, and why one of them cannot be chosen just now."""

from typing import NamedTuple

from perceptron_gui.core.declared import choices
from perceptron_gui.core.problem import conflict_with_data
from perceptron_gui.core.run import Run
from perceptron_gui.core.settings import NOT_GIVEN, Settings, show_value
from perceptron_gui.gui.state.implied_settings import adapted


class SettingChoice(NamedTuple):
    value: str
    title: str
    conflict: str | None

    @property
    def explained(self) -> str:
        return f"{self.title} — {self.conflict}" if self.conflict else self.title


def choices_of(name: str, run: Run | None = None) -> list[SettingChoice]:
    """Without a `run`, nothing conflicts."""

    def conflict(value: str) -> str | None:
        if run is None:
            return None
        plain = run.settings.model_copy(update=NOT_GIVEN)  # much faster to vary
        classes = len(run.dataset.classes)
        return conflict_with_data(adapted(plain, {name: value}, classes, classes), run.dataset)

    return [SettingChoice(v, show_value(name, v), conflict(v)) for v in choices(Settings, name)]
