"""A finding of the diagnosis, as Python programs get it."""

from collections.abc import Callable
from typing import Any

from perceptron_gui.analysis.diagnosis.finding import Finding
from perceptron_gui.analysis.diagnosis.search import Search
from perceptron_gui.printing import Printable


class RunFinding:
    """Something that the diagnosis found. For a large run, asking for a fix starts the trials."""

    def __init__(self, finding: Finding, search: Callable[[], Search]) -> None:
        self._search = search
        self.code: str = finding.code
        self.message = Printable(finding.message)
        self.explanation = Printable(finding.explanation)
        self.fault = finding.fault  # False for mere information

    @property
    def fix(self) -> dict[str, Any] | None:
        """Settings to change, with which a trial run did better. None if nothing helped."""
        changes = self._search().changes if self.fault else None
        return None if changes is None else dict(changes)

    @property
    def fix_message(self) -> str | None:
        """What to do, and what the trial runs showed. None for mere information."""
        return Printable(self._search().message) if self.fault else None

    def __repr__(self) -> str:
        return f"<{self.code}: {self.message}>"
