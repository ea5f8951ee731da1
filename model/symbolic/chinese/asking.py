"""What a Chinese question says about its answer."""

import re
from fractions import Fraction

from model.symbolic.chinese.numerals import MEASURE_WORDS
from model.symbolic.chinese.reading import ASKS_PERCENT, unit_at
from model.symbolic.forms import AskedForm
from model.symbolic.units import Unit

ASKS = r"\?|___|多少|几(?!何)|(?:^|[，,])[求问]"
FORMS: dict[AskedForm, str] = {
    "percent": ASKS_PERCENT,
    "discount": r"(?:几|多少|___)折",
    "tenths": r"(?:几|___)成",
    "ratio": r"(?:比|比例尺)(?:是|为)(?:多少|几比几|___)(?!:|[\u3400-\u9fff])|最简(?:单的)?(?:整数)?比",
    "remainder": r"商(?:是)?(?:几|多少|___).?余|(?:几|___)余(?:几|___)",
    "mixed number": "带分数",
    "improper fraction": "假分数",
    "fraction": r"几分之几|(?:用|成)(?:最简)?分数",
    "decimal": r"(?:用|成)小数",
}
_DIGITS = "一二三四"
_PLACES = {"千分位": -3, "百分位": -2, "十分位": -1, "个位": 0, "整数": 0, "十位": 1, "整十": 1, "百位": 2, "整百": 2}
_MEASURE_WORD = re.compile(rf"多?({MEASURE_WORDS}|万|亿)(?!粉|积|金|民币|包(?<=面包))")


def measure_word_at(text: str, start: int) -> str | None:
    """The 棵 of 45棵. 倍 counts nothing."""
    found = _MEASURE_WORD.match(text, start)
    return found[1] if found and found[1] != "倍" and not text.startswith("分之", found.start(1)) else None


def asked_measure(question: str) -> tuple[Unit | None, str | None]:
    """The unit, or else the measure word, after the last 多少."""
    if not (ends := [found.end() for found in re.finditer("多少|几|___", question)]):
        return None, None
    unit = unit_at(question, ends[-1])
    return unit, None if unit else measure_word_at(question, ends[-1])


def rounding_in(text: str) -> tuple[str, Fraction, int] | None:
    """Its wording, the size of its step, and its direction. What is needed "at least" is rounded up."""
    if found := re.search(r"(?:保留|精确到)([一二两三四1-4])位小数", text):
        places = int(found[1]) if found[1].isdigit() else _DIGITS.index(found[1].replace("两", "二")) + 1
        step = Fraction(1, 10**places)
    elif found := re.search(r"精确到(0\.0{0,5}1)(?!\d)", text):
        step = Fraction(found[1])
    elif found := re.search(rf"(?:保留|精确)到?({'|'.join(_PLACES)})数?", text):
        step = Fraction(10) ** _PLACES[found[1]]
    else:
        return None
    for method, cue, direction in (("进一法", "至少", 1), ("去尾法", "最多", -1)):
        if method in text or (cue in text and step >= 1 and "四舍五入" not in text):
            return f"用{method}{found[0]}", step, direction
    return found[0], step, 0


def in_tenths(rate: Fraction, word: str) -> str | None:
    """0.85 as 八五折, or 0.25 as 二成五."""
    if not 0.1 <= rate < 1 or (rate * 100).denominator != 1:
        return None
    tens, ones = (" 一二三四五六七八九"[digit].strip() for digit in divmod(int(rate * 100), 10))
    return tens + ones + word if word == "折" else tens + word + ones
