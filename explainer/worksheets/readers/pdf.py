"""Reads a PDF's text layer in the order in which it was written, which keeps columns apart."""

import io
import logging
from collections.abc import Iterator
from typing import Any

import pdfplumber
from pdfminer.pdfdocument import PDFPasswordIncorrect
from pdfplumber.utils.exceptions import PdfminerException

from explainer.worksheets.readers.pdf_limits import refuse_past_limits, refuse_too_many_pages
from explainer.worksheets.sheet import Sheet
from explainer.worksheets.splitting import split
from model.errors import InputError

Word = dict[str, Any]
logging.getLogger("pdfminer").setLevel(logging.ERROR)  # it warns of every font that lacks a box


def _is_stacked(top: Word, bottom: Word) -> bool:
    """A fraction's two numbers: centred on one another, and hardly a line apart."""
    height = top["bottom"] - top["top"]
    is_centred = abs(top["x0"] + top["x1"] - bottom["x0"] - bottom["x1"]) < height / 2
    is_below = 0.5 * height < bottom["top"] - top["top"] < 1.8 * height
    return bool(top["text"].isdigit() and bottom["text"].isdigit() and is_centred and is_below)


def _words(page: Any) -> list[Word]:
    words: list[Word] = []
    for word in page.extract_words(use_text_flow=True, x_tolerance_ratio=0.15):
        last = words[-1] if words else None
        bars = (item for item in (*page.lines, *page.rects) if last and item["height"] < 2)
        if last and _is_stacked(last, word) and any(last["top"] < bar["top"] < word["bottom"] for bar in bars):
            last |= {"text": f"{last['text']}/{word['text']}", "bottom": word["bottom"]}
        elif (
            last
            and word["text"] in ("2", "3")
            and word["bottom"] < last["bottom"] - 2
            and 0 <= word["x0"] - last["x1"] + 1 < 2
        ):
            last |= {"text": last["text"] + {"2": "²", "3": "³"}[word["text"]], "x1": word["x1"]}
        else:
            words.append(word)
    return words


def _pieces(words: list[Word]) -> Iterator[str]:
    """Each word after a space, a new line, or a blank line where the gap is wide."""
    for before, word in zip([None, *words], words, strict=False):
        if before:
            height = min(item["bottom"] - item["top"] for item in (before, word))
            drop = word["top"] - before["bottom"]
            if word["bottom"] > before["top"] + height / 3 and drop < -height / 3:
                yield "\t" if word["x0"] - before["x1"] > height and before["text"].isdigit() else " "
            else:
                yield "\n" if -height < drop < 0.9 * height else "\n\n"
        yield word["text"]


def read_pdf(content: bytes) -> Sheet:
    refuse_past_limits(content)
    try:
        document = pdfplumber.open(io.BytesIO(content))
    except PdfminerException as error:
        if isinstance(error.args[0], PDFPasswordIncorrect):
            raise InputError("It is locked with a password. Save a copy without one.") from None
        raise
    refuse_too_many_pages(len(document.pages))
    pages, scans = [], []
    for page in document.pages:
        pages.append("".join(_pieces(_words(page))))
        scans += [str(page.page_number)] * bool(len(pages[-1]) < 40 and page.images)
        page.close()
    if not any(map(str.strip, pages)) or len(scans) == len(pages):
        raise InputError("It is a scan or a picture, with no text layer. Run it through OCR, or paste its problems.")
    if sum(page.count("(cid:") for page in pages) > 20:
        raise InputError(
            "Its fonts do not say which letters they show, so its text cannot be read. Run it through OCR."
        )
    sheet = split("\f".join(pages))
    warnings = [f"These pages are scans with no text, and were left out: {', '.join(scans)}."] * bool(scans)
    return Sheet(sheet.items, sheet.title, sheet.left_out, (*sheet.warnings, *warnings))
