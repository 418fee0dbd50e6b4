"""Translated sentences, put together as one text."""

from collections.abc import Iterable


def joined(sentences: Iterable[str]) -> str:
    """Chinese has no space after its full stop."""
    return " ".join(sentences).replace("。 ", "。")
