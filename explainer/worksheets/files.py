"""Reads a worksheet file of any of the formats, or says why it cannot."""

import io
import json
import zipfile
from dataclasses import replace
from pathlib import Path

import charset_normalizer

from explainer.worksheets.readers.pdf import read_pdf
from explainer.worksheets.readers.spreadsheets import read_delimited, read_pasted
from explainer.worksheets.readers.word import read_word
from explainer.worksheets.readers.workbook import read_workbook
from explainer.worksheets.sheet import MAX_BYTES, Item, Sheet, refuse_too_large, refuse_too_many
from model.errors import InputError

SUFFIXES = (".txt", ".md", ".csv", ".tsv", ".xlsx", ".docx", ".pdf", ".jsonl")
_SAVE_AS = {".doc": ".docx", ".rtf": ".docx", ".odt": ".docx", ".pages": ".docx", ".xls": ".xlsx", ".ods": ".xlsx"}
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"
_ENCODINGS = ["utf_8", "utf_16", "cp1252", "gb18030"]  # what Notepad and Excel write, in English and in Chinese


def _decoded(content: bytes) -> str:
    readings = charset_normalizer.from_bytes(content, cp_isolation=_ENCODINGS, threshold=1)
    text = min(readings, key=lambda reading: reading.encoding != "utf_8", default="\0")  # valid UTF-8 is no accident
    if "\0" in str(text):
        raise InputError("It is not text. Save it as UTF-8 text.")
    return str(text)


def _json_item(line: str) -> Item:
    try:
        entry = json.loads(
            line, parse_float=lambda written: f"{float(written):.12f}".rstrip("0").rstrip("."), parse_int=str
        )
    except (ValueError, RecursionError):
        raise InputError("is not JSON") from None
    fields = {key.strip().lower(): value for key, value in entry.items()} if isinstance(entry, dict) else {}
    if not isinstance(fields.get("text"), str):
        raise InputError('has no "text". Each line should be like {"text": "…", "answer": 5}')
    for name in ("answer", "expression"):
        if not isinstance(fields.get(name), str | None):
            raise InputError(f'has an "{name}" that is neither text nor a number')
    answer, expression = ((fields.get(name) or "").strip() or None for name in ("answer", "expression"))
    return Item(fields["text"], answer, expression)


def _read_json_lines(text: str) -> Sheet:
    items = []
    for number, line in enumerate(io.StringIO(text, newline=None), 1):
        try:
            items += [_json_item(line)] if line.strip() else []
        except InputError as error:
            raise InputError(f"Line {number} {error}.") from None
        refuse_too_many(len(items))
    return Sheet(tuple(items))


def _read_document(content: bytes, suffix: str) -> Sheet:
    try:
        if suffix == ".pdf":
            return read_pdf(content)
        with zipfile.ZipFile(io.BytesIO(content)) as archive:  # which never unpacks more than an entry declares
            refuse_too_large(sum(entry.file_size for entry in archive.infolist()), " once unpacked")
        return read_word(content) if suffix == ".docx" else read_workbook(content)
    except InputError:
        raise
    except Exception as error:  # on a damaged file these libraries raise every kind
        raise InputError(f"It is damaged, or is not really a {suffix} file. Open it and save it again.") from error


def _read(content: bytes, suffix: str) -> Sheet:
    refuse_too_large(len(content))
    if suffix in _SAVE_AS:
        age = "the old" if suffix in (".doc", ".xls") else "the"
        raise InputError(f"It is in {age} {suffix} format, which cannot be read. Save it as {_SAVE_AS[suffix]}.")
    if suffix not in SUFFIXES:
        raise InputError(f"This kind of file cannot be read. Use one of {', '.join(SUFFIXES)}.")
    if not content.strip():
        raise InputError("It is empty.")
    if content.startswith(_OLD_OFFICE):
        raise InputError(
            "It is an old .doc or .xls file, or is locked with a password. Save it as a plain .docx or .xlsx."
        )
    if suffix in (".pdf", ".docx", ".xlsx"):
        return _read_document(content, suffix)
    if content.startswith((b"PK\x03\x04", b"%PDF", b"{\\rtf")):
        raise InputError(f"It is a document or a spreadsheet with the wrong ending, not a {suffix} file.")
    if suffix == ".jsonl":
        return _read_json_lines(_decoded(content))
    if suffix in (".csv", ".tsv"):
        return read_delimited(_decoded(content), "," if suffix == ".csv" else "\t")
    return read_pasted(_decoded(content))


def read_content(name: str, content: bytes) -> Sheet:
    """Where the file gives no title, its name is the title."""
    try:
        sheet = _read(content, Path(name).suffix.lower())
    except InputError as error:
        raise type(error)(f"{name}: {error}") from error.__cause__
    return replace(sheet, title=sheet.title or Path(name).stem[:200])


def read_file(path: Path) -> Sheet:
    try:
        with path.open("rb") as file:
            content = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise InputError(f"{path.name} cannot be opened: {error.strerror}.") from None
    return read_content(path.name, content)
