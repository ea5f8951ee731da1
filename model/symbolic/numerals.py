"""Finds the numbers in cleaned English text, in digits or in words."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fractions import Fraction

from text_to_num import text2num

from model.symbolic.tree import Form

_ONES = "one|two|three|four|five|six|seven|eight|nine"
_TEENS = "ten|eleven|twelve|thirteen|fourteen|fifteen|sixteen|seventeen|eighteen|nineteen"
_TENS = "twenty|thirty|forty|fifty|sixty|seventy|eighty|ninety"
_PARTS = (
    {"half": 2, "halve": 2, "third": 3, "quarter": 4, "fourth": 4, "fifth": 5, "sixth": 6, "seventh": 7, "eighth": 8}
    | {"ninth": 9, "tenth": 10, "eleventh": 11, "twelfth": 12, "thirteenth": 13, "fourteenth": 14, "fifteenth": 15}
    | {"sixteenth": 16, "twentieth": 20, "thirtieth": 30, "fiftieth": 50, "hundredth": 100, "thousandth": 1000}
)
_SCALES = {"dozen": 12, "hundred": 100, "thousand": 10**3, "lakh": 10**5, "million": 10**6, "billion": 10**9}
_MULTIPLES = {"twice": 2, "doubl": 2, "thrice": 3, "tripl": 3, "trebl": 3, "quadrupl": 4}

_PART = "|".join(_PARTS)
_BELOW_100 = rf"(?:(?:{_TENS})(?:[ -](?:{_ONES})\b(?![ -](?:{_PART})s?\b of))?|{_TEENS}|{_ONES})\b"
_NO_MORE = r"(?![ -]hundred)"  # "nine hundred and three hundred" is two numbers
_BELOW_1000 = rf"(?:(?:{_BELOW_100}|an?)[ -]hundred\b(?:(?: and)?[ -]{_BELOW_100}{_NO_MORE})?|{_BELOW_100})"
_GROUP = rf"(?:{_BELOW_1000}|a)[ -](?:thousand|million|billion)\b"
_WORDS = rf"(?:{_GROUP}(?:,? {_GROUP})*(?:,?(?: and)? {_BELOW_1000})?|{_BELOW_1000}|zero\b)"
_DIGITS = (
    r"(?:\d{1,3}(?:,\d{3})+(?!\d|,\d{1,2}\b)(?:\.\d+)?|\d{1,2}(?:,\d\d)+,\d{3}(?!\d)"  # 10,000 and 1,20,000
    # 12 500, but not "120 135 150" or "3 250 ml cartons"
    r"|(?<!\d )(?:[1-9]\d?|[1-9]\d\d(?= 000))(?: \d{3})+(?![\d/-]|,\d| ?(?:ml|g|gram|cm) [a-z]{2,}s\b)(?:\.\d+)?"
    r"|(?<!\d,)\d+,\d\d?(?!\d|,\d|,? (?:and|or) \d)"  # 2,5 but not the list 7,8,9
    r"|\d+(?:\.\d+)?|(?<![a-z.\d])\.\d+)"
)
_WHOLE = rf"(?:{_WORDS}|{_DIGITS})"
_SCALE = "|".join(_SCALES)
_BELOW = r"0*[1-9]\d*"


@dataclass(frozen=True)
class Numeral:
    start: int
    end: int
    value: Fraction
    form: Form
    ordinal: bool = False
    mended: bool = False  # a teacher gave its value, sign and all


def _whole(text: str | None) -> Fraction:
    if not text:
        return Fraction(0)
    if text in ("a", "an"):
        return Fraction(1)
    if text[0].isalpha():
        return Fraction(text2num(re.sub(r"^an?\b", "one", re.sub("[-,]", " ", text)), "en"))
    return Fraction(re.sub(r"[, ]", "", re.sub(r",(?=\d\d?$)", ".", text)))


def _mixed(match: re.Match[str]) -> Fraction:
    return _whole(match["whole"]) + _whole(match["top"]) / (_PARTS.get(match["bottom"]) or int(match["bottom"]))


def _spoken_decimal(match: re.Match[str]) -> Fraction:
    return _whole(match[1]) + Fraction("0." + "".join(str(_whole(word)) for word in match[2].split()))


_Reader = Callable[[re.Match[str]], Fraction]
_ORDINAL_NOUN = r"(?:grade|graders?|number|side|angle|term|day|time|place|one|person|friend|test|game|row)\b"
# The first pattern that matches at a position wins.
_SPELLINGS: list[tuple[str, Form, _Reader]] = [
    (
        rf"(?:(?P<whole>\d+)(?: and (?!\d+/\d+ of \$?\d)|[ -]))?"  # but not "2/3 of 36 and 3/4 of 28"
        rf"(?P<top>\d+)/(?P<bottom>{_BELOW})(?:th|rd)?s?(?![\d/]|\.\d)",
        "fraction",
        _mixed,
    ),
    (rf"half[ -](?:an? )?({_SCALE})\b", "decimal", lambda match: Fraction(_SCALES[match[1]], 2)),
    (
        rf"(?:(?P<whole>{_WHOLE})[ -]and[ -])?(?P<top>{_WORDS}|an?)[ -](?P<bottom>{_PART})s?\b(?![ -]{_ORDINAL_NOUN})",
        "fraction",
        _mixed,
    ),
    (rf"({_WORDS}) point((?: (?:{_ONES}|zero)\b)+)", "decimal", _spoken_decimal),
    (rf"({_DIGITS}) ?({_SCALE})\b(?<!dozen)", "decimal", lambda match: _whole(match[1]) * _SCALES[match[2]]),
    (_WHOLE, "decimal", lambda match: _whole(match[0])),
    (rf"(?:(?<=in )|(?<=many ))({_ONES}|{_TEENS})e?s\b", "decimal", lambda match: _whole(match[1])),
    (rf"(?<=in )({_TENS.replace('ty', 't')})ies\b", "decimal", lambda match: _whole(match[1] + "y")),
    (r"(?:a )?dozens?\b", "decimal", lambda _: Fraction(12)),
    (
        r"hal(?:f|ve[ds]?|fway)\b(?![ -]?(?:time|past|term))|quarter(?= of\b)",
        "fraction",
        lambda match: Fraction(1, 2 if match[0][0] == "h" else 4),
    ),
    (rf"({'|'.join(_MULTIPLES)})(?:e[ds]?|ing)?\b", "decimal", lambda match: Fraction(_MULTIPLES[match[1]])),
]
_COMPILED = [(re.compile(pattern), form, reader) for pattern, form, reader in _SPELLINGS]
_ORDINAL_WORD = re.compile(rf"(?<=the )({'|'.join(part for part, size in _PARTS.items() if size > 4)})\b")
# A number starts a word, or follows the x of 4x6 or a currency's letters. So B12 and cm2 hold none.
_START = re.compile(
    r"(?<![a-z\d])[a-z\d]|(?<![a-z\d.])\.(?=\d)|(?:(?<=\dx)|(?<=\bx)|(?<=\br[sm])|(?<=\br)|(?<=[a-z]x(?<=\d..x)))\d"
)
_COINS = re.compile(r"\b(?:dimes?|nickels?|penn(?:y|ies)|coins?|cents?)\b")


def _means_coins(text: str, quarters: re.Match[str]) -> bool:
    is_fraction_like = re.search(r"\b(?:an?|one|three)[ -]quarters?$", quarters[0])
    return bool(_COINS.search(text) or not is_fraction_like) and not text.startswith(" of", quarters.end())


def _read_at(text: str, start: int) -> Numeral | None:
    for pattern, form, reader in _COMPILED:
        if not (match := pattern.match(text, start)):
            continue
        if re.search(r"quarters?$", match[0]) and _means_coins(text, match):
            continue
        try:
            value, end = reader(match), match.end()
        except ValueError:  # number words in an order that makes no number
            continue
        if suffix := re.match(r"%| ?per ?cent\b", text[end:]):
            return Numeral(start, end + suffix.end(), value / 100, "percent")
        if suffix := re.match(r"(?<![a-z])(?:st|nd|rd|th)\b", text[end:]):
            return Numeral(start, end + suffix.end(), value, form, ordinal=True)
        return Numeral(start, end, value, "decimal" if re.search("(?:hundred|thousand)ths?$", match[0]) else form)
    if match := _ORDINAL_WORD.match(text, start):
        return Numeral(start, match.end(), Fraction(_PARTS[match[1]]), "decimal", ordinal=True)
    return None


def find_numerals(text: str) -> Iterator[Numeral]:
    position = 0
    while found := _START.search(text, position):
        numeral = _read_at(text, found.start())
        position = numeral.end if numeral else found.end()
        if numeral:
            yield numeral
