"""Tells numbers that only name something (a room, a year, a time of day) from amounts.

In doubt a number stays an amount: the model can ignore one, but cannot use one that was dropped.
"""

import re

from model.symbolic.numerals import Numeral
from model.symbolic.tree import Span
from model.symbolic.units import read_unit

_MONTH = "january|february|march|april|june|july|august|september|october|november|december"
_DETERMINERS = "a|an|the|each|every|one|per|this|that|last|next|his|her|our|their|my|first|second|same"
_NOT_AFTER_DETERMINER = "".join(rf"(?<!\b{word} )" for word in _DETERMINERS.split("|")) + "(?<!'s )"
_ENDS = r"(?![\w%/]|[.,]\d)"
_ORDINAL = r"(?:\d+(?:st|nd|rd|th)|[a-z]+th)"
_AM_PM = r" ?(?:[ap]\.m\b|[ap]m\b|o'clock)"

_ALWAYS = re.compile(
    "|".join(
        (
            rf"{_NOT_AFTER_DETERMINER}\b(?:grade|year|class|primary) (?:1[0-3]|\d)(?:[a-z]\b|{_ENDS})",
            rf"\b{_ORDINAL}[ -](?:grade|grader|street|avenue|century|annual|period)s?\b",
            rf"\b(?:bus|train|room|house|locker|jersey) (?:number |no\. ?|#)\d+{_ENDS}",
            rf"\b\d\d?[:.]\d\d{_AM_PM}",
            r"\b\d\d?/\d\d?/\d{2,4}\b|\b[23]-?d\b",
            r"\b(?:no|each|every|the|which|that|this|any|another|other|last|first) one\b"
            r"(?![ -](?:hundred|thousand|half|third|quarter|\w+th))",
            r"\bone (?:another|of them is)\b|\b(?:first|second|other) half\b",
            r"\bnearest (?:\d[\d,.]*|[a-z]+(?:[ -]thousand)?)",
            r"\b\w+ (?:decimal places?|d\.?p\b|significant (?:figure|digit)s?)",
        )
    )
)
_PLACE = re.compile(
    rf"{_NOT_AFTER_DETERMINER}\b(?:room|route|highway|apartment|platform|gate|flight|channel) \d+{_ENDS}"
)
_CLOCK = re.compile(r"\b(?:[01]?\d|2[0-3]):[0-5]\d\b(?![:,]\d)")
_HOUR = re.compile(rf"\b(?:\d\d?|[a-z]+(?= o'clock)){_AM_PM}")
_YEAR = re.compile(
    rf"\b(?:in|since|during|year|until|class of|{_MONTH}),? (?:1[5-9]|20)\d\d{_ENDS}"
    r"(?! (?!was|has|is|its?\b|his|as)[a-z]+s\b)"
)
_DATE = re.compile(
    rf"\bon (?:(?:{_MONTH}|may) \d\d?(?:st|nd|rd|th)?\b|(?:the )?\d\d?(?:st|nd|rd|th)? (?:of )?(?:{_MONTH}|may)\b)"
)
_ABOUT_YEARS = re.compile(
    r"\b(?:how old|age[ds]?|years|(?:what|which|per|each|every|a|(?<!in )the) year|how long|born)\b"
)


def _is_measure(text: str, end: int) -> bool:
    return bool(read_unit(text, end + 1) or re.match(r" (?:by|x|×) \d| times\b", text[end:]))


def _label_spans(text: str) -> list[Span]:
    matches = list(_ALWAYS.finditer(text))
    # "Room 12 is empty", but "a laundry room 11 feet by 8".
    matches += (match for match in _PLACE.finditer(text) if not _is_measure(text, match.end()))
    if not re.search(r"\b(?:ratios?|scale|map|odds)\b", text):
        matches += _CLOCK.finditer(text)
    for pattern in (_HOUR, _DATE):  # two of them may be the ends of a stretch of time
        found = list(pattern.finditer(text))
        matches += found if len(found) == 1 else []
    years = list(_YEAR.finditer(text))
    may_be_used = len(re.findall(r"\b(?:1[5-9]|20)\d\d\b", text)) > 1 or re.search(
        r"\b(?:what|which|(?<!in )the) year\b|___", text
    )
    if not (may_be_used and _ABOUT_YEARS.search(text)):
        matches += years
    return [match.span() for match in matches]


def without_labels(text: str, numerals: list[Numeral]) -> list[Numeral]:
    spans = _label_spans(text)
    return [numeral for numeral in numerals if not any(start <= numeral.start < end for start, end in spans)]
