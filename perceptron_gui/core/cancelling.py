"""Ending work early. Every forward pass asks first, so no loop over passes needs code for it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar


class Cancelled(Exception):
    """The work is no longer wanted."""


_unwanted: ContextVar[Callable[[], bool]] = ContextVar("unwanted", default=lambda: False)


@contextmanager
def cancelled_when(unwanted: Callable[[], bool]) -> Iterator[None]:
    """For the work that this thread does inside the block."""
    token = _unwanted.set(unwanted)
    try:
        yield
    finally:
        _unwanted.reset(token)


def stop_if_cancelled() -> None:
    if _unwanted.get()():
        raise Cancelled
