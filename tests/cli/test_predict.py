"""Predicting tables. The oracle is the Python interface, on rows that are encoded by hand."""

import csv
import json

import numpy as np
import openpyxl
import pytest
from click.testing import CliRunner

import perceptron_gui
from perceptron_gui.cli.main import main
from perceptron_gui.files.experiment.archive import Experiment, load_experiment, save_experiment

RANDOM = np.random.default_rng(0)
HOURS, SLEEP = RANDOM.uniform(0, 10, 40).round(1), RANDOM.uniform(4, 9, 40).round(1)
STUDY = [f"{h},{s},{'yes' if h + s > 11 else 'no'}" for h, s in zip(HOURS, SLEEP, strict=True)]
SHIP = ["PassengerId,Survived,Name,Sex,Age,Port"] + [
    f'{k + 1},{int(k % 3 == 0 or k % 7 == 0)},"Doe, No. {k}",{"male" if k % 3 else "female"},'
    f"{'' if k % 5 == 0 else 20 + k * 7 % 31},{'SSCQ'[k % 4]}"
    for k in range(60)
]


def command(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)))


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def train(tmp_path):
    def train(lines, *options):
        (tmp_path / "train.csv").write_text("\n".join(lines), "utf-8")
        done = command("train", "train.csv", "--save", "m.perceptron", *options)
        assert done.exit_code == 0, done.output
        return perceptron_gui.load("m.perceptron")

    return train


@pytest.fixture
def predict(tmp_path):
    def predict(text, *options, encoding="utf-8"):
        (tmp_path / "new.csv").write_text(text, encoding)
        return command("predict", "m.perceptron", "new.csv", *options)

    return predict


@pytest.fixture
def report(predict):
    def report(text, *options, **details):
        done = predict(text, "--json", *options, **details)
        assert done.exit_code == 0, done.output
        return json.loads(done.stdout)

    return report


@pytest.fixture
def study(train):
    return train(["hours,sleep,passed", *STUDY])


def saved_rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


@pytest.mark.parametrize(
    "text",
    [
        "hours,sleep\n1.5,5\n9,8\n",
        "Sleep,extra,HOURS\n5,a,1.5\n8,b,9\n",
        "hours,sleep,passed\n1.5,5,?\n9,8,\n",
        "New students\n\nhours;sleep\n1,5;5\n9;8\n;\n",
        "1.5,5\n9,8\n",
        "id,hours,sleep\n#1001,1.5,5\nA2,9,8\n",
        "# hours sleep\n1.5 5\n9 8\n",
        ",hours,sleep\n0,1.5,5\n1,9,8\n",
        '"hours","sleep"\n"a",1.5,5\n"b",9,8\n',
        "@relation r\n@attribute sleep real\n@attribute hours real\n@data\n5,1.5\n8,9\n",
    ],
)
def test_every_layout_gives_the_same_probabilities(study, report, text):
    found = report(text)
    assert found["predictions"] == ["no", "yes"]
    assert found["classes"] == ["no", "yes"]
    np.testing.assert_allclose(found["probabilities"], study.predict_proba([[1.5, 5], [9, 8]]))


def test_every_row_gets_a_line_with_a_prediction_or_a_reason(study, report, predict):
    text = "id,hours,sleep\n007,9,8\nb,,5\nc,many,5\nd,1,2,3\n,,\nf,1e99,5\ng,9\nTotal,1,5\n"
    found = report(text)
    assert found["ids"] == ["007", "b", "c", "d", "", "f", "g", "Total"]
    assert found["predictions"] == ["yes", *[None] * 6, "no"]
    causes = ["“hours” has no", "“many”", "Line 5", "“sleep” has no", "“1e99”", "“sleep” has no"]
    for cause, reason in zip(causes, found["reasons"][1:7], strict=True):
        assert cause in reason
    assert found["probabilities"][1] is None
    lines = predict(text).stdout.splitlines()
    assert lines[0].split() == ["id", "prediction", "P(no)", "P(yes)"]
    assert lines[2].split(maxsplit=1) == ["b", "“hours” has no value."]
    assert len(lines) == 9


