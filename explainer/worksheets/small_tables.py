"""Writes out a table that stands among a document's paragraphs: a key, a layout, or one problem's facts."""

import re
from collections.abc import Sequence

from explainer.worksheets import prose

_LABEL = re.compile(r"\d{1,4}[a-h]?[.)]?|\(?[a-h][.)]")
_HEADS_LABELS = re.compile(r"(?i)|q|question|problem|no\.?|#|题号")
_MARKDOWN = re.compile(r"^[ \t]*\|.*\n[ \t]*\|[ \t|:-]+(?:\n[ \t]*\|.*)+", re.MULTILINE)
# Starts a line that belongs with the one before it, however far apart the two are set.
_HOLDS_ON = "\x1f"


def _is_numbered(rows: Sequence[Sequence[str]]) -> bool:
    head, *others = (row[0] for row in rows)
    labels = others if _HEADS_LABELS.fullmatch(head) else [head, *others]
    return bool(labels) and all(map(_LABEL.fullmatch, labels))


def _facts(rows: Sequence[Sequence[str]]) -> str:
    """`Pens: 12; Rulers: 8.`, whichever way the table runs."""
    has_head = not any(map(prose.has_number, rows[0]))
    if has_head and len(rows) == 2:
        rows = [column for column in zip(*rows, strict=False) if prose.has_number(column[1])]
    elif has_head and len(rows[0]) > 2:
        heads = rows[0][1:]
        rows = [[row[0], *(f"{head} {cell}" for head, cell in zip(heads, row[1:], strict=False))] for row in rows[1:]]
    elif has_head:
        rows = rows[1:]
    return "; ".join(f"{name}: {', '.join(cells)}" if cells else name for name, *cells in rows) + "."


def table_lines(table: Sequence[Sequence[str]]) -> list[str]:
    if not (rows := [row for row in table if any(row)]):
        return []
    columns = list(zip(*rows, strict=False))
    if len(rows) == 2 and len(columns) > 2 and _is_numbered(columns) and not _is_numbered(rows):
        rows = list(columns)  # a key that runs across
    cells = [cell for row in rows for cell in row if cell]
    is_text = any(prose.asks(cell) or prose.is_furniture(cell) or len(cell) > 40 for cell in cells)
    if not (is_text or _is_numbered(rows)) and len(rows) > 1 < len(columns) and any(map(prose.has_number, cells)):
        return [_HOLDS_ON + " ".join(_facts(rows).split())]
    lines = []
    for first, *others in ([cell for cell in row if cell] for row in rows):
        if others and _LABEL.fullmatch(first):
            first = f"{first.rstrip('.')}{'.' * (not first.endswith(')'))} {others.pop(0)}"
        lines += [first, *others]
    return lines


def closed_up(text: str) -> str:
    return re.sub(rf"\n{{0,9}}{_HOLDS_ON}", "\n", text) if _HOLDS_ON in text else text


def without_markdown_tables(text: str) -> str:
    def written_out(table: re.Match[str]) -> str:
        head, _rule, *body = table[0].splitlines()
        rows = [[cell.strip() for cell in line.strip().strip("|").split("|")] for line in (head, *body)]
        return "\n".join(table_lines(rows))

    return closed_up(_MARKDOWN.sub(written_out, text) if "|" in text else text)
