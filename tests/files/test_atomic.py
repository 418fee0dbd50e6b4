import errno
import os
import subprocess
import sys

import pytest

import perceptron_gui
from perceptron_gui.files.atomic import atomic_write, write_bytes

posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals, limits and modes")


@pytest.fixture
def saved(tmp_path):
    path = tmp_path / "work.perceptron"
    perceptron_gui.train("xor", epochs=2).save(path)
    return path


def save_over(path, sabotage):
    code = f"import perceptron_gui as p, os, sys; run = p.train('blobs'); {sabotage}"
    command = [sys.executable, "-B", "-c", f"{code}; run.save(sys.argv[1])", path]
    return subprocess.run(command, capture_output=True, text=True)


@posix
def test_running_out_of_room_leaves_the_old_file_and_no_litter(saved):
    before = saved.read_bytes()
    done = save_over(saved, "import resource as r; r.setrlimit(r.RLIMIT_FSIZE, (3000, 3000))")
    assert f"File too large: '{saved}'" in done.stderr
    assert saved.read_bytes() == before
    assert list(saved.parent.iterdir()) == [saved]


@posix
def test_a_kill_in_mid_write_leaves_the_old_file(saved):
    before = saved.read_bytes()
    kill = "import zipfile; zipfile.ZipFile.close = lambda self: os.kill(os.getpid(), 9)"
    assert save_over(saved, kill).returncode == -9
    assert saved.read_bytes() == before


def test_a_disk_that_reports_full_only_when_flushed(saved, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    before = saved.read_bytes()
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(OSError, match=r"No space.*work.perceptron"):
        write_bytes(saved, b"new")
    assert saved.read_bytes() == before


def test_a_cancel_leaves_nothing(tmp_path):
    with pytest.raises(KeyboardInterrupt), atomic_write(tmp_path / "new.gif") as file:
        file.write(b"half")
        raise KeyboardInterrupt
    assert not list(tmp_path.iterdir())


@posix
def test_links_and_permissions_survive(saved):
    saved.chmod(0o640)
    link = saved.with_name("link")
    link.symlink_to(saved)
    write_bytes(link, b"new")
    assert (link.is_symlink(), saved.read_bytes()) == (True, b"new")
    assert saved.stat().st_mode & 0o777 == 0o640


def test_a_folder_is_not_replaced_and_a_missing_one_is_named(tmp_path):
    with pytest.raises(IsADirectoryError):
        write_bytes(tmp_path, b"")
    with pytest.raises(FileNotFoundError, match=r"a\.csv'"):
        write_bytes(tmp_path / "missing" / "a.csv", b"")