def test_words_are_encoded_as_in_training_even_in_a_single_row(train, report):
    model = train(SHIP)
    assert model.inputs == ["Sex=female", "Sex=male", "Age", "Port=C", "Port=Q", "Port=S"]
    found = report('Name,Port,Age,Sex,PassengerId\n"Roe, J.",q,30,Male,892\n')
    assert found["ids"] == ["892"]
    np.testing.assert_allclose(found["probabilities"], model.predict_proba([[0, 1, 30, 0, 1, 0]]))
    found = report("Sex,Age,Port\nfemale,30,X\n")
    np.testing.assert_allclose(found["probabilities"], model.predict_proba([[1, 0, 30, 0, 0, 0]]))
    assert "“X”" in found["remarks"][0]


def test_gaps_get_the_values_that_they_got_in_training(train, report, predict, tmp_path):
    model = train(SHIP, "--fill-gaps")
    filled_age = load_experiment(tmp_path / "m.perceptron").run.dataset.points[0, 2]
    text = "Sex,Age,Port\nmale,,\n"
    found = report(text)
    expected = model.predict_proba([[0, 1, filled_age, 0, 0, 1]])
    np.testing.assert_allclose(found["probabilities"], expected)
    assert f"{filled_age:g}" in found["remarks"][0]
    train(SHIP)
    assert report(text)["predictions"] == [None]
    assert "--fill-gaps" in predict(text).stderr
    assert "“S”" in report(text, "--fill-gaps")["remarks"][0]


def test_a_column_that_is_switched_off_is_not_needed(train, report):
    model = train(SHIP, "--columns-off", "Age,Port")
    expected = model.predict_proba([[0, 1, 0, 0, 0, 0], [1, 0, 0, 0, 0, 0]])
    np.testing.assert_allclose(report("Sex\nmale\nfemale\n")["probabilities"], expected)


def test_a_table_of_words_needs_neither_a_header_nor_many_rows(train, report):
    rows = [
        f"{a},{b},{'是' if a == '青绿' else '否'}"
        for a in ("青绿", "乌黑")
        for b in ("清晰", "模糊")
    ]
    train(["色泽,纹理,好瓜", *rows * 4])
    assert report("青绿,模糊\n乌黑,清晰\n")["predictions"] == ["是", "否"]
    assert report("纹理,色泽\n模糊,乌黑\n", encoding="gbk")["predictions"] == ["否"]


@pytest.mark.parametrize("text", ["yes,101,9,8\nno,102,1,5", "101,9,8\n102,1,5", "9,8\n1,5"])
def test_without_any_header_the_columns_keep_their_places(train, report, text):
    rows = [row.split(",") for row in STUDY]
    lines = [f"{label},{k},{h},{s}" for k, (h, s, label) in enumerate(rows)]
    model = train(lines, "--label", 1, "--columns", "4,3")
    np.testing.assert_allclose(report(text)["probabilities"], model.predict_proba([[8, 9], [5, 1]]))


def test_built_in_data_takes_any_two_names(report):
    model = perceptron_gui.train("moons", features=("x1", "x2", "x1*x2"), epochs=5)
    model.save("m.perceptron")
    for text in ("x,y,label\n1,2,0\n", "x2,x1\n2,1\n"):
        np.testing.assert_allclose(report(text)["probabilities"], model.predict_proba([[1, 2]]))


@pytest.mark.parametrize(
    "text", ["size\n1.5\n\n4\n7\n", '1.5\n""\n4\n7', "size\n1,5\nNA\n4\n7\n\n"]
)
def test_regression_on_one_column(train, report, text):
    model = train(["size,price", *(f"{k},{100 + 2.5 * k}" for k in range(15))])
    found = report(text)
    first, gap, *rest = found["predictions"]
    assert gap is None
    assert [first, *rest] == pytest.approx(model.predict([[1.5], [4], [7]]))
    assert "probabilities" not in found


def test_several_targets_have_a_column_each(train, report, tmp_path):
    model = train(["x,y1,y2", *(f"{k},{2.5 * k},{k * k / 7}" for k in range(15))])
    found = report("x\n3\n?\n", "--csv", "out.csv")
    assert found["predictions"] == [pytest.approx(model.predict([[3]])[0]), None]
    header, first, second = saved_rows(tmp_path / "out.csv")
    assert header == ["row", "prediction(y1)", "prediction(y2)", "note"]
    assert list(map(float, first[1:3])) == found["predictions"][0]
    assert second == ["2", "", "", "“x” has no value."]


