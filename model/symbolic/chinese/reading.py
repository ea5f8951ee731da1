"""What differs in reading a Chinese problem: its layout, its units, and the text that the encoder sees."""

import re
from dataclasses import replace

from model.symbolic.chinese.numerals import AND_A_HALF
from model.symbolic.language import HAN
from model.symbolic.numerals import Numeral
from model.symbolic.units import CURRENCY_SIGNS, Unit, chinese_words, read_unit

ASKS_PERCENT = (
    r"百分之(?:几|多少|___)|(?:多少|几|___)%|百分[数比]"
    r"|(?:(?<![效速概频功斜周分])率|浓度)[^，。,.?几多_]{0,5}(?:多少|___|[。.?]?$)"
    rf"(?![{HAN}](?<!呢))"  # 按95%的成活率要栽多少棵 asks for trees
)

_SYMBOLS = chinese_words()
_UNIT = re.compile(rf"(平方|立方)?({'|'.join(sorted(_SYMBOLS, key=len, reverse=True))})(?![级期])")
_PER = re.compile(r"/|每(?=小?时|分|秒)")


def _simple_unit(text: str, start: int) -> tuple[Unit, int] | None:
    if not (match := _UNIT.match(text, start)):
        return read_unit(text, start)
    # 分 is also a score and a coin, 时 is also "when", and 周 is also a lap.
    doubtful = {"分": "小时|秒|每分|/分|分钟", "时": "每时|/时|小时|时速", "周": "天|每周", "度": "角"}
    if match[2] in doubtful and not re.search(doubtful[match[2]], text):
        return None
    unit = Unit.of(_SYMBOLS[match[2]], {"平方": 2, "立方": 3}.get(match[1], 1))
    return (unit, match.end()) if unit.is_everyday else None


def unit_at(text: str, start: int) -> Unit | None:
    """The unit that stands at `start`, such as 平方米, 千米/时 or cm."""
    if not (top := _simple_unit(text, start + text.startswith(" ", start))):
        return None
    per = _PER.match(text, top[1])
    bottom = _simple_unit(text, per.end()) if per else None
    return top[0] / bottom[0] if bottom and bottom[0] != top[0] else top[0]


def per_before(text: str, start: int) -> Unit | None:
    """The hour of 每小时行60千米, for the number at `start`."""
    clause = re.search(r"每(?:\D[^\d，。,;?每]{0,12})$", text[:start])
    found = _simple_unit(text, clause.start() + 1) if clause else None
    return found[0] if found else None


def with_rate(text: str, start: int, unit: Unit | None) -> Unit | None:
    per = per_before(text, start)
    return unit / per if unit and per and per.dimension != unit.dimension and not unit.bottom.powers else unit


def with_signs(text: str, numeral: Numeral) -> tuple[Numeral, Unit | None]:
    """Widen a numeral over a currency sign and a minus sign before it, and find its unit."""
    before = re.search(rf"(?:(零下|负|(?<![\w%)°])-|(?<=[{HAN}])-)|([{CURRENCY_SIGNS}]))$", text[: numeral.start])
    if before:
        is_negative = before[1] and not numeral.mended
        numeral = replace(numeral, start=before.start(), value=-numeral.value if is_negative else numeral.value)
    if numeral.form == "percent":
        return numeral, None
    inside = re.search(f"(?:{AND_A_HALF})半$", text[: numeral.end])
    unit = Unit.of(before[2]) if before and before[2] else unit_at(text, inside.start() if inside else numeral.end)
    return numeral, with_rate(text, numeral.start, unit)


def for_the_encoder(prose: str) -> str:
    """One spelling of each mark, and 多少 for a blank, as in the public data."""
    prose = re.sub(rf"(?<=[{HAN}])=", "是", prose)
    return prose.replace("___", "多少").translate(str.maketrans(",.?;!", "，。？；！"))
