"""Finds the problems in rows of cells: a spreadsheet, a CSV file, or a table in a document."""

import re
from collections.abc import Iterable, Iterator, Sequence

from explainer.worksheets import prose
from explainer.worksheets.lines import marked
from explainer.worksheets.sheet import Item, NoProblems, Sheet, refuse_too_many
from explainer.worksheets.splitting import split
from model.errors import InputError

Row = Sequence[str]
_HEADER_WITHIN = 20  # rows that are not blank
_COLUMNS = {
    "text": r"(?:(?:word|math|maths|story|the) )?(?:question|problem|prompt|exercise|task)s?(?: (?:text|statement))?"
    r"|text|q|stem|(?:题目|题干|问题|试题|应用题)(?:内容|描述)?",
    "story": r"story|body|context|scenario|passage",
    "answer": r"(?:(?:correct|final|expected|right|the) )?answers?(?: key)?|ans|a|key|result|(?:参考|正确|标准)?答案",
    "solution": r"solutions?",
    "expression": r"expression|working|算式|列式",
    "label": r"|no|nr|num|number|id|item|(?:question|problem|q) (?:no|number|id)|题号|序号|编号",
}


def _kind(cell: str) -> str | None:
    if len(cell) > 40 or not cell:
        return None
    name = " ".join(re.findall(r"[^\W_]+", re.sub(r"\(.*\)|（.*）", "", cell.casefold())))
    if name and cell.endswith("#"):
        return "label"
    if choice := re.fullmatch(r"(?:option|choice|选项) ?([a-h])", name):
        return f"choice {choice[1]}"
    return next((kind for kind, pattern in _COLUMNS.items() if re.fullmatch(pattern, name)), None)


def is_header(row: Row) -> bool:
    return any(_kind(cell.strip()) in ("text", "story") for cell in row) and not any(map(prose.is_prose, row))


