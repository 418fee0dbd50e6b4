import json
import zipfile
from dataclasses import replace
from pathlib import Path

import pytest
from PIL import Image

from perceptron_gui.errors import UserError
from perceptron_gui.files import lecture
from perceptron_gui.files.experiment.archive import load_experiment, save_experiment
from perceptron_gui.files.lecture import (
    MAX_TITLE,
    add_scene,
    is_lecture,
    put_in_order,
    read_lecture,
    scene_files,
)
from tests.files.archives import FIXTURES, members

PLAIN = FIXTURES / "version-1.perceptron"
TITLES = [
    *("<b>Bold</b> &amp; more", "Q&A", "Why XOR?", "Part 2: depth", "../../up", "a\\b|c*"),
    *("一个神经元：能做什么？", "字" * MAX_TITLE, "😀" * MAX_TITLE, "x" * MAX_TITLE),
    *("2024", "3 classes", "1.5", "007 - 8", "...", "?", "-", ".hidden", "end.", "a.perceptron"),
    *("CON", "nul", "COM1.txt"),
]


@pytest.fixture(scope="module")
def experiment():
    return load_experiment(PLAIN)


def titles(folder):
    return [scene.title for scene in read_lecture(folder)]


def names(folder):
    return sorted(path.name for path in folder.iterdir())


def copy_to(folder, *stems):
    for stem in stems:
        (folder / f"{stem}.perceptron").write_bytes(PLAIN.read_bytes())


def test_any_title_comes_back_and_gives_a_name_that_windows_allows(tmp_path, experiment):
    for title in TITLES:
        add_scene(tmp_path, title, experiment)
    assert titles(tmp_path) == TITLES
    put_in_order(scene_files(tmp_path)[::-1])
    assert titles(tmp_path) == TITLES[::-1]
    for number, name in enumerate(names(tmp_path), 1):
        assert name.startswith(f"{number:02} ")  # so it is never CON or NUL
        assert not set(name) & set('\\/:*?"<>|')


@pytest.mark.parametrize(
    ("typed", "title"),
    [(" a \n\tb ", "a b"), ("half \ud83d", "half"), ("x" * 500, "x" * MAX_TITLE)],
    ids=["spaces", "half an emoji", "long"],
)
def test_a_title_is_tidied(tmp_path, experiment, typed, title):
    add_scene(tmp_path, typed, experiment)
    assert titles(tmp_path) == [title]


def test_a_scene_needs_a_title(tmp_path, experiment):
    with pytest.raises(UserError, match="Type a title"):
        add_scene(tmp_path, " \t", experiment)
    assert not names(tmp_path)


def test_scenes_with_one_title_never_replace_each_other(tmp_path, experiment):
    def shifts():
        return [scene.experiment.view["shift"] for scene in read_lecture(tmp_path)]

    for shift, place in enumerate([None, 0, 1, 99]):
        add_scene(tmp_path, "Same", replace(experiment, view={"shift": shift}), place)
    assert shifts() == [1, 2, 0, 3]
    scene_files(tmp_path)[0].unlink()  # so the next number is taken
    add_scene(tmp_path, "Same", replace(experiment, view={"shift": 4}))
    assert shifts() == [2, 0, 3, 4]
    assert titles(tmp_path) == ["Same"] * 4


def test_names_that_were_given_by_hand_decide_the_order_and_the_titles(tmp_path, experiment):
    moved, renamed = (add_scene(tmp_path, title, experiment) for title in ("Why?", "Old?"))
    moved.rename(tmp_path / "30 Why.perceptron")
    renamed.rename(tmp_path / "2_New.PERCEPTRON")
    copy_to(tmp_path, "10. Ten", "summary", "Appendix", "._2_New")
    (tmp_path / "notes.txt").write_text("no scene")
    (tmp_path / "5 folder.perceptron").mkdir()
    assert titles(tmp_path) == ["New", "Ten", "Why?", "Appendix", "summary"]
    add_scene(tmp_path, "Last", experiment)
    assert titles(tmp_path) == ["New", "Ten", "Why?", "Appendix", "summary", "Last"]


@pytest.mark.parametrize("refused", range(6))
def test_a_file_that_cannot_be_renamed_leaves_the_order_as_it_was(tmp_path, monkeypatch, refused):
    copy_to(tmp_path, "1 a", "2 b", "3 c")
    before, rename, calls = names(tmp_path), Path.rename, iter(range(99))

    def unless_refused(path, target):
        if next(calls) == refused:
            raise PermissionError(13, "Permission denied")
        return rename(path, target)

    monkeypatch.setattr(Path, "rename", unless_refused)
    with pytest.raises(PermissionError):
        put_in_order(scene_files(tmp_path)[::-1])
    assert names(tmp_path) == before


def test_a_damaged_scene_and_an_empty_folder_are_named(tmp_path):
    with pytest.raises(UserError, match=f"{tmp_path.name} has no scenes"):
        read_lecture(tmp_path)
    copy_to(tmp_path, "1 good")
    (tmp_path / "2 bad.perceptron").write_bytes(PLAIN.read_bytes()[:300])
    with pytest.raises(UserError, match=r"2 bad\.perceptron is damaged"):
        read_lecture(tmp_path)


def test_the_number_of_scenes_is_limited(tmp_path, experiment, monkeypatch):
    monkeypatch.setattr(lecture, "MAX_SCENES", 2)
    copy_to(tmp_path, "1", "2")
    with pytest.raises(UserError, match="at most 2 scenes"):
        add_scene(tmp_path, "Third", experiment)
    assert titles(tmp_path) == ["1", "2"]


def test_a_scene_is_never_an_exercise(tmp_path):
    hand_in = FIXTURES / "version-2-hand-in.perceptron"
    assert load_experiment(add_scene(tmp_path, "Added", load_experiment(hand_in))).exercise is None
    (tmp_path / hand_in.name).write_bytes(hand_in.read_bytes())
    assert [scene.experiment.exercise for scene in read_lecture(tmp_path)] == [None, None]


def test_a_lecture_may_have_subfolders_but_a_folder_of_pictures_is_none(tmp_path):
    assert not any(map(is_lecture, (tmp_path, tmp_path / "missing", PLAIN)))
    copy_to(tmp_path, "saved")
    for name in ("cats", "dogs"):
        (tmp_path / name).mkdir()
        assert is_lecture(tmp_path)
        Image.new("L", (4, 4)).save(tmp_path / name / "a.png")
    assert not is_lecture(tmp_path)


@pytest.mark.parametrize("file", sorted(FIXTURES.glob("*.perceptron")), ids=lambda file: file.stem)
def test_a_view_and_a_title_change_nothing_that_a_released_program_reads(tmp_path, file):
    released, path = load_experiment(file), tmp_path / "a.perceptron"
    assert (released.view, released.title) == (None, "")
    save_experiment(path, replace(released, view={"view": "hidden"}, title="A scene"))
    assert members(path) == members(file)


@pytest.mark.parametrize(
    "odd",
    [3, [], float("nan"), "x" * 999, "\ud83d", {"k" * 999: 1}, {"\ud83d": float("inf")}],
    ids=range(7),
)
def test_no_view_and_no_title_stops_a_file_from_opening(tmp_path, odd):
    copy_to(tmp_path, "a")
    with zipfile.ZipFile(tmp_path / "a.perceptron", "a") as archive:
        content = {"view": odd, "title": odd, "automatic_rate": True}
        archive.writestr("window.json", json.dumps(content))
    (scene,) = read_lecture(tmp_path)
    assert (scene.title, scene.experiment.automatic_rate) == ("a", True)
