"""A progress bar on the terminal that appears only when a job turns out to be long."""

import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from time import perf_counter

import click

PATIENCE_SECONDS = 1.0
_TICKS = 1000


@contextmanager
def progress_bar(label: str) -> Iterator[Callable[[float], None]]:
    """Yields a function to call with the share done. Only a terminal shows the bar."""
    due = perf_counter() + PATIENCE_SECONDS
    bar = click.progressbar(length=_TICKS, label=label, file=sys.stderr)
    with ExitStack() as shown:

        def report(share: float) -> None:
            if perf_counter() >= due and sys.stderr and sys.stderr.isatty():
                if not bar.entered:
                    shown.enter_context(bar)
                bar.update(round(share * _TICKS) - bar.pos)

        yield report