def test_text_stays_text_in_the_csv(train, predict, tmp_path):
    train(["hours,sleep,passed", *(row.replace("yes", "=1+1") for row in STUDY)])
    done = predict("学号,hours,sleep\n@SUM(A1),9,8\n007,1,4\n", "--csv", "out.csv")
    assert "2 of 2" in done.stdout
    header, *rows = saved_rows(tmp_path / "out.csv")
    assert header == ["学号", "prediction", "P(=1+1)", "P(no)", "note"]
    assert [row[:2] for row in rows] == [["'@SUM(A1)", "'=1+1"], ["007", "no"]]


@pytest.mark.parametrize("name", ["new.csv", "./new.csv", "m.perceptron"])
def test_no_output_replaces_an_input(study, predict, tmp_path, name):
    before = (tmp_path / "m.perceptron").read_bytes()
    assert predict("hours,sleep\n1,2\n", "--csv", name).exit_code == 2
    assert (tmp_path / "new.csv").read_text() == "hours,sleep\n1,2\n"
    assert (tmp_path / "m.perceptron").read_bytes() == before


def test_several_files_keep_their_order_and_a_workbook_gives_its_unlabelled_sheet(study, tmp_path):
    book = openpyxl.Workbook()
    for row in (["hours", "sleep", "passed"], [1, 4, "no"], [2, 4, "no"]):
        book.active.append(row)
    sheet = book.create_sheet("new")
    for row in (["hours", "sleep"], [9, 8]):
        sheet.append(row)
    book.save("b.xlsx")
    (tmp_path / "a1.csv").write_text("hours,sleep\n1,4\n")
    found = json.loads(command("predict", "m.perceptron", "b.xlsx", "a*.csv", "--json").stdout)
    assert (found["predictions"], found["files"]) == (["yes", "no"], ["b.xlsx", "a1.csv"])


def test_the_last_step_is_used_unless_another_is_asked_for(study, report, predict, tmp_path):
    path = tmp_path / "m.perceptron"
    save_experiment(path, Experiment(load_experiment(path).run.seek(1)))
    assert "--step 1" in predict("9,8").stderr
    np.testing.assert_allclose(report("9,8")["probabilities"], study.predict_proba([[9, 8]]))
    early = perceptron_gui.train(np.c_[HOURS, SLEEP], [r.split(",")[2] for r in STUDY], epochs=1)
    expected = early.predict_proba([[9, 8]])
    np.testing.assert_allclose(report("9,8", "--step", 1)["probabilities"], expected)


def test_an_overflow_is_no_prediction(report):
    weights = [[[1e30]]] * 7
    details = {"hidden": (1,) * 6, "activation": "identity", "weights": weights, "epochs": 0}
    x = [[0.0], [1e-200], [2e-200]]
    perceptron_gui.train(x, [0, 1.5, 3.5], task="regression", **details).save("m.perceptron")
    found = report("x1\n1e30\n")
    assert found["predictions"] == [None]
    assert "finite" in found["reasons"][0]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("hours,naps\n1,2\n", "lacks “sleep”"),
        ("a,b\n1,2\n", "lacks “hours”, “sleep”"),
        ("1,2,3\n4,5,6\n", "Give it a header"),
        ("hours,sleep\n", "no rows"),
        ("", "no rows"),
    ],
)
def test_a_table_that_does_not_fit_is_refused(study, predict, text, words):
    done = predict(text)
    assert done.exit_code == 2
    assert words in done.stderr


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["train.csv", "train.csv"], "not an experiment"),
        (["m.perceptron", "m.perceptron"], "is an experiment"),
        (["m.perceptron", "."], "not trained on pictures"),
        (["m.perceptron", "absent.csv"], "no file"),
        (["m.perceptron", "absent***.csv"], "no file"),
        (["m.perceptron", "train.csv", "--step", 10**6], "at most"),
    ],
)
def test_wrong_arguments_are_refused(study, arguments, words):
    done = command("predict", *arguments)
    assert done.exit_code == 2
    assert words in done.stderr


def test_damaged_tables_are_predicted_or_refused(train, predict):
    train(SHIP)
    random = np.random.default_rng(1)
    for _trial in range(150):
        text = list("\n".join(SHIP[random.integers(2) : random.integers(2, 6)]))
        for _edit in range(random.integers(6)):
            text[random.integers(len(text))] = random.choice([*',;\t\n"# 9', "", ",,,"])
        done = predict("".join(text), "--fill-gaps")
        assert done.exit_code in (0, 2), ("".join(text), done.exception)
