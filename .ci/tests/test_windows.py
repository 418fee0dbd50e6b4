"""One learner's story under Wine: each test goes on from the one before."""

import re
import shutil
import zipfile

import pytest

import windows
from download import NAME
from notices import NOTICES
from perceptron_gui.files.experiment.archive import load_experiment
from screen import read_text, wait_for
from tools import BUILD, VERSION, files_in
from wine import new_windows

pytestmark = pytest.mark.timeout(600)

CHINESE = {"LC_ALL": "zh_CN.UTF-8"}
UNINSTALLER = "Uninstall Perceptron GUI.exe"
APP_KEY = r"HKCU\Software\Microsoft\Windows\CurrentVersion\Uninstall\PerceptronGUI"
TYPES = (".perceptron", "PerceptronGUI.Experiment")
OWN_FILES = ("我的作业.txt", "runtime/Lib/site-packages/mine.py")
WINDOW = "– Perceptron GUI$"


@pytest.fixture(scope="module")
def wine(screen):
    with new_windows(screen.display) as wine:
        yield wine


@pytest.fixture
def folder(wine):
    return wine.user / "我的 程序" / "Perceptron GUI"


@pytest.fixture
def documents(wine):
    return wine.user / "Documents"


@pytest.fixture
def shortcut(wine):
    return wine.user / "AppData/Roaming/Microsoft/Windows/Start Menu/Programs/Perceptron GUI.lnk"


def install(wine, installer, folder=None):
    """The exit status. NSIS wants /D without quotes, which Wine would put round a space."""
    where = f"/D={wine.path(folder)}".split(" ") if folder else ()
    return wine.quietly("wine", installer, "/S", *where)


def names_in(folder):
    return {str(file) for file in files_in(folder)}


def shipped():
    with zipfile.ZipFile(windows.PORTABLE) as archive:
        return {name.removeprefix(f"{NAME}/") for name in archive.namelist()}


def page(screen, name, words, language):
    """Wait until one of the words can be read, since OCR misses some, and keep the picture."""
    picture = BUILD / "screenshots" / f"{name}.png"
    wait_for(words, lambda: re.search(words, read_text(screen.save(picture), language)))


def processes(wine):
    return wine.run("wmic", "process", "get", "Caption").replace("\0", "")  # it prints UTF-16


def quit_window(wine, screen):
    screen.focus(WINDOW)
    screen.press("ctrl+q")
    wait_for("Python to end", lambda: "pythonw" not in processes(wine))
    assert [log.read_text() for log in wine.user.glob("AppData/**/errors.log")] == [""]


def test_a_folder_with_a_runtime_of_someone_else_is_refused(wine):
    other = wine.user / "other"
    (other / "runtime").mkdir(parents=True)
    (other / "runtime" / "python.exe").write_text("theirs")
    assert install(wine, windows.INSTALLER, other) == 2
    assert names_in(other) == {"runtime/python.exe"}


def test_the_wizard_in_chinese_replaces_an_older_version(wine, screen, folder, tmp_path):
    old = tmp_path / "old"
    (old / "runtime/Lib/site-packages").mkdir(parents=True)
    (old / "runtime/Lib/site-packages/stale.py").touch()
    windows.build_installer(old, tmp_path / "old.exe")
    assert install(wine, tmp_path / "old.exe", folder) == 0
    assert (folder / "runtime/Lib/site-packages/stale.py").exists()
    for name in OWN_FILES:
        (folder / name).write_text("mine")

    wizard = wine.start(windows.INSTALLER, **CHINESE)  # it remembers the folder
    screen.focus("安装")
    page(screen, "welcome", "欢迎|学习|管理员", "chi_sim")
    screen.press("Return")
    page(screen, "folder", "位置|浏览", "chi_sim")
    screen.press("Return")
    page(screen, "finish", "结束|菜单", "chi_sim")
    screen.press("alt+r", "Return")  # without starting the program
    wizard.communicate(timeout=60)
    assert wizard.returncode == 0
    assert names_in(folder) == {*shipped(), UNINSTALLER, *OWN_FILES}
    assert VERSION in wine.run("reg", "query", APP_KEY, "/v", "DisplayVersion")


def test_the_start_menu_opens_a_window_that_trains_saves_and_exports(
    wine, screen, shortcut, documents
):
    # Wine 8 reads a shortcut only in the code page in which it was made.
    wine.quietly("wine", "start", wine.path(shortcut), **CHINESE)
    screen.focus(WINDOW)
    screen.press("space")
    screen.xdotool("sleep", "4")
    screen.press("space")
    for key, title, name in (("ctrl+s", "另存为", "a.perceptron"), ("ctrl+e", "^导出", "a.png")):
        screen.focus(WINDOW)
        screen.press(key)
        screen.focus(title)
        screen.press("Home", "shift+End")
        screen.xdotool("type", "--delay", "100", name)
        screen.press("Return")
        wait_for(name, (documents / name).exists)
        wait_for("the dialogs to close", lambda: screen.windows(".") == screen.windows(WINDOW))
    screen.save(BUILD / "screenshots" / "window-chinese.png")
    quit_window(wine, screen)

    assert load_experiment(documents / "a.perceptron").run.head.step > 0
    assert "参数的梯度" in read_text(documents / "a.png", "chi_sim")


