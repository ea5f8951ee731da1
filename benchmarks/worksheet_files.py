"""Writes a worksheet of any size in each format, from the bank's problems. The PDF needs Chromium."""

import csv
import html
import io
import json
import shutil
import zipfile
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import docx
import xlsxwriter
from playwright.sync_api import sync_playwright

from model.data.bank import training_sample

_RUN = '<w:r><w:rPr><w:sz w:val="24"/></w:rPr><w:t>{}</w:t></w:r>'
_NUMBERED = '<w:pPr><w:pStyle w:val="ListNumber"/></w:pPr>'


def problems(count: int) -> list[str]:
    """No two are alike, since a workbook stores equal texts once."""
    texts = [example.problem.text for example in training_sample(500, 0, "en")]
    plain = [text for text in texts if text.count("?") == 1 and text.endswith("?") and text.isascii()]
    return [f"It is day {number}. {' '.join(plain[number % len(plain)].split())}" for number in range(count)]


def _text(texts: Sequence[str], path: Path) -> None:
    path.write_text("".join(f"{place % 50 + 1}. {text}\n\n" for place, text in enumerate(texts)))


def _json_lines(texts: Sequence[str], path: Path) -> None:
    path.write_text("".join(json.dumps({"text": text}) + "\n" for text in texts))


def _csv(texts: Sequence[str], path: Path) -> None:
    with path.open("w", newline="") as file:
        csv.writer(file).writerows([("Question", "Answer"), *((text, 5) for text in texts)])


def _workbook(texts: Sequence[str], path: Path) -> None:
    with xlsxwriter.Workbook(path) as book:  # which stores texts as Excel does, unlike openpyxl
        sheet = book.add_worksheet()
        sheet.write_column("A1", ["Question", *texts])
        sheet.write_column("B1", ["Answer", *[5] * len(texts)])


def _save_word(body: str, path: Path) -> None:
    docx.Document().save(content := io.BytesIO())
    with zipfile.ZipFile(content) as empty, zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as filled:
        for name in empty.namelist():
            filled.writestr(name, empty.read(name).replace(b"<w:body>", f"<w:body>{body}".encode()))


def _word(texts: Sequence[str], path: Path) -> None:
    _save_word("".join(f"<w:p>{_NUMBERED}{_RUN.format(html.escape(text))}</w:p><w:p/>" for text in texts), path)


def _word_table(texts: Sequence[str], path: Path) -> None:
    def row(*cells: str) -> str:
        return "".join(f"<w:tc><w:p>{_RUN.format(html.escape(cell))}</w:p></w:tc>" for cell in cells)

    rows = [row("Question", "Answer"), *(row(text, "5") for text in texts)]
    _save_word(f"<w:tbl><w:tr>{'</w:tr><w:tr>'.join(rows)}</w:tr></w:tbl>", path)


def word_of_paragraphs(text: str, count: int, path: Path) -> None:
    _save_word(f"<w:p><w:r><w:t>{text}</w:t></w:r><w:proofErr/></w:p>" * count, path)


def _print(body: str, path: Path) -> None:
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.set_content(f"<style>li {{ margin: 1em }}</style>{body}")
        page.pdf(path=path, tagged=True)


def _listed(texts: Sequence[str]) -> str:
    items = [f"<li>{html.escape(text)}" for text in texts]
    return "".join(f"<ol>{''.join(items[start : start + 50])}</ol>" for start in range(0, len(items), 50))


def _pdf(texts: Sequence[str], path: Path) -> None:
    _print(_listed(texts), path)


def _pdf_with_key(texts: Sequence[str], path: Path) -> None:
    _print(f"{_listed(texts)}<h2>Answers</h2>{_listed(['15'] * len(texts))}", path)


def _unnumbered_pdf(texts: Sequence[str], path: Path, style: str = "") -> None:
    _print(f"<style>{style}</style>" + "".join(f"<p>{html.escape(text)}" for text in texts), path)


WRITERS: dict[str, Callable[[Sequence[str], Path], None]] = {
    "prose.txt": _text,
    "lines.jsonl": _json_lines,
    "table.csv": _csv,
    "table.xlsx": _workbook,
    "prose.docx": _word,
    "table.docx": _word_table,
    "prose.pdf": _pdf,
}
# The slowest to refuse, when they are just past the limit.
PDF_LAYOUTS: dict[str, Callable[[Sequence[str], Path], None]] = {
    "with-key.pdf": _pdf_with_key,
    "unnumbered.pdf": _unnumbered_pdf,
    "two-a-page.pdf": partial(_unnumbered_pdf, style="p:nth-of-type(even) { break-after: page }"),
}
