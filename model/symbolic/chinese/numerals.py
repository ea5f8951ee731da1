"""Finds the numbers in cleaned Chinese text: 12, 两百零五, 3.5万, 四分之三, 八五折, 二成五.

Numeral characters also stand in ordinary words (一共, 三角形, 五千克), so they count only in a number's surroundings.
"""

import re
from collections.abc import Callable, Iterator
from fractions import Fraction

from cn2an import cn2an

from model.symbolic.numerals import Numeral
from model.symbolic.tree import Form

# What a number counts in, where that is no unit of measure.
MEASURE_WORDS = (
    "万元|亿元|万吨|万人|万台|万件|万辆|万个|万册|万千克|万千米|万平方千米|万平方米|万公顷|千瓦时|周岁|"
    "个|只|本|支|枝|张|块|条|根|棵|株|朵|颗|粒|件|辆|台|架|艘|匹|头|名|位|人|"
    "箱|盒|袋|包|瓶|桶|筐|篮|杯|碗|盘|盆|罐|捆|堆|串|束|"
    "套|双|副|对|把|顶|盏|面|幅|枚|片|页|册|份|段|节|层|排|行|列|组|队|班|户|间|座|栋|"
    "次|趟|圈|遍|场|局|下|道|题|首|篇|字|封|"
    "步|级|岁|倍|种|车|笼|卷|筒|扇|门|尾|亩|斤|角|分|度|票|家|所|笔|项|批|轮"
)
_UNIT_STARTS = "千克|千米|千瓦|公|平方|立方|厘米|毫|米|克|吨|升|元|小时|秒|天|周|星期|年(?!级|期)"
AND_A_HALF = "年|圈|米|天|岁|斤|小时|倍|杯|袋|桶|箱|盒|瓶"  # 两年半 is 2.5
_SMALL = "[一二两三四五六七八九]"
_WORDS = (
    r"[一二两三四五六七八九十](?:[零〇一二两三四五六七八九十百万亿]|千(?![克米瓦卡]))*"
    r"(?:点[零一二三四五六七八九]+(?![十刻分]))?"
)
_DIGITS = r"(?:\d{1,3}(?:,\d{3})+(?!\d)|\d{1,3}(?: \d{3})+(?![\d/])|\d+)(?:\.\d+)?"
_ANY = rf"(?:{_DIGITS}|{_WORDS})"
SCALES = {"万": 10**4, "亿": 10**8, "万亿": 10**12, "千万": 10**7, "百万": 10**6}
_COUNTED = re.compile(rf"(?:多|余|大|小|整)?(?:{MEASURE_WORDS}|{_UNIT_STARTS})")
_NOT_A_COUNT = re.compile(r"角形|角板|角尺|角[旗巾形]|分之|面八方|周(?![，。,.?]|[能可共要一])|块钱|十分(?!钟)")
# Numbers that only name something. In doubt a number stays: the model can ignore one, but cannot use a dropped one.
_LABELS = re.compile(
    r"[一二三四五六七八九\d](?:年级)?\( ?[\d一二三四五六七八九十]+ ?\)班?"
    r"|[一二三四五六七八九]年级\d+班|[\d一二三四五六七八九]年级"
    r"|[一二三四五六七八九十]班|第(?![三四五六七八九十][一二三四五六七八九十]*(?:[位名页棵根级]|个(?![月星])))[一二三四五六七八九十]+"
    r"|(?:星期|周|初)[一二三四五六七八九十]+|\d+路(?=公|汽|车|电)|\d+号(?=线)"
    r"|(?<![a-z])[dgktz]\d+次?|\d+[dg](?=打印|电影|网|基站|手机)|三轮车|四周|两[头面边端人]"
)
_CLOCK = re.compile(r"(?<![\d:])(?:[01]?\d|2[0-3]):[0-5]\d(?![\d:])")
_YEAR = re.compile(r"(?:19|20)\d\d年")


def _plain(written: str | None) -> Fraction:
    if not written:
        return Fraction(0)
    if written[0].isdigit():
        return Fraction(re.sub("[, ]", "", written))
    if re.search(f"{_SMALL}{{2}}", written.partition("点")[0]):
        raise ValueError("a guess, such as 三四个, or a name, such as 六一")
    try:
        return Fraction(str(cn2an(written, "normal")))
    except LookupError as error:  # cn2an's way to refuse some that are no number, such as 十五十五
        raise ValueError("not a number") from error


def _tenths(match: re.Match[str]) -> Fraction:
    """八五折 and 二成五, 85折 as shops write it, and 0.8折 as Math23K does."""
    value = _plain(match[1])
    if len(match.groups()) > 1 and match[2]:
        value += Fraction(1, 2) if match[2] == "半" else _plain(match[2]) / 10
    return value / (100 if value > 10 else 10 if value >= 1 else 1)


