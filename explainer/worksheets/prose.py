"""What a line of a worksheet looks like: a question, an instruction, a heading, or the furniture of a page."""

import re

from model.symbolic.language import HAN

_SEARCHED = 100_000  # characters, far more than any problem has
_SENTENCE_START = r"(?:^|[.!?:;,)] )"
_ORDERS = "find|calculate|work out|compute|determine|estimate|evaluate|convert|express|simplify|state|figure out|tell"
_ASKS = re.compile(
    rf"[?？]|___|[(（][ \u3000]*[)）]|{_SENTENCE_START}(?:{_ORDERS}|how|what|which|who|write)\b|\bhow (?:many|much)\b"
    r"|多少|百分之几|几分之几|(?:^|[，。,])[求问]",
    re.IGNORECASE,
)
_NUMBER = re.compile(
    r"\d|[½⅓¼¾⅔]|\b(?:one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|\w+teen|\w{3,5}ty|hundred|thousand"
    r"|half|twice|dozen)\b|[二两三四五六七八九十百半]",
    re.IGNORECASE,
)
_ENDINGS = tuple(".?!:。？！：_)）]")
_TITLE_OF_A_PERSON = re.compile(r"\b(?:Mrs?|Ms|Dr)\.$")
_INSTRUCTION = re.compile(
    r"(?:(?:directions|instructions?|note|tip|reminder)\b ?[:.-]|good luck"
    r"|(?:remember|don't forget) to (?:hand|show|check|write|label|bring|include)"
    r"|well done|great job|end of\b|turn over|hand (?:it |this )?in\b|I can (?:solve|add|subtract|multiply|divide)\b"
    r"|(?:please )?(?:solve|answer|read|complete|do|try|show|attempt|write|work out|check|circle|find|use)\b[^?]{0,40}"
    r"\b(?:problems?|questions?|following|below|these|each one|your (?:work(?:ing)?s?|answers))\b"
    r"|you (?:have \d+ minutes|may(?: not)? use)|(?:no )?calculators? (?:are|is|allowed)|each (?:question|problem) is"
    r"|.{0,12}(?:解决问题|应用题|下[列面]各题|每小?题\d+分|满分|考试时间|认真审题))",
    re.IGNORECASE,
)
_FOLLOW_UP = re.compile(
    r"[(（]|(?:give|round|express|write|leave|simplify) (?:your|the|it|to|each|all)\b"
    r"|(?:use|take|let) (?:π|pi\b|3\.14|22/7)|assume\b|hint\b|得数|结果|π",
    re.IGNORECASE,
)
_TITLE_WORDS = re.compile(
    r"\b(?:worksheet|problems|practice|homework|quiz|test|review|revision|exercises|grade \d|year \d|unit \d|lesson \d"
    r"|week \d|(?:part|section|set) \w{1,3})\b|练习|试卷|测试|作业|单元|年级.{0,6}数学",
    re.IGNORECASE,
)
_FIELD = (
    r"(?:(?:student'?s? |first |last |full )?name|date|class|period|teacher|score|marks?|time (?:allowed|limit)|due"
    r"|(?:[\w/']+ )?(?:signature|initials)|姓\s?名|班\s?级|学号|得分|日期|家长签[字名]|评语)"
)
_FURNITURE = re.compile(
    rf"{_FIELD}\s*(?:[:：#]|[_.…]{{2}}|$)[^?？]{{0,120}}"
    r"|(?:.{0,60}\s[-–—|•·]?\s*)?(?:page|pg?\.) ?\d+(?: ?(?:of|/) ?\d+)?|page \d+(?: of \d+)? ?[-–—|•·].{0,60}"
    r"|[-–—] ?\d+ ?[-–—]|第 ?\d+ ?页.{0,12}|[-_=*~.…—─\s]{3,}|(?:©|copyright\b).*|(?:www\.|https?://)\S+"
    r"|(?:answer|ans|working|work|equation|number sentence|答案?|列式)\s*[:：=]?\s*(?:[$£€]?\s*[_.…]{3,}.{0,30})?"
    r"|total ?:? ?_+ ?(?:/|out of) ?\d+.{0,10}|total:? \d+ (?:marks|points)|答[:：][^\d]*(?:___|[(（] *[)）])[^\d]*"
    r"|\(?continued[^?]{0,30}|[(\[]\d+ ?(?:marks?|points?|pts)[)\]]|show (?:all )?your work(?:ing)?[.:]?"
    r"|(?:school|学校)[:：]? ?__[^?？]*|[$£€] ?[_.…]{3,}|how d(?:id|o) you (?:find this|feel)\b.*",
    re.IGNORECASE,
)


def asks(text: str) -> bool:
    return "?" in text[:_SEARCHED] or bool(_ASKS.search(text, 0, _SEARCHED))  # the first is far quicker


def has_number(text: str) -> bool:
    return bool(_NUMBER.search(text, 0, _SEARCHED))


def is_finished(text: str) -> bool:
    """Whether it ends as a sentence does, not in the middle of a wrapped one."""
    ending = text[-40:]
    has_ended = ending.rstrip('"”’*').endswith(_ENDINGS) or "___" in ending[-18:]
    return has_ended and not _TITLE_OF_A_PERSON.search(ending, len(ending) - 4)


def is_instruction(text: str) -> bool:
    """Said of the sheet, not of one problem."""
    return bool(_INSTRUCTION.match(text)) and not re.search("[?？]", text)


def is_follow_up(text: str) -> bool:
    """Such as "Round to the nearest tenth", which belongs to the question before it."""
    return bool(_FOLLOW_UP.match(text))


def _could_be_a_heading(text: str) -> bool:
    return len(text) <= 90 and not re.search(r"[.,;。，]$|[?？]|[a-z]{3}\. |[，。].*\d", text)


def is_title(text: str) -> bool:
    """Plainly a heading, even with a problem on the very next line."""
    if not _could_be_a_heading(text):
        return False
    words = re.findall(r"[A-Za-z]{4,}", text)
    is_in_title_case = (
        bool(words) and all(word[0].isupper() for word in words) and len(text.split()) <= 2 * len(words) + 2
    )
    is_named_so = _TITLE_WORDS.search(text) and (len(text.split()) <= 8 or ":" in text)
    return bool(is_named_so or is_in_title_case)


def is_heading(text: str) -> bool:
    """A heading, if it stands alone."""
    return is_title(text) or (_could_be_a_heading(text) and not (has_number(text) and is_prose(text)))


def is_furniture(line: str) -> bool:
    return len(line) < 300 and bool(_FURNITURE.fullmatch(line))


def is_prose(cell: str) -> bool:
    """Long enough to be a problem."""
    return len(cell.split(maxsplit=3)) >= 4 or len(re.findall(f"[{HAN}]", cell)) >= 8


def joined(*parts: str) -> str:
    """Wrapped lines as one. Chinese has no spaces, and a word that was broken at a hyphen closes up."""
    text = ""
    for part in filter(None, parts):
        if re.search(r"[a-z]-$", text[-2:]) and part[0].islower():
            is_compound = re.search(r"(?:ty|one|two|three|four|five|half)-$", text[-6:], re.IGNORECASE)
            text = text if is_compound else text[:-1]
        elif text and not re.search(rf"[{HAN}，。？：]|\d-|\xad", text[-2:] if text[-1] == "-" else text[-1] + part[0]):
            text += " "
        text += part
    return text
