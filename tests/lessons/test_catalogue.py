import re
from typing import get_args

import pytest
from click.testing import CliRunner

from perceptron_gui.analysis.gradcheck.bugs import BUGS
from perceptron_gui.cli.main import main
from perceptron_gui.core.declared import choices
from perceptron_gui.i18n import _, set_language
from perceptron_gui.lessons.catalogue import built_in, find_lesson, load_lesson
from perceptron_gui.lessons.figures import OF_A_POINT, OF_A_RUN, OF_THE_WINDOW, LessonState
from perceptron_gui.lessons.judging import judge
from perceptron_gui.lessons.schema import Activity, StageTable
from perceptron_gui.lessons.text import placeholders
from tests.catalogue import marked_strings

CHINESE = re.compile("[一-鿿]")


@pytest.mark.parametrize("name", built_in())
def test_both_languages_have_the_same_stages_choices_and_placeholders(name):
    english, chinese = (built_in()[name].texts[code] for code in ("en", "zh_CN"))
    assert CHINESE.search(chinese.title) and CHINESE.search(chinese.introduction)
    for one, other in zip(english.stages, chinese.stages, strict=True):
        assert (len(one.choices), one.answer) == (len(other.choices), other.answer)
        assert sorted(placeholders(one.explanation)) == sorted(placeholders(other.explanation))
        assert (placeholders(one.miss), not one.miss) == (placeholders(other.miss), not other.miss)
        assert all(CHINESE.search(text) for text in (other.question, other.do, other.explanation))
        typed = [re.findall(r"\*\*(−?[\d.]+)\*\*", words.do) for words in (one, other)]
        assert typed[0] == typed[1]


def test_the_chinese_names_each_control_as_the_chinese_window_does():
    set_language("zh_CN")
    checked = 0
    marked = {text for _context, text in marked_strings()}
    for lesson in built_in().values():
        english, chinese = (lesson.texts[code].stages for code in ("en", "zh_CN"))
        for one, other in zip(english, chinese, strict=True):
            for name in filter(re.compile("([1-4] )?[A-Z]").match, one.do.split("**")[1::2]):
                title = _(name)
                assert name in marked or name == "Class 0"
                checked += title != name
                assert f"**{title}**" in other.do or name == "Class 0"
    assert checked > 50


def test_a_lesson_is_found_by_name_number_or_folder(folder):
    assert find_lesson("10") is find_lesson("XOR") is built_in()["xor"]
    assert find_lesson("03") is built_in()["perceptron-rule"]
    assert find_lesson(str(folder)).text.title == "Adam"
    assert find_lesson(str(folder / "lesson.toml")).folder == folder


@pytest.mark.parametrize("name", ["nonsense", "99", "0", ""])
def test_an_unknown_lesson_is_a_plain_error_that_lists_the_names(name):
    result = CliRunner().invoke(main, ["--lesson", name])
    assert result.exit_code == 2
    assert all(each in result.stderr for each in built_in())


def test_a_lesson_in_one_language_is_shown_in_it(folder):
    set_language("zh_CN")
    assert load_lesson(folder).text.title == "Adam"
    assert built_in()["bias"].text.title == "偏置"


def test_the_manuals_example_works(folder):
    stage = load_lesson(folder).stages[0]
    run, _before, pin, *_rest = stage.opening(lambda share: None)
    wanted = run.settings.changed(optimizer="adam")
    hint = judge(stage, [wanted], LessonState(run, run, pin)).hint
    assert hint == "“Method” is not yet set to “Adam”."
    trained = run.edited(wanted, run.dataset).complete()
    assert judge(stage, [wanted], LessonState(trained, run, pin)).state == "done"


def test_the_manual_names_every_lesson_key_and_figure(manual):
    keys = [*StageTable.model_fields, *Activity.model_fields, *choices(Activity, "check")]
    names = [*built_in(), *keys, *OF_A_RUN, *OF_A_POINT, *OF_THE_WINDOW]
    assert [name for name in names if f"`{name}`" not in manual] == []
    assert set(get_args(get_args(Activity.model_fields["check"].annotation)[0])) == {"none", *BUGS}


def test_files_saved_by_notepad_are_read(folder):
    for path in folder.iterdir():
        path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
    assert load_lesson(folder).text.stages[0].choices == ("Lower.", "Higher.")


