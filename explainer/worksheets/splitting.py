"""Splits a worksheet's text into its problems, as a person would."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import takewhile

from explainer.worksheets import prose
from explainer.worksheets.answers import cut_off_key, final_answer, with_key
from explainer.worksheets.lines import refuse_too_much, tidy_lines
from explainer.worksheets.openings import refuse_by_opening
from explainer.worksheets.outline import Block, Outline
from explainer.worksheets.sheet import Item, Sheet

_GOES_ON = re.compile(r"(?i)\b(?:then|now|after that|later)\b|现在|这时|后来")
_POINTS_TO_A_STORY = re.compile(r"(?i)^[^.:]{0,60}(?:questions|problems) \d[^.:]{0,60}[.:] ?")
_CHOICE = re.compile(r"(?:^| )[(（]?([A-H])[.)）、] ?")
_OPENING = 6000  # characters


def _sentences(text: str) -> list[str]:
    return re.split(r"(?<=[.?!]) (?=[A-Z])|(?<=[。？])(?![（(])", text)


def _label(outer: str, block: Block) -> str:
    own = block.marker.label if block.marker else ""
    return f"{outer}({own})" if outer and own and (own.isdigit() or outer[-1].isalpha()) else outer + own


def _are_choices(block: Block) -> bool:
    return block.is_complete and not any(prose.asks(part.text) or len(part.text) > 30 for part in block.parts)


def _are_facts(block: Block) -> bool:
    """A list inside a story, with the question before or after it."""
    is_bulleted = all(part.marker and part.marker.style == "bullet" for part in block.parts)
    return is_bulleted and not any(prose.asks(part.text) for part in block.parts[:-1]) and len(block.parts) > 1


def _is_heading(block: Block) -> bool:
    if block.marker and block.marker.style == "section" and not prose.has_number(block.text):
        return True
    has_numbered_parts = any(part.marker and part.marker.style in ("number", "named") for part in block.parts)
    if has_numbered_parts and prose.is_follow_up(block.text):
        return True
    return prose.is_instruction(block.text) or (prose.is_heading(block.text) and has_numbered_parts)


def _is_bare_question(block: Block) -> bool:
    is_numbered = block.marker and block.marker.style in ("number", "named")
    return bool(is_numbered) and not block.parts and prose.asks(_sentences(block.text)[0])


def _under_their_stories(blocks: Sequence[Block]) -> Iterator[Block]:
    """Numbered questions are the parts of a story above them, if one of them has no numbers to work with."""
    place = 0
    while place < len(blocks):
        block, place = blocks[place], place + 1
        if not (block.marker or block.parts or block.shared_by or block.is_complete) and _tells_a_story(block.text):
            questions = list(takewhile(_is_bare_question, blocks[place:]))
            if not all(prose.has_number(question.text) for question in questions):
                block, place = replace(block, parts=questions), place + len(questions)
        yield block


class _Splitter:
    def __init__(self, left_out: list[str]) -> None:
        self.left_out = left_out
        self.sections: set[str] = set()  # the labels of those that are problems
        self._choices: dict[tuple[str, str], dict[str, str]] = {}  # by a problem's label and text

    def with_choice(self, item: Item) -> Item:
        """The answer "B" stands for what choice B says."""
        if not (choices := self._choices.get((item.label, item.text))):
            return item
        return replace(item, answer=choices.get((item.answer or "").strip("().").upper(), item.answer))

    def items(self, blocks: Sequence[Block], story: str = "", label: str = "") -> Iterator[Item]:
        shared, earlier = Block(), ""
        for block in _under_their_stories(blocks):
            if block.shared_by and not block.parts:
                shared = block
                continue
            is_sharing = block.marker and block.marker.place in (shared.shared_by or ())
            own_story = prose.joined(story, _POINTS_TO_A_STORY.sub("", shared.text) if is_sharing else "")
            own_story = prose.joined(own_story, earlier if story and _GOES_ON.search(block.text) else "")
            if story and not block.parts:
                # What follows a part's question tells the next part's story. What precedes it may be built on.
                sentences = _sentences(block.text)
                asked = max((place for place, text in enumerate(sentences) if prose.asks(text)), default=len(sentences))
                told = [text for text in sentences[asked + 1 :] if not prose.is_follow_up(text)]
                if told and block is not blocks[-1] and prose.has_number(prose.joined(*sentences[: asked + 1], story)):
                    block.text = prose.joined(*(text for text in sentences if text not in told))
                    story = prose.joined(story, *told)
                earlier = prose.joined(earlier, *(text for text in sentences[:asked] if not prose.asks(text)))
            yield from self._items_of(block, own_story, _label(label, block))

    def _items_of(self, block: Block, story: str, label: str) -> Iterator[Item]:
        text, answer = _POINTS_TO_A_STORY.sub("", block.text) if block.shared_by else block.text, block.answer
        if block.parts and _is_heading(block):
            is_for_each = prose.is_follow_up(text) and not (prose.is_instruction(text) or text[0] in "(（")
            self.left_out += [text] * bool(text and not is_for_each)
            is_numbered = block.marker and block.marker.style in ("number", "named")
            for item in self.items(block.parts, story, label if is_numbered else ""):
                yield replace(item, text=prose.joined(item.text, text)) if is_for_each else item
            return
        if block.marker and block.marker.style == "section" and not _is_heading(block):
            self.sections.add(label)
        if block.parts and _are_facts(block):
            facts = (part.text if prose.is_finished(part.text) else f"{part.text}," for part in block.parts)
            text, answer = prose.joined(text, *facts), answer or block.parts[-1].answer
        elif block.parts and _are_choices(block):
            self.left_out += (part.text for part in block.parts)
            _, *listed = _CHOICE.split(" ".join(f"{_label('', part).upper()}. {part.text}" for part in block.parts))
            self._choices[label, prose.joined(story, text)] = dict(zip(listed[::2], listed[1::2], strict=True))
            answer = answer or block.parts[-1].answer
        elif block.parts:
            if block.is_complete and re.search("[?？]$", text):  # it asks something itself, before its parts do
                yield Item(prose.joined(story, text), final_answer(answer or "") or None, label=label)
                text = prose.joined(*(sentence for sentence in _sentences(text) if not prose.asks(sentence)))
            yield from self.items(block.parts, prose.joined(story, text), label)
            return
        is_listed = block.marker and block.marker.style != "section" and not prose.is_instruction(text)
        is_a_rule = block.marker and block.marker.style == "bullet" and not (story or prose.has_number(text))
        if text and (
            (is_listed and not is_a_rule)
            or (prose.asks(text) and not prose.is_instruction(text))
            or _tells_a_story(text)
        ):
            text = re.sub(r"(?<=[?？]) ?(?:(?i:answer|ans)\.? ?:? ?)?[$£€]? ?_{3,}[^.?。？]{0,20}$", "", text)
            yield Item(prose.joined(story, text), final_answer(answer or "") or None, label=label)
        elif text:
            self.left_out.append(text)


def _tells_a_story(text: str) -> bool:
    """A problem whose question is missing is shown as unsolved, not dropped."""
    return prose.has_number(text) and prose.is_prose(text) and not (prose.is_instruction(text) or prose.is_title(text))


def refuse_too_much_text(text: str) -> None:
    line_ends = sum(map(text.count, "\r\n\v\f\u2028\u2029")) - text.count("\r\n")
    refuse_too_much(len(text), line_ends // 2)  # a blank line may follow each


def split(text: str) -> Sheet:
    refuse_too_much_text(text)
    refuse_by_opening(lambda length: _split(text[:length]), _OPENING, len(text))
    return _split(text)


def _split(text: str) -> Sheet:
    problems, key = cut_off_key(re.sub(r"\r\n?|[\v\u2028\u2029]", "\n", text).replace("\f", "\n\f\n"))
    lines, furniture = tidy_lines(problems)
    outline = Outline(lines)
    splitter = _Splitter(outline.left_out)
    items = list(splitter.items(outline.blocks))
    items, warnings = with_key(items, key, splitter.sections) if key else (items, [])
    items = [splitter.with_choice(item) for item in items]
    opening = [line.whole for line in lines[:3]]
    title = next((line for line in opening if line in outline.left_out and not prose.is_instruction(line)), "")
    left_out = (line for line in dict.fromkeys([*outline.left_out, *furniture]) if re.search(r"[^\W_]", line))
    return Sheet(tuple(items), title[:200], tuple(line for line in left_out if line != title), tuple(warnings))
