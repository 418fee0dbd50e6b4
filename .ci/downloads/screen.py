"""A virtual screen, with the keyboard and the eyes of a person in front of it."""

import io
import os
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

from PIL import Image, ImageGrab, ImageOps

T = TypeVar("T")


def wait_for(what: str, find: Callable[[], T], seconds: float = 120) -> T:
    deadline = time.monotonic() + seconds
    while not (found := find()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"Waited in vain for {what}.")
        time.sleep(0.3)
    return found


def read_text(picture: Path, language: str = "eng") -> str:
    """The words that tesseract finds, with no spaces."""
    enlarged = io.BytesIO()  # it misreads letters of the size that screens have
    with Image.open(picture) as image:
        lit = image.crop(image.getbbox())  # a black desktop would spoil its threshold
        ImageOps.contain(lit.convert("L"), (2400, 2400)).save(enlarged, "PPM")
    done = subprocess.run(
        ("tesseract", "-", "-", "-l", language, "--psm", "11"),
        input=enlarged.getvalue(),
        env=os.environ | {"OMP_THREAD_LIMIT": "1"},
        capture_output=True,
        check=True,
    )
    return "".join(done.stdout.decode().split())


class Screen:
    def __init__(self, display: str) -> None:
        self.display = display

    def xdotool(self, *arguments: str) -> str:
        environment = os.environ | {"DISPLAY": self.display, "LC_ALL": "C.UTF-8"}
        command = ("xdotool", *arguments)
        return subprocess.run(command, env=environment, capture_output=True, text=True).stdout

    def windows(self, title: str) -> list[str]:
        """Those whose title matches this pattern."""
        return self.xdotool("search", "--onlyvisible", "--name", title).split()

    def focus(self, title: str) -> None:
        """Wait for a window, and give it the keyboard."""
        window = wait_for(f"a window called {title}", lambda: self.windows(title))[-1]
        self.xdotool("windowfocus", window, "sleep", "1")

    def press(self, *keys: str) -> None:
        self.xdotool("key", "--delay", "200", *keys)

    def save(self, picture: Path) -> Path:
        picture.parent.mkdir(parents=True, exist_ok=True)
        ImageGrab.grab(xdisplay=self.display).save(picture)
        return picture


@contextmanager
def new_screen() -> Iterator[Screen]:
    command = ("Xvfb", "-displayfd", "1", "-noreset", "-screen", "0", "1366x768x24")
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        try:
            assert server.stdout
            yield Screen(f":{int(server.stdout.readline())}")
        finally:
            server.terminate()
