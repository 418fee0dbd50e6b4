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
    "category, group, type, kind, result, output, out, quality, admit, admitted, purchased, "
    "pass, passed, status, churn, exited, default, response, decision, spam, chd, play, "
    "结果, 类型, 输出, 目标"
)
# What courses predict by regression. One such word in a name is enough.
_TARGET_WORDS = _set(
    "output, response, price, prices, profit, sales, revenue, salary, wage, charges, cost, "
    "value, medv, mpg, tip, yield, strength, rings, cnt, lpsa, emissions"
)
_CHINESE_TARGET = re.compile(r"价|利润|销量|销售额|工资|薪|产量")
# Columns with few values that describe a point more often than they are its label.
TRAIT_NAMES = _set(
    "sex, gender, region, origin, country, state, city, size, rank, embarked, race, season, "
    "性别, 地区, 城市"
)
TOTAL_NAMES = _set(
    "total, totals, grand total, sum, mean, average, 合计, 总计, 总和, 平均, 平均值, 均值"
)
SPLIT_NAMES = _set(
    "training, train, validation, valid, val, test, 训练, 验证, 训练集, 验证集, 测试集"
)
REMARK_NAMES = _set("remark, remarks, note, notes, comment, comments, description, 备注, 说明")
DATE_PARTS = _set("year, month, day, 年, 年份")  # inputs, but never the label

_DATE_NAME = re.compile(r"(.* )?(date|datetime|timestamp)|date of .*|.*日期")
_ID_NAME = re.compile(
    r"(.* )?(id|uid|uuid)|id .*|#|no|nr|idx|obs|index|row|row ?names?|unnamed 0|"
    r"(user|customer|patient|student|passenger|row)id|sno|实例|样本|"
    r"(row|serial|sample|case|record|student|roll|phone|sl|sr|s) (code )?(no|nr|num|number|index)|"
    r".*(编号|序号|学号|行号|工号|编码)|.*[^\x00-\x7f]id"
)


def words_of(name: str) -> str:
    """In lower case with single spaces: "PassengerId" and "passenger_id" give the same."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)
    return " ".join(re.findall(r"[^\W_]+|#", folded(spaced)))


def is_target_name(name: str) -> bool:
    """Such as "SalePrice", "house price (USD)" or "price per m²"."""
    words = words_of(re.split(r"[(\[（]| of | in | per ", name.replace("_", " "))[0]).split()
    return bool(words and words[-1] in _TARGET_WORDS) or bool(_CHINESE_TARGET.search(name))


def is_aside_name(name: str) -> bool:
    """Whether such a column may follow the label, as IDs, dates and remarks do."""
    return is_id_name(name) or is_date_name(name) or words_of(name) in DATE_PARTS | REMARK_NAMES


def is_date_name(name: str) -> bool:
    return bool(_DATE_NAME.fullmatch(words_of(name)))


def is_id_name(name: str) -> bool:
    return bool(_ID_NAME.fullmatch(words_of(name)))