def test_a_double_click_opens_an_experiment_and_it_is_safe_from_the_installer(
    wine, screen, folder, documents
):
    # Windows joins the user's file types to the machine's. Wine 8 reads only the machine's.
    for key in TYPES:
        user, machine = (rf"{root}\Software\Classes\{key}" for root in ("HKCU", "HKLM"))
        wine.run("reg", "copy", user, machine, "/s", "/f")
    file = shutil.copy(documents / "a.perceptron", documents / "第一次 实验.perceptron")
    wine.quietly("wine", "start", wine.path(file))
    screen.focus(f"^第一次 实验.*{WINDOW}")

    before = names_in(folder)
    assert install(wine, windows.INSTALLER) == 2
    assert names_in(folder) == before
    page(screen, "window", "Gradient|Timeline", "eng")
    quit_window(wine, screen)


@pytest.mark.parametrize(
    ("language", "reader", "words"),
    [("en", "eng", "Gradientsize"), ("zh_CN", "chi_sim", "参数的梯度")],
    ids=["English", "Chinese"],
)
def test_the_command_exports_legible_text(wine, folder, documents, language, reader, words):
    picture = documents / f"图 {language}.png"
    files = (wine.path(documents / "a.perceptron"), wine.path(picture))
    wine.run(folder / "perceptron-gui.exe", "export", *files, "--language", language)
    assert words in read_text(picture, reader)


def test_the_process_gives_the_taskbar_the_id_that_the_installer_registered(wine, folder):
    # Wine 8 keeps neither a process's ID nor a shortcut's, but it can log the call.
    registered = wine.run(
        "reg", "query", rf"HKCU\Software\Classes\{TYPES[1]}", "/v", "AppUserModelID"
    )
    assert registered.split()[-1] == "PerceptronGUI.Window"
    program = "from perceptron_gui.gui.process import application; application()"
    log = wine.run(folder / "runtime/python.exe", "-c", program, WINEDEBUG="fixme+all")
    assert 'SetCurrentProcessExplicitAppUserModelID L"PerceptronGUI.Window"' in log


def test_a_child_process_of_the_window_has_the_packages_and_no_console(wine, folder):
    child = "import ctypes, numpy; print('console', ctypes.windll.kernel32.GetConsoleWindow())"
    parent = "import subprocess as s, sys; print(s.check_output([sys.executable, *sys.argv[1:]]))"
    assert "console 0" in wine.run(folder / "runtime/pythonw.exe", "-c", parent, "-c", child)


def test_the_uninstaller_removes_its_own_files_and_no_others(wine, screen, folder, shortcut):
    wine.quietly("wine", folder / UNINSTALLER)  # it goes on in a copy of itself
    screen.focus("Uninstall")
    page(screen, "uninstall", "Uninstall", "eng")
    screen.press("Return")
    page(screen, "uninstalled", "Complete|successfully", "eng")
    screen.press("Return")
    assert names_in(folder) == set(OWN_FILES)
    assert not (folder / "runtime" / "DLLs").exists() and not shortcut.exists()
    for key in (APP_KEY, *(rf"HKCU\Software\Classes\{key}" for key in TYPES)):
        wine.run("reg", "query", key, status=1)


def test_the_portable_zip_runs_beside_another_python(wine, screen, documents):
    with zipfile.ZipFile(windows.PORTABLE) as archive:
        archive.extractall(wine.drive / "U 盘")
    folder, other = wine.drive / "U 盘" / NAME, wine.drive / "other"
    other.mkdir()
    (other / "numpy.py").write_text("raise ImportError")
    variables = {"PYTHONPATH": wine.path(other), "PYTHONHOME": wine.path(other)}
    assert "not-separable" in wine.run(folder / "perceptron-gui.exe", "train", "xor", **variables)
    wine.run(folder / "perceptron-gui.exe", "train", "no-such-data", status=2)

    launcher = folder / "Perceptron GUI.exe"
    wine.quietly("wine", "start", "/unix", launcher, "--lesson", "7", **variables)
    screen.focus(WINDOW)
    quit_window(wine, screen)
    assert names_in(folder) == shipped()
    notices = (folder / NOTICES).read_text("utf-8")
    assert "GNU LESSER GENERAL PUBLIC LICENSE" in notices and "TERMS AND CONDITIONS" in notices


def test_the_launcher_alone_says_to_extract_the_zip(wine, screen):
    with zipfile.ZipFile(windows.PORTABLE) as archive:
        launcher = archive.extract(f"{NAME}/Perceptron GUI.exe", wine.drive / "alone")
    process = wine.start(launcher)
    screen.focus("Perceptron GUI")
    page(screen, "not-extracted", "Extract", "eng")
    screen.press("Return")
    process.communicate(timeout=60)
