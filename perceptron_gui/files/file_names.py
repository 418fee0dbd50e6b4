"""Names for files, made from users' text."""

import re


def file_stem(text: str) -> str:
    """Without what a file's name cannot hold on Windows."""
    return re.sub(r'[\\/:*?"<>|\x00-\x1f]', "-", text)
