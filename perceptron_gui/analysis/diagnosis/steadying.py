"""Findings that hold still while a run trains, though it may hover around a threshold."""

from collections.abc import Sequence

from perceptron_gui.analysis.diagnosis.finding import Finding

_MISSES_TO_LEAVE = 3

_Key = tuple[str, bool]


def _key(finding: Finding) -> _Key:
    return finding.code, finding.fault


class SteadyFindings:
    """A finding arrives with its second diagnosis in a row. A fault leaves after three without it.

    Information leaves at once: "Not solved yet" must not stand under a score of 100 %.
    """

    def __init__(self, findings: Sequence[Finding] = ()) -> None:
        self.shown = list(findings)
        self._previous = {_key(finding) for finding in findings}
        self._misses: dict[_Key, int] = {}

    def update(self, findings: Sequence[Finding]) -> None:
        now = {_key(f) for f in findings}
        shown = {_key(f) for f in self.shown}
        self._misses = {key: self._misses.get(key, 0) + 1 for key in shown - now}
        steady = [finding for finding in findings if _key(finding) in shown | self._previous]
        codes = {finding.code for finding in steady}
        for place, old in enumerate(self.shown):
            if old.fault and old.code not in codes and self._misses[_key(old)] < _MISSES_TO_LEAVE:
                steady.insert(place, old)
        self.shown = sorted(steady, key=lambda finding: not finding.fault)
        self._previous = now
