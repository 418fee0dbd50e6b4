import os
import re
import shutil
import subprocess

import pytest

import linux
from download import NAME
from fcitx import new_desktop_with_fcitx
from notices import NOTICES
from screen import read_text, wait_for
from tools import ROOT

# Debian 12's GNOME, KDE, Xfce, MATE, Cinnamon and LXDE all come with these.
ON_EVERY_DESKTOP = re.compile(
    r"""ld-linux-x86-64 | lib(c|m|dl|rt|util|pthread|stdc\+\+|gcc_s|z|zstd|GL|EGL|X11|X11-xcb
    |fontconfig|freetype|dbus-1|glib-2\.0|gthread-2\.0|wayland-(client|cursor)|Xau|Xdmcp
    |xcb|xcb-(randr|render|shm|sync|xfixes))""",
    re.VERBOSE,
)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    place = tmp_path_factory.mktemp("我的 程序")
    subprocess.run(["tar", "-xf", linux.ARCHIVE, "-C", place], check=True)
    return place / NAME


def printed(*command):
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def test_it_takes_from_the_system_only_what_every_desktop_has(folder):
    # Where there is no GTK, Qt does without this theme.
    binaries = [path for path in folder.rglob("*.so*") if path.name != "libqgtk3.so"]
    binaries.append(folder / "runtime/bin/python")
    needed = set(re.findall(r"NEEDED +(\S+)", printed("objdump", "-p", *binaries)))
    lacking = {name.partition(".so")[0] for name in needed - {path.name for path in binaries}}
    assert "libc" in lacking
    assert [name for name in lacking if not ON_EVERY_DESKTOP.fullmatch(name)] == []


def test_qt_finds_the_libraries_that_desktops_lack_in_the_archive(folder):
    found = dict(re.findall(r"(\S+) => (.*)", printed("ldd", next(folder.rglob("libqxcb.so")))))
    for name in ("libxcb-cursor.so.0", "libxcb-icccm.so.4", "libxkbcommon-x11.so.0"):
        assert found[name].startswith(str(folder))
    assert "not found" not in found.values()


def test_the_window_opens_through_a_link(folder, screen, tmp_path):
    (tmp_path / "link").symlink_to(folder / "perceptron-gui")
    command = ["bash", ROOT / ".ci" / "open-window", tmp_path / "link"]
    subprocess.run(command, env=os.environ | {"DISPLAY": screen.display}, check=True)


@pytest.mark.skipif(not shutil.which("fcitx5"), reason="needs fcitx5, with pinyin")
def test_chinese_can_be_typed_with_fcitx(folder, screen, tmp_path):
    with new_desktop_with_fcitx(screen.display, tmp_path) as environment:
        app = subprocess.Popen([folder / "perceptron-gui"], env=environment, cwd=tmp_path)
        try:
            screen.focus("– Perceptron GUI$")
            screen.press("ctrl+s")
            screen.focus("^Save")
            screen.press("ctrl+a", "BackSpace", "ctrl+space", *"ganzhiqi", "space", "Return")
            saved = wait_for("a saved file", lambda: list(tmp_path.glob("*.perceptron")), 60)
        finally:
            app.kill()
            app.wait()
    assert [path.stem for path in saved] == ["感知器"]


def test_it_exports_legible_text_beside_another_python(folder, tmp_path, monkeypatch):
    (tmp_path / "numpy.py").write_text("raise ImportError")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    monkeypatch.setenv("PYTHONHOME", str(tmp_path))
    printed(folder / "perceptron-gui", "export", "xor", tmp_path / "xor.png")
    assert "Sizeofeachparameter" in read_text(tmp_path / "xor.png")


def test_the_about_box_finds_the_notices(folder):
    program = "from perceptron_gui.gui.about import _notices; print(_notices().resolve())"
    assert printed(folder / "runtime/bin/python", "-c", program).strip() == str(folder / NOTICES)