@pytest.mark.parametrize(
    ("name", "old", "new", "message"),
    [
        ("lesson.toml", '"moons"', "moons", "line 2"),
        ("lesson.toml", '"moons"', '"mons"', "[preset]: Data (name) cannot be mons"),
        ("lesson.toml", "epochs", "epoks", "no setting called epoks"),
        ("lesson.toml", "epochs = 100", "speed = 5", "one of 1, 3, 10"),
        pytest.param("lesson.toml", "100", "9" * 5000, "digits", id="digits"),
        pytest.param("lesson.toml", "100", "[" * 5000, "recursion", id="brackets"),
        ("lesson.toml", "epochs = 100", "points = 9999", "at most 2000 points"),
        ("lesson.toml", "epochs = 100", 'epochs = "none"', "how many epochs"),
        ("lesson.toml", "epochs = 100", "rows = [[1, 2]]", "rows"),
        ("lesson.toml", "epochs = 100", "weights = [[[1]]]", "must have the shapes"),
        ("lesson.toml", "epochs = 100", 'output = "softmax"', "three or more classes"),
        ("lesson.toml", "[preset]", "[[preset]]", "one or more [[stage]]"),
        ("lesson.toml", "[preset]", "", "one [preset]"),
        ("lesson.toml", "claims", "claim", "Stage 1: There is no key called “claim”"),
        ("lesson.toml", "press", "push", "There is no key called “push”"),
        ("lesson.toml", '"adam"', '"adem"', "Stage 1: Method (optimizer) cannot be adem"),
        ("lesson.toml", 'optimizer = "adam"', 'output = "softmax"', "three or more classes"),
        ("lesson.toml", 'until = ["stopped == 1"]', "", "at least one condition"),
        ("lesson.toml", '["stopped == 1"]', '"stopped == 1"', "until"),
        ("lesson.toml", "stopped == 1", "stopped = 1", "not a condition"),
        ("lesson.toml", "stopped == 1", "print(1) == 1", "not a condition"),
        ("lesson.toml", "stopped == 1", "stoped == 1", "no figure called “stoped”"),
        ("lesson.toml", "pin = {}", "", "needs “pin”"),
        ("lesson.toml", 'press = ["play"]', "weights = [1]", "all 33 weights"),
        ("lesson.toml", 'press = ["play"]', "select = 201", "does not have"),
        ("lesson.toml", 'press = ["play"]', 'check = "none"', "needs tab"),
        ("lesson.toml", 'press = ["play"]', "shift = 3", 'need data = "digits"'),
        ("lesson.toml", 'press = ["play"]', "open = 9", "first layer does not have"),
        ("lesson.toml", 'press = ["play"]', "strokes = [[[0.5, 2]]]", "strokes"),
        ("lesson.toml", "pin = {}", "runs = [{}, {}]", "two or more runs that differ"),
        ("lesson.toml", "pin = {}", "runs = [{}, {noise = 1}]", "no setting called noise"),
        ("lesson.toml", "pin = {}", "pin = {}\nruns = [{}, {lr = 1}]", "cannot have “pin”"),
        ("lesson.toml", "pin = {}", 'runs = [{}, {optimizer = "adam"}]', "“task.set.optimizer”"),
        ("lesson.toml", "pin = {}", "runs = [{}]\ntraining_points = [20]", "but not both"),
        ("lesson.toml", "pin = {}", "training_points = [20, 9999]", "at most 2000 points"),
        ("lesson.toml", "pin = {}", 'page = "3d"', "needs tab = “landscape”"),
        ("lesson.toml", "pin_loss", "run2_loss", "a run that its stage does not have"),
        ("en.md", "# Adam\n", "", "one title"),
        ("en.md", "### Do", "### Activity", "Stage 1: It needs “### Predict”"),
        ("en.md", "[x]", "[ ]", "the right one"),
        ("en.md", "{loss}", "{los}", "no figure called “los”"),
        ("en.md", "{loss}", "{loss.__class__}", "no figure called"),
        ("en.md", "{loss}", "{loss:>9999}", "no figure called"),
        ("en.md", "Lower.", "{loss}", "only under"),
        ("en.md", "Lower.", "![a](a.png)", "Line 8 has a link or a picture"),
        ("en.md", "Lower.", "[a](b.html)", "link or a picture"),
        ("en.md", "{pin_loss}.", "{check_error}", "needs “task.check”"),
    ],
)
def test_a_teachers_mistake_is_named_with_its_file(folder, name, old, new, message):
    path = folder / name
    text = path.read_text(encoding="utf-8")
    assert old in text
    path.write_text(text.replace(old, new, 1), encoding="utf-8")
    with pytest.raises(ValueError, match=re.escape(message)) as error:
        load_lesson(folder)
    assert str(error.value).startswith(str(path))


def test_missing_and_unreadable_files_are_named(folder):
    text = (folder / "en.md").read_text()
    (folder / "en.md").write_text(text + text[text.index("## Your") :])
    with pytest.raises(ValueError, match="has 3 “## ” headings"):
        load_lesson(folder)
    (folder / "en.md").write_bytes("# 偏置".encode("gbk") + b"\xff")
    with pytest.raises(ValueError, match="UTF-8"):
        load_lesson(folder)
    (folder / "en.md").unlink()
    with pytest.raises(ValueError, match="has no text"):
        load_lesson(folder)
    (folder / "lesson.toml").unlink()
    with pytest.raises(ValueError, match="no such file"):
        load_lesson(folder)
