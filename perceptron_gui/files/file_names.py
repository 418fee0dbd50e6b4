"""Names for files that are made from users' text, and text that is made from files' names."""

import re
from pathlib import Path


def file_stem(text: str) -> str:
    """Without what a file's name cannot hold on Windows."""
    return re.sub(r'[\\/:*?"<>|\x00-\x1f]', "-", text)


def valid_text(name: str) -> str:
    """A file's name need not be valid text. What is not becomes "?"."""
    return name.encode(errors="replace").decode()


def title_of_path(path: Path) -> str:
    """The name of a file or folder, even if the path is "."."""
    return valid_text(path.resolve().name)


def whole_letters(text: str, most_bytes: int | None = None) -> str:
    """Without the half of an emoji that a text field can hold, or that the cut would leave."""
    return text.encode(errors="ignore")[:most_bytes].decode(errors="ignore")