_Reader = Callable[[re.Match[str]], Fraction]
# The first pattern that matches at a position wins.
_SPELLINGS: list[tuple[str, Form, _Reader]] = [
    (rf"百分之({_ANY}|百)", "percent", lambda m: Fraction(1) if m[1] == "百" else _plain(m[1]) / 100),
    (rf"([千万])分之({_ANY})", "fraction", lambda m: _plain(m[2]) / (1000 if m[1] == "千" else 10**4)),
    (rf"(?:({_ANY})又)?({_ANY})分之({_ANY})", "fraction", lambda m: _plain(m[1]) + _plain(m[3]) / _plain(m[2])),
    (r"(\d+)?\((\d+)/(\d+)\)", "fraction", lambda m: _plain(m[1]) + _plain(m[2]) / _plain(m[3])),
    (r"(?:(\d+)[又 ])?(\d+)/(\d+)(?![\d/]|\.\d)", "fraction", lambda m: _plain(m[1]) + _plain(m[2]) / _plain(m[3])),
    (rf"({_DIGITS})%", "percent", lambda m: _plain(m[1]) / 100),
    (rf"({_DIGITS})‰", "decimal", lambda m: _plain(m[1]) / 1000),
    (rf"({_SMALL})点?({_SMALL})?折(?![叠成扇])", "percent", _tenths),
    (r"(\d\d?(?:\.\d)?)折(?![叠成扇])", "percent", _tenths),
    (rf"({_SMALL}|\d)成(?![人年本员绩])({_SMALL}(?![共起年]|{MEASURE_WORDS})|半)?", "percent", _tenths),
    (r"半价|(?<=打)对折", "percent", lambda _: Fraction(1, 2)),
    (rf"({_ANY})个半(?=小时|月|钟头)", "decimal", lambda m: _plain(m[1]) + Fraction(1, 2)),
    (rf"({_ANY})(?:{AND_A_HALF})半(?!径|价)", "decimal", lambda m: _plain(m[1]) + Fraction(1, 2)),
    (r"一半|(?<![上下前后])半(?=个?小时|个月|年|[杯瓶桶箱袋盒斤])", "fraction", lambda _: Fraction(1, 2)),
]
_COMPILED = [(re.compile(pattern), form, reader) for pattern, form, reader in _SPELLINGS]
_IN_DIGITS = re.compile(rf"({_DIGITS})(万亿|千万|百万|万|亿)?")
_IN_WORDS = re.compile(_WORDS)
_START = re.compile(r"(?<![\d.])(?<![a-wyz])\d|(?<=\D\.)\d|\((?=\d+/)|[一二两三四五六七八九十百千万半对]")


def asked_scale(text: str) -> str | None:
    """The 万 of 多少万元. Textbooks then work in 万 throughout: 3.5万元 is 3.5, as 3.5千克 is."""
    found = re.search(r"(?:多少|几|___|\( ?\))([万亿])|(?:用|以|成)\"?([万亿])\"?[作为]单位", text)
    return found and (found[1] or found[2])


def _whole_at(text: str, start: int, scale: str | None) -> Numeral | None:
    if match := _IN_DIGITS.match(text, start):
        if match[2] in (None, scale):
            return Numeral(start, match.end(1), _plain(match[1]), "decimal")
        return Numeral(start, match.end(), _plain(match[1]) * SCALES[match[2]], "decimal")
    if not (match := _IN_WORDS.match(text, start)) or match[0] == "一":  # 一辆汽车 is "a car"
        return None
    end = match.end()
    is_counted = _COUNTED.match(text, end) and not (_NOT_A_COUNT.match(text, end) or _NOT_A_COUNT.match(text, start))
    if not (is_counted or re.search("..*[十百千万亿点]|十.", match[0])):
        return None
    written = match[0].removesuffix(scale or " ")
    return Numeral(start, start + len(written), _plain(written), "decimal")


def _read_at(text: str, start: int, scale: str | None) -> Numeral | None:
    try:
        for pattern, form, reader in _COMPILED:
            if match := pattern.match(text, start):
                return Numeral(start, match.end(), reader(match), form)
        return _whole_at(text, start, scale)
    except (ValueError, ZeroDivisionError):
        return None


def find_numerals(text: str) -> Iterator[Numeral]:
    labels = list(_LABELS.finditer(text))
    labels += [] if "比" in text or "按" in text else _CLOCK.finditer(text)
    years = list(_YEAR.finditer(text))
    labels += [] if re.search("岁|哪一?年|多少年|几年|周年|利息|到期", text) else years
    scale, position = asked_scale(text), 0
    while found := _START.search(text, position):
        label = next((item for item in labels if item.start() <= found.start() < item.end()), None)
        numeral = None if label else _read_at(text, found.start(), scale)
        word = _IN_WORDS.match(text, found.start())
        position = label.end() if label else numeral.end if numeral else word.end() if word else found.end()
        if numeral:
            yield numeral