def _filled(rows: Iterable[Row]) -> list[list[str]]:
    filled = []
    for row in rows:
        if any(cells := [cell.strip() for cell in row]):
            filled.append(cells)
            refuse_too_many(len(filled) // 3)  # headings and notes take rows too
    width = max(map(len, filled), default=0)
    return [row + [""] * (width - len(row)) for row in filled]


def _holds_prose(rows: Sequence[Row], column: int) -> bool:
    cells = [row[column] for row in rows if row[column]]
    return 2 * sum(map(prose.is_prose, cells)) >= len(cells) > 0


def _columns(header: Row, body: Sequence[Row]) -> dict[str, int]:
    found: dict[str, list[int]] = {}
    for column, cell in enumerate(header):
        if kind := _kind(cell):
            is_numbering = kind == "text" and 0 < max((len(row[column]) for row in body), default=0) < 8
            found.setdefault("label" if is_numbering else kind, []).append(column)
    if "text" not in found and "story" in found:
        found["text"] = found.pop("story")
    if "answer" not in found and "solution" in found:
        found["answer"] = found["solution"]
    for kind, holds in (("text", "problems"), ("answer", "answers")):
        if len(rivals := found.get(kind, [])) > 1:
            names = " and ".join(f"“{header[column]}”" for column in rivals)
            raise InputError(f"The columns {names} could each hold the {holds}. Rename or remove all but one.")
    return {kind: columns[0] for kind, columns in found.items()}


def _no_question_column(first_row: Row) -> NoProblems:
    names = ", ".join(f"“{cell[:30]}”" for cell in first_row[:8] if cell)
    return NoProblems(f"It has no question column. Name the column of problems “Question”. Its first row has {names}.")


def _guessed_columns(rows: Sequence[Row]) -> dict[str, int]:
    """With no header, the one column of sentences holds the problems, and a single column after it the answers."""
    used = [column for column in range(len(rows[0])) if any(row[column] for row in rows)]
    wordy = [column for column in used if _holds_prose(rows, column)]
    first = next((row for row in rows if sum(map(bool, row)) > 1), rows[0])
    if len(wordy) != 1 or not prose.is_prose(first[wordy[0]]):
        raise _no_question_column(first)
    after = [column for column in used if column > wordy[0]]
    return {"text": wordy[0]} | ({"answer": after[0]} if len(after) == 1 else {})


def _items(cells: dict[str, str]) -> list[Item]:
    marker, rest = marked(cells["text"])
    is_numbered = marker and marker.style in ("number", "named") and rest
    label = cells.get("label", "").rstrip(".)")[:20] or (marker.label if marker and is_numbered else "")
    text = prose.joined(*" ".join([cells.get("story", ""), rest if is_numbered else cells["text"]]).split("\n"))
    answer, expression = (
        None if "___" in cells.get(kind, "") else cells.get(kind) for kind in ("answer", "expression")
    )
    answer = cells.get(f"choice {answer}".casefold(), answer)
    if not expression and re.search(r"\(?a\).+\(?b\)|[(（]1[)）].+[(（]2[)）]", text[:2000]):
        parts = split(f"1. {text}\n" + f"Answers\n1. {answer}" * bool(answer)).items
        return [Item(part.text, part.answer, None, label and label + part.label[1:]) for part in parts]
    return [Item(text.strip(), answer or None, expression or None, label)]


def _with_stories(body: Sequence[Row], columns: dict[str, int]) -> Iterator[tuple[Row, dict[str, str]]]:
    """Each row and its cells by kind. A row 2 that asks nothing is the story of rows 2a and 2b."""
    named = [{kind: row[column] for kind, column in columns.items()} for row in body]
    labels = [re.sub(r"[\W_]", "", cells.get("label", "")) for cells in named]
    number = story = ""
    for row, cells, label, following in zip(body, named, labels, [*labels[1:], ""], strict=False):
        if label.isdigit() and following in ("a", f"{label}a") and not prose.asks(cells["text"]):
            number, story = label, cells["text"]
        elif number and re.fullmatch("[a-h]", part := label.removeprefix(number)):
            yield row, cells | {"story": cells.get("story") or story, "label": number + part}
        else:
            number = ""
            yield row, cells


def read_table(table: Iterable[Row]) -> Sheet:
    if not (rows := _filled(table)):
        raise NoProblems("It is empty.")
    start = next((place + 1 for place, row in enumerate(rows[:_HEADER_WITHIN]) if is_header(row)), 0)
    # A title such as "Word problems" may stand above the real header.
    while start and start < len(rows) and sum(map(bool, rows[start - 1])) == 1 and is_header(rows[start]):
        start += 1
    if all(sum(map(bool, row)) == 1 for row in rows) and not start:
        return split("\n\n".join("".join(row) for row in rows))
    body = [row for row in rows[start:] if not is_header(row)]
    columns = _columns(rows[start - 1], body) if start and body else {} if start else _guessed_columns(rows)
    if body and "text" not in columns:
        raise _no_question_column(rows[start - 1])
    items, left_out = [], [" ".join(filter(None, row)) for row in rows[: max(0, start - 1)]]
    for row, cells in _with_stories(body, columns):
        if start and any(row[len(rows[start - 1]) - _trailing_blanks(rows[start - 1]) :]) and _is_cut(cells["text"]):
            raise InputError(
                f"The row “{cells['text'][:40]}…” has more cells than the header. Put quotes around its text."
            )
        is_alone = sum(map(bool, row)) == 1 and not prose.asks(cells["text"])
        is_a_problem = prose.has_number(cells["text"]) or prose.is_prose(cells["text"]) or prose.asks(cells["text"])
        if not is_a_problem or (is_alone and _is_note(cells["text"])):
            left_out.append(" ".join(filter(None, row)))
        else:
            items += _items(cells)
    warnings = ["It has no header, so the column after the problems was taken as their answers."]
    title = left_out.pop(0) if start > 1 else ""
    return Sheet(
        tuple(items), title[:200], tuple(left_out), tuple(warnings if not start and "answer" in columns else ())
    )


def _trailing_blanks(row: Row) -> int:
    return next(count for count, cell in enumerate(reversed(row)) if cell)


def _is_cut(text: str) -> bool:
    """By a comma that was not quoted."""
    return bool(text) and not (prose.is_finished(text) and prose.asks(text))


def _is_note(text: str) -> bool:
    return prose.is_heading(text) or prose.is_instruction(text) or prose.is_furniture(text) or text.startswith("#")
