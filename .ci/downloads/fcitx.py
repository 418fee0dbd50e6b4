"""The input method fcitx 5 with pinyin, on a screen and a session bus of its own."""

import os
import subprocess
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from screen import wait_for

_PROFILE = """\
[Groups/0]
Name=Default
Default Layout=us
DefaultIM=pinyin
[Groups/0/Items/0]
Name=keyboard-us
[Groups/0/Items/1]
Name=pinyin
[GroupOrder]
0=Default
"""


@contextmanager
def new_desktop_with_fcitx(display: str, home: Path) -> Iterator[dict[str, str]]:
    """The environment of a program on that desktop. Ctrl+Space turns pinyin on."""
    (home / ".config" / "fcitx5").mkdir(parents=True)
    (home / ".config" / "fcitx5" / "profile").write_text(_PROFILE)
    environment = {
        "PATH": os.environ["PATH"],
        "HOME": str(home),
        "XDG_RUNTIME_DIR": str(home),
        "DISPLAY": display,
        "LC_ALL": "C.UTF-8",
    }
    with ExitStack() as running:

        def start(*command: str) -> subprocess.Popen[str]:
            process = subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True)
            running.enter_context(process)
            running.callback(process.terminate)
            return process

        bus = start("dbus-daemon", "--session", "--nofork", "--print-address")
        assert bus.stdout
        environment["DBUS_SESSION_BUS_ADDRESS"] = bus.stdout.readline().strip()
        start("fcitx5")
        wait_for("fcitx to start", lambda: any(home.glob(".config/ibus/bus/*")))
        yield environment | {"QT_IM_MODULE": "fcitx", "XMODIFIERS": "@im=fcitx"}
