"""The catalogues against the source. `python -m tests.catalogue` adds and drops entries."""

import ast
import errno
import re
from string import Formatter

import pytest

from perceptron_gui.files.atomic import write_bytes
from perceptron_gui.files.system_errors import reason
from perceptron_gui.i18n import LANGUAGES, NC_, _, set_language
from tests.catalogue import CATALOGUES, MARKERS, ROOT, marked_strings, translations

TEXTBOOK_TERMS = {
    "perceptron rule": "感知器",
    "step function": "阶跃函数",
    "gradient descent": "梯度下降",
    "learning rate": "学习率",
    "cross-entropy": "交叉熵",
    "decision boundary": "决策边界",
    "activation": "激活函数",
    "are dead": "神经元死亡",
    "neuron": "神经元",
    "initialisation": "初始化",
    "derivative": "导数",
    "loss surface": "损失曲面",
    "gradient check": "梯度校验",
    "regularisation": "正则化",
    "target loss": "目标损失",
    "for comparison": "保留作对比",
}


@pytest.fixture(scope="module")
def marked():
    return marked_strings()


@pytest.fixture(params=CATALOGUES, ids=lambda path: path.stem)
def catalogue(request):
    return translations(request.param)


@pytest.fixture
def chinese():
    set_language("zh_CN")
    yield
    set_language("en")


def placeholders(text):
    return sorted(field[1:] for field in Formatter().parse(text) if field[1] is not None)


def prose(text):
    return re.sub(r"\{.*?\}", "", text.lower())


def test_every_language_but_english_has_a_catalogue():
    assert {path.stem for path in CATALOGUES} == set(LANGUAGES) - {"en"}


def test_every_string_is_translated(marked, catalogue):
    assert [key for key in marked if not catalogue.get(key, "").strip()] == []


def test_no_translation_is_stale(marked, catalogue):
    assert [key for key in catalogue if key not in marked] == []


def test_placeholders_and_their_formats_match(catalogue):
    pairs = [(text, words) for (_context, text), words in catalogue.items() if words]
    assert [pair for pair in pairs if placeholders(pair[0]) != placeholders(pair[1])] == []


def test_menus_keep_their_access_keys(catalogue):
    keyed = {text: words for (_context, text), words in catalogue.items() if text.startswith("&")}
    assert keyed
    assert all(text[:2] in words for text, words in keyed.items())


def test_no_text_is_put_together_before_it_is_translated():
    """It would match no entry, and stay in English."""
    found = [
        f"{path.name}:{node.lineno}"
        for path in (ROOT / "perceptron_gui").rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        if isinstance(node, ast.Call)
        and getattr(node.func, "id", "") in MARKERS
        and re.match(r"""f['"]|['"].*['"](\.format\(| [+%] )""", ast.unparse(node.args[-1]))
        and not isinstance(node.args[-1], ast.Constant)
    ]
    assert found == []


@pytest.mark.parametrize(("english", "term"), TEXTBOOK_TERMS.items())
def test_chinese_uses_the_textbook_term(english, term):
    entries = translations(ROOT / "resources" / "locale" / "zh_CN.po")
    uses = [words for (_context, text), words in entries.items() if english in prose(text)]
    assert uses
    assert [words for words in uses if words and term not in words] == []


def test_english_uses_the_textbook_term(marked):
    avoided = r"(hidden|single|one) units?\b|(?<!learning )\brates?\b|\bslope|\bpin(s|ned)\b"
    texts = [prose(text) for _context, text in marked]
    assert [text for text in texts if re.search(avoided, text)] == []


def test_a_context_gives_a_word_a_second_translation(chinese):
    assert (_("Point"), _(NC_("tool", "Point"))) == ("点", "画点")
    set_language("en")
    assert _(NC_("tool", "Point")) == "Point"


def test_the_systems_refusals_are_translated(chinese, tmp_path):
    with pytest.raises(FileNotFoundError, match="文件或文件夹不存在"):
        write_bytes(tmp_path / "missing" / "file", b"")
    assert reason(OSError(errno.EMLINK, "Too many links")) == "Too many links"
