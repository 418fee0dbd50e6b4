"""Names for files, made from users' text."""

import re


def file_stem(text: str) -> str:
    """Without what a file's name cannot hold on Windows."""
    return re.sub(r'[\\/:*?"<>|\x00-\x1f]', "-", text)


def whole_letters(text: str, most_bytes: int | None = None) -> str:
    """Without the half of an emoji that a text field can hold, or that the cut would leave."""
    return text.encode(errors="ignore")[:most_bytes].decode(errors="ignore")
