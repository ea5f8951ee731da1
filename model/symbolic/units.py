"""Units of measure: the table in `assets/units.toml`, reading them in text, and their products."""

from __future__ import annotations

import re
import tomllib
from collections import Counter
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, cached_property

from model.paths import ASSETS

_TABLE = tomllib.loads((ASSETS / "units.toml").read_text("utf-8"))
_SYMBOLS = {word.lower(): symbol for symbol, unit in _TABLE.items() for word in (*unit["shown"], *unit["also"])}
_POWERS_OF_LENGTH = {"area": 2, "volume": 3}
CURRENCY_SIGNS = "$£€₹¥"


@cache
def _size_of(symbol: str) -> Fraction:
    return Fraction(_TABLE[symbol]["size"])


@dataclass(frozen=True)
class Unit:
    """A product of powers of the table's units: km/h is (("km", 1), ("h", -1))."""

    powers: tuple[tuple[str, int], ...]

    @staticmethod
    def of(symbol: str, power: int = 1) -> Unit:
        return Unit(((symbol, power),))

    def __mul__(self, other: Unit) -> Unit:
        powers = Counter(dict(self.powers))
        powers.update(dict(other.powers))
        return Unit(tuple(sorted((item for item in powers.items() if item[1]), key=lambda item: (-item[1], item[0]))))

    def __pow__(self, exponent: int) -> Unit:
        return Unit(()) * Unit(tuple((symbol, power * exponent) for symbol, power in self.powers))

    def __truediv__(self, other: Unit) -> Unit:
        return self * other**-1

    @cached_property
    def top(self) -> Unit:
        """The unit without its "per": km for km/h."""
        return Unit(tuple(item for item in self.powers if item[1] > 0))

    @cached_property
    def bottom(self) -> Unit:
        return (self**-1).top

    @property
    def size(self) -> Fraction:
        size = Fraction(1)
        for symbol, power in self.powers:
            size *= _size_of(symbol) ** power
        return size

    @cached_property
    def dimension(self) -> str:
        """What it measures: "length", "area", "money"… A product with no name of its own is "other"."""
        powers: Counter[str] = Counter()
        for symbol, power in self.powers:
            name = _TABLE[symbol]["dimension"]
            powers["length" if name in _POWERS_OF_LENGTH else name] += power * _POWERS_OF_LENGTH.get(name, 1)
        match sorted(item for item in powers.items() if item[1]):
            case [(name, 1)]:
                return str(name)
            case [("length", 2)]:
                return "area"
            case [("length", 3)]:
                return "volume"
            case [("length", 1), ("time", -1)]:
                return "speed"
        return "other"

    def scaled(self, factor: float) -> Unit | None:
        """The unit that is `factor` times this one, if the table has just one: 1/100 of m is cm."""
        if len(self.powers) != 1:
            return None
        if self.dimension == "money":
            coins = {("$", 0.01): "¢", ("€", 0.01): "¢", ("£", 0.01): "p", ("¢", 100): "$", ("p", 100): "£"}
            return Unit.of(symbol) if (symbol := coins.get((self.powers[0][0], factor))) else None
        others = (Unit.of(symbol, power) for power in dict.fromkeys((1, self.powers[0][1])) for symbol in _TABLE)
        tolerance = 0.09 if self.dimension == "time" else 0.005  # a month is called 4 weeks, or 30 days
        dimension = self.dimension
        alike = (other for other in others if other.dimension == dimension and other.is_everyday)
        return next((other for other in alike if abs(other.size / self.size / factor - 1) < tolerance), None)

    def text(self, plural: bool = True) -> str:
        """`cm²`, `square feet`, `km/h`, `miles per hour`"""
        if self.bottom.powers:
            top = self.top.text(plural)
            if all(_TABLE[symbol]["shown"][0] == symbol for symbol, _ in self.top.powers) and top not in CURRENCY_SIGNS:
                return f"{top}/{''.join(symbol + ' ²³'[power - 1].strip() for symbol, power in self.bottom.powers)}"
            return f"{top} per {self.bottom.text(plural=False)}"
        return " ".join(_power_text(symbol, power, plural) for symbol, power in self.powers)

    def in_chinese(self) -> str:
        """`平方米`, `千米/小时`"""
        if self.bottom.powers:
            return f"{self.top.in_chinese()}/{self.bottom.in_chinese()}"
        named = ((_TABLE[symbol].get("zh", [symbol])[0], power) for symbol, power in self.powers)
        return "".join({2: "平方", 3: "立方"}.get(power, "") + name for name, power in named)

    @property
    def is_everyday(self) -> bool:
        """Whether a child would meet it: one unit, a square or cubic length, or one of these per another."""
        sides = [side for side in (self.top, self.bottom) if side.powers]
        return bool(self.top.powers) and all(len(side.powers) == 1 and side.dimension != "other" for side in sides)


def chinese_words() -> dict[str, str]:
    """Each Chinese name of a unit, and its symbol."""
    return {word: symbol for symbol, unit in _TABLE.items() for word in unit.get("zh", ())}


def _power_text(symbol: str, power: int, plural: bool) -> str:
    word: str = _TABLE[symbol]["shown"][plural]
    if power == 1:
        return word
    return word + "²³"[power - 2] if word == symbol else f"{('square', 'cubic')[power - 2]} {word}"


_WORD = "|".join(map(re.escape, sorted(_SYMBOLS, key=len, reverse=True)))
_SIMPLE = re.compile(
    rf"(?:(?P<square>square|sq\.?)[ -]|(?P<cubic>cubic|cu\.?)[ -])?(?P<word>{_WORD})"
    r"(?:(?P<two>[²2]| squared)|(?P<three>[³3]| cubed))?(?![a-z\d'])"
)
_SPEEDS = {"mph": ("mi", "h"), "kph": ("km", "h"), "kmph": ("km", "h"), "mpg": ("mi", "gal")}
_PER = re.compile(r" ?/ ?| (?:per|an?|each|every) ")


def _read_simple(text: str, start: int) -> tuple[Unit, int] | None:
    match = _SIMPLE.match(text, start)
    if not match:
        return None
    power = 2 if match["square"] or match["two"] else 3 if match["cubic"] or match["three"] else 1
    is_preposition = not re.match(r"[.,?;]|$| (?:by|x|×|long|wide|tall|high|deep|and)\b", text[match.end() :])
    if match["word"] == "in" and power == 1 and is_preposition:
        return None
    unit = Unit.of(_SYMBOLS[match["word"]], power)
    return (unit, match.end()) if unit.is_everyday else None


def read_per(text: str, start: int) -> tuple[Unit, int] | None:
    """The unit after a "per", "a" or "/" that stands at `start`, and where it ends."""
    per = _PER.match(text, start)
    return _read_simple(text, per.end()) if per else None


def read_unit(text: str, start: int) -> tuple[Unit, int] | None:
    """The unit that stands at `start` in cleaned text, and where it ends."""
    if match := re.compile(rf"({'|'.join(_SPEEDS)})\b").match(text, start):
        top, bottom = _SPEEDS[match[1]]
        return Unit.of(top) / Unit.of(bottom), match.end()
    simple = _read_simple(text, start)
    if simple and (per := read_per(text, simple[1])) and per[0] != simple[0]:
        return simple[0] / per[0], per[1]
    return simple
