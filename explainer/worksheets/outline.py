"""Groups a worksheet's lines into blocks: sections, the problems in them, and those problems' parts."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from explainer.worksheets import prose
from explainer.worksheets.lines import Line, Marker
from explainer.worksheets.sheet import refuse_too_many

_ANSWER = re.compile(r"(?i:answer|ans|solution|a)\.? ?[:=] ?(.+)|(?:答案?[:：]|解[:：]|【答案】)(.+)")
_WORKING = re.compile(r"[\d $£€.,%()（）+＋×*÷/x−－-]+[=＝] ?[$£€]?\d[^?？]{0,30}|【(?:解析|分析|点评)】.*")
_TRAILING_ANSWER = re.compile(r"(?<=[.?？。]) ?[(（\[]?(?i:answer|ans|答案)\.? ?[:：=] ?([^_]{1,60}?)[)）\]]?$")
_CAPTION = re.compile(r"^(?i:q|question|problem|(?:worked )?example|challenge|bonus|extension|例题?)[:：] ?")
_SHARED = re.compile(r"(?i:questions|problems) (\d+) ?(?:-|–|to|through|and|&) ?(\d+)")
_NEEDS_A_STORY = ("letter", "capital", "bracketed", "circled")
_LONGEST = 20_000  # of a block, past which it is not read and copied again for every further line


@dataclass
class Block:
    marker: Marker | None = None
    text: str = ""
    answer: str | None = None
    parts: list[Block] = field(default_factory=list)
    shared_by: range | None = None  # of a story for "questions 3 to 5"

    @property
    def is_complete(self) -> bool:
        return bool(self.answer) or (prose.is_finished(self.text) and prose.asks(self.text[-_LONGEST:]))


def _tells_facts(block: Block) -> bool:
    return prose.has_number(block.text) and not prose.is_instruction(block.text)


class Outline:
    """`blocks` are those at the top. `left_out` has the headings and instructions."""

    def __init__(self, lines: Sequence[Line]) -> None:
        self.blocks: list[Block] = []
        self.left_out: list[str] = []
        self._lines = lines
        self._open: list[Block] = []  # from the top block down to the latest
        self._last_places: dict[str, int] = {}
        for index, line in enumerate(lines):
            if line.marker and self._is_marker(index, line.marker):
                self._start(Block(line.marker, line.text))
            elif typed := self._number_before_a_number(index, line):
                self._start(typed)
            else:
                self._add_text(index, line)
            if self._open and (answer := _TRAILING_ANSWER.search(text := self._open[-1].text, max(0, len(text) - 90))):
                self._open[-1].text, self._open[-1].answer = text[: answer.start()], answer[1]

    def _is_marker(self, index: int, marker: Marker) -> bool:
        """Not the start of a wrapped line, as in "…and then buys / 12. How many…"."""
        line, latest = self._lines[index], self._open[-1] if self._open else None
        if marker.style == "capital" and line.text[:1].islower():
            return False
        if not latest or not latest.text or latest.is_complete or line.is_heading:
            return True
        if latest.marker and latest.marker.style == "section" and not prose.is_finished(latest.text):
            return True
        if line.after_gap and prose.is_finished(latest.text):
            return True
        if marker.style == "bullet":
            return prose.is_finished(latest.text) or bool(latest.marker) or not line.text[:1].isdigit()
        expected = self._last_places.get(marker.style, 0) + 1
        later = (item.marker for item in self._lines[index + 1 : index + 15])
        following = next((item.place for item in later if item and item.style == marker.style), None)
        if prose.is_finished(latest.text) or line.after_gap:
            return following != expected or marker.place == 1 != following
        if marker.place == expected:
            is_only_a_question = prose.asks(line.text[:12]) and not prose.asks(latest.text)
            return following != expected and not (marker.style == "number" and is_only_a_question and latest.marker)
        return marker.place == 1 and following == 2 != expected

    def _number_before_a_number(self, index: int, line: Line) -> Block | None:
        """With no space, "2.15 birds" is problem 2 if problem 1 has just ended, and "1.15 birds" if 2 follows."""
        if not (found := re.match(r"(\d{1,3})[.．](\d.*)", line.whole)) or _WORKING.fullmatch(line.whole):
            return None
        if "number" in self._last_places:
            is_next = self._open[-1].is_complete and int(found[1]) == self._last_places["number"] + 1
        else:
            later = (item.marker for item in self._lines[index + 1 : index + 15])
            is_next = (found[1], next((item.place for item in later if item and item.style == "number"), 0)) == ("1", 2)
        return Block(Marker("number", found[1], int(found[1])), found[2]) if is_next else None

    def _start(self, block: Block) -> None:
        styles = [item.marker and item.marker.style for item in self._open]
        style = block.marker and block.marker.style
        if block.marker:
            self._last_places[block.marker.style] = block.marker.place
        if style is None:
            del self._open[styles[:1] == ["section"] :]
        elif style == "section":
            self._open.clear()
        elif style in styles:
            del self._open[styles.index(style) :]
        elif style == "number" and styles[-1:] == ["bullet"] and not _tells_facts(self._open[-1]):
            self._open.pop()
        elif styles and styles[-1] is None:
            is_a_story = not self._open[-1].is_complete and prose.has_number(self._open[-1].text)
            is_choice = style == "capital" and len(block.text) < 25
            if not is_choice and not (is_a_story and style in (*_NEEDS_A_STORY, "bullet")):
                self._open.pop()
        (self._open[-1].parts if self._open else self.blocks).append(block)
        self._open.append(block)
        refuse_too_many(len(self._open[-2].parts if len(self._open) > 1 else self.blocks) // 2)

    def _is_aside(self, index: int, line: Line, is_between_problems: bool) -> bool:
        """A heading or an instruction."""
        following = self._lines[index + 1] if index + 1 < len(self._lines) else None
        stands_alone = not following or following.after_gap or bool(following.marker)
        if line.is_heading:
            return not (prose.asks(line.whole) and prose.has_number(line.whole)) or prose.is_instruction(line.whole)
        if not is_between_problems:
            return line.after_gap and stands_alone and line.whole[0].isupper() and prose.is_heading(line.whole)
        if prose.is_instruction(line.whole):
            return True
        if prose.is_finished(line.whole) and not line.whole.endswith(":"):
            return False
        runs_on = following and not stands_alone and not re.match(r"[A-Z\d]|[^\x00-\x7f]", following.whole)
        return not runs_on and (prose.is_heading(line.whole) if stands_alone else prose.is_title(line.whole))

    def _add_text(self, index: int, line: Line) -> None:
        latest, text = self._open[-1] if self._open else None, line.whole
        is_section = bool(latest and latest.marker and latest.marker.style == "section")
        is_between = not latest or latest.is_complete or (is_section and not prose.has_number(latest.text))
        if latest and (answer := _ANSWER.fullmatch(text)):
            if not (latest.answer and re.match("(?i)solution|解", text)):  # a stated answer outranks the working
                latest.answer = (answer[1] or answer[2]).strip()
        elif latest and len(latest.text) > _LONGEST:
            self._start(Block(text=text))
        elif latest and latest.is_complete and _WORKING.fullmatch(text):
            if text[0] != "【" and (not latest.answer or re.search("[=＝]", latest.answer)):  # the last step counts
                latest.answer = text
        elif latest and latest.is_complete and "___" in text and not prose.has_number(text):
            self.left_out.append(text)  # a frame for the answer
        elif shared := _SHARED.search(text[:200]) if is_between else None:
            self._start(Block(text=text, shared_by=range(int(shared[1]), int(shared[2]) + 1)))
        elif latest and not latest.answer and latest.is_complete and self._follows_up(line, latest):
            latest.text = prose.joined(latest.text, text)
        elif self._is_aside(index, line, is_between):
            self.left_out.append(text)
        elif not latest or is_between or (not latest.marker and line.after_gap and self._stands_apart(latest, line)):
            self._start(Block(text=_CAPTION.sub("", text)))
        else:
            latest.text = prose.joined(latest.text, text)

    def _follows_up(self, line: Line, latest: Block) -> bool:
        """Whether a line after a finished question is still that problem's."""
        if line.is_heading or prose.is_instruction(line.whole):
            return False
        if prose.is_follow_up(line.whole) or (line.whole[0].islower() and not line.after_gap):
            return True
        if line.after_gap or (prose.is_heading(line.whole) and not prose.asks(line.whole) and len(line.whole) < 40):
            return False
        # Under a number, all is one problem. Without one, a question may come before its facts.
        return (
            bool(latest.marker)
            or not prose.has_number(latest.text)
            or (not prose.has_number(line.whole) and (bool(re.match(r"(?:How|What|Find)\b.*[?.]$", line.whole))))
        )

    def _stands_apart(self, latest: Block, line: Line) -> bool:
        """After a blank line, a story that has not asked anything yet may still go on."""
        if latest.shared_by:
            return False
        if not prose.has_number(latest.text):
            return prose.is_finished(latest.text) or not line.whole[0].islower()
        if not prose.is_finished(latest.text):
            return not (line.whole[0].islower() or line.whole[0].isdigit()) and prose.asks(latest.text)
        first_sentence = re.split(r"(?<=[.?。？])(?!\d)", line.whole, maxsplit=1)[0]
        return not prose.asks(first_sentence)
