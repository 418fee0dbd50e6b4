"""The words that tell what a column or a row is for, in English and Chinese."""

import re

from perceptron_gui.files.tables.values import folded


def _set(words: str) -> frozenset[str]:
    return frozenset(word.strip() for word in words.split(","))


LABEL_NAMES = _set(
    "label, labels, class, classes, class label, class name, class id, label id, target, outcome, "
    "species, variety, diagnosis, survived, 标签, 标记, 类别, 类, 分类, 类标, 种类, 品种, 好瓜"
)
# These name the label only where no stronger name is present, and only above a few classes.
LIKELY_LABEL_NAMES = _set(
    "y, category, group, type, kind, result, output, out, quality, admitted, purchased, passed, "
    "结果, 类型, 输出, 目标"
)
TOTAL_NAMES = _set(
    "total, totals, grand total, sum, mean, average, 合计, 总计, 总和, 平均, 平均值, 均值"
)
SPLIT_NAMES = _set(
    "training, train, validation, valid, val, test, 训练, 验证, 训练集, 验证集, 测试集"
)
DATE_NAMES = _set("year, date, month, day, timestamp, 年, 年份, 日期")

_ID_NAME = re.compile(
    r"(.* )?(id|uid|uuid)|id .*|#|no|nr|idx|obs|index|row|rownames|unnamed 0|"
    r"(row|serial|sample|case|record|student|sl|sr|s) (code )?(no|nr|num|number|index)|"
    r".*(编号|序号|学号|行号|工号|编码)|.*[^\x00-\x7f]id"
)


def words_of(name: str) -> str:
    """In lower case with single spaces: "PassengerId" and "passenger_id" give the same."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)
    return " ".join(re.findall(r"[^\W_]+|#", folded(spaced)))


def is_id_name(name: str) -> bool:
    return bool(_ID_NAME.fullmatch(words_of(name)))
