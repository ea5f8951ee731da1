"""Reads the answer key at the end of a worksheet, and hands each answer to its problem."""

import re
from collections import defaultdict, deque
from collections.abc import Collection, Sequence
from dataclasses import replace

from explainer.worksheets import prose
from explainer.worksheets.lines import marked
from explainer.worksheets.sheet import Item

_HEADING = re.compile(
    r"^(?=.{0,200}?(?:answer|solutions|key|mark scheme|答案))"  # spares other lines the backtracking below
    r"[ \t#*_=-]*(?:[^\n?？]{0,60}[-–—:(][ \t]*)?(?:teacher'?s? )?"
    r"(?:(?:worked )?(?:answers? ?(?:key|sheet)|answers|solutions|key|mark scheme)|【?(?:参考)?答案】?)"
    r"(?: ?(?:\([^\n]{0,40}\)|(?:for|and|with|to) [^\n]{0,40}|[与及和][^\n]{1,6}|[-–—] [^\n\d][^\n]{0,40}))?"
    r"[ \t*_=)-]*(?:(?:[:：]|(?<=】))[ \t*]*"
    r"(?=$|[(（]?1[.)、．）](?!\d+\D{0,4}$)|①|(?:[^\n,]{1,20}, )+[^\n?]+\s*\Z)|$)",
    re.IGNORECASE | re.MULTILINE,
)
# In "1. 12  2. 15" and "3. (a) 5 (b) 6", where the next entry starts.
_NEXT_ENTRY = re.compile(
    r"(?!(?<=[a-z] )\d+\. [A-Z][a-z])"  # not "boxes of 6. How many"
    r"(?<=[\s;；|])(?=(?:Q?\d{1,4}[a-h]?[.):]\s|\d{1,4}[、．](?!\d+$)|\d{1,4}\([a-h]\)|\(?[a-h]\))\s*\S)"
    r"|(?<=[^=+×÷*/−-])(?=[(（]\d{1,2}[)）]\s*\S)|(?=[①-⑳])"
)
_FIRST_ENTRY = re.compile(r"^[ \t]*1(?:[.)] |[、．])", re.MULTILINE)
_PART_STYLES = ("letter", "roman", "bracketed", "circled", "capital")


def cut_off_key(text: str) -> tuple[str, str]:
    """The problems, and the text under the key's heading."""
    for heading in _HEADING.finditer(text):
        before, after = text[: heading.start()], text[heading.end() :]
        is_one_problems = re.match(r"\W*答案", heading[0]) and re.search("[?？]", after)
        if prose.asks(before) and prose.has_number(after) and not is_one_problems:
            return before, after
    # With no heading: the numbers start again from 1, and nothing more is asked or told.
    if restarts := list(_FIRST_ENTRY.finditer(text))[1:]:
        before, after = text[: restarts[-1].start()], text[restarts[-1].start() :]
        if not prose.asks(after) and not any(len(said.split()) > 7 or len(said) > 40 for _, said in _entries(after)):
            return before, after
    return text, ""


def final_answer(written: str) -> str:
    """`24 pens` of `6 × 4 = 24 pens`."""
    written = re.split(r"(?i)answer ?[:=]|答[:：]|[?？](?=.*\d)", written)[-1]
    if found := re.fullmatch(r"([^=(]*\d[^=(]*?) ?\(.*[=+×*÷/−-].*\)\.?", written.strip()):
        written = found[1] if not re.search("[+×*÷−]", found[1]) else written
    clauses = re.split(r",? so |\. (?=[A-Z])|[，。]", re.split("[=＝≈]", written)[-1])
    answer = next(filter(prose.has_number, reversed(clauses)), clauses[0]).strip(" ,;，；。|\t")
    return answer if re.search(r"[^\W_]", answer) and "___" not in answer else ""


def _entries(key: str, sections: Collection[str] = (), is_numbered: bool = False) -> list[tuple[str, str]]:
    """Labels, which may be empty, and answers."""
    entries: list[tuple[str, str]] = []
    number = ""
    for line in key.splitlines():
        line = re.sub(r"\*\*|^[\s|#]+|[\s|]+$", "", line)
        line = re.sub(r"^(\d+[a-h]?)\s*\|", r"\1.", line)  # a row of a Markdown table
        section, rest = marked(line)
        if section and section.style == "section":
            if section.label in sections:
                line = f"{section.label}. {rest}"
            else:
                number, line = "", rest if marked(rest)[0] else ""
        if number.isdecimal() or is_numbered:  # after answer 1, "2.45" is answer 2
            expected = str(int(number) + 1 if number.isdecimal() else 1)
            if (run_on := re.match(r"(\d+)[.．](\d.*)", line)) and run_on[1] == expected:
                line = f"{expected}. {run_on[2]}"
        for piece in _NEXT_ENTRY.split(line[:2000]):
            marker, rest = marked(piece := piece.strip())
            label = marker.label if marker else ""
            if marker and marker.style in _PART_STYLES and number:
                label = number + (label if label.isalpha() else f"({label})")
            elif marker and marker.style in ("number", "named"):
                number = label
                inner, inner_rest = marked(rest)
                if inner and inner.style in _PART_STYLES and inner_rest:
                    label, rest = number + (inner.label if inner.label.isalpha() else f"({inner.label})"), inner_rest
            if marker or (prose.has_number(piece) and not prose.is_furniture(piece)):
                entries.append((label, rest))
    return entries


def with_key(items: Sequence[Item], key: str, sections: Collection[str] = ()) -> tuple[list[Item], list[str]]:
    """The items with their answers, and a warning for each answer that found no problem.

    `sections` has the labels of those, such as 二、, that are problems and not headings.
    """
    # "1.5" is answer 1, and not a decimal, only if every problem's number starts a line in that way.
    numbers = {re.split(r"\D", item.label)[0] for item in items}
    is_numbered = "1．" in key[:10] or (len(numbers) > 1 and numbers <= set(re.findall(r"(?m)^[ \t]*(\d+)[.．]", key)))
    entries = _entries(key, sections, is_numbered)
    if len(entries) == 1 and not entries[0][0]:
        entries = [("", answer) for answer in re.split(", |[;，；]", entries[0][1])]
    if any(label for label, _ in entries):
        merged: list[tuple[str, str]] = []
        openings, repeats_problem = {item.text[:20] for item in items}, False
        for label, text in entries:  # a worked answer may run over several lines
            if label:
                merged.append((label, text))
                repeats_problem = text[:20] in openings
            elif merged and (repeats_problem or not merged[-1][1] or re.search("(?i)=|answer|答", text)):
                merged[-1] = (merged[-1][0], text)
                repeats_problem &= "=" not in text and (prose.is_prose(text) or prose.asks(text))
        entries = [(label, text) for label, text in merged if text]
        labels = [item.label for item in items]
        labels = labels if any(labels) else [str(place) for place in range(1, len(items) + 1)]
    elif len(entries) == len(items):
        labels = [""] * len(items)
    else:
        return list(items), [f"The answer key was not used: it has {len(entries)} answers for {len(items)} problems."]
    waiting: dict[str, deque[str]] = defaultdict(deque)  # sections may each start again from 1
    for label, text in entries:
        waiting[label].append(final_answer(text))
    keyed = [
        replace(item, answer=waiting[label].popleft() or item.answer) if waiting[label] else item
        for item, label in zip(items, labels, strict=True)
    ]
    unused = [label for label, answers in waiting.items() if answers]
    return keyed, [f"The answer key has {', '.join(unused[:10])}, but no problem has that number."] * bool(unused)
