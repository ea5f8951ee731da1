"""Holds a PDF against the limits before it is read. PDFium's plain text comes far quicker than each word's place."""

import re
import threading
import zlib
from contextlib import closing, suppress
from functools import cache

import pypdfium2

from explainer.worksheets.openings import problems_in, refuse_by_opening
from explainer.worksheets.sheet import MAX_BYTES, MAX_PROBLEMS, Sheet, TooLong, refuse_too_large
from explainer.worksheets.splitting import split

_OPENING = 8  # pages
_STREAM = re.compile(rb"(?<!end)stream[ \t]*(?:\r\n?|\n)")
_CHUNK = 16_384  # bytes; zlib copies whatever it is given past a stream's end
_PDFIUM = threading.Lock()  # it cannot be used by two threads at once, even for different files


def _refuse_too_large_unpacked(content: bytes) -> None:
    """Both libraries unpack with no limit. Pictures are never unpacked, so they do not count."""
    size = start = 0
    for stream in _STREAM.finditer(content):
        head, start = content[start : stream.start()].rpartition(b"obj")[2], stream.end()
        if re.search(rb"/Width\b", head):
            continue
        unpacker, place = zlib.decompressobj(), start
        with suppress(zlib.error):
            while not unpacker.eof and place < len(content):
                size += len(unpacker.decompress(content[place : (place := place + _CHUNK)], MAX_BYTES + 1 - size))
                refuse_too_large(size, " once unpacked")


def refuse_too_many_pages(pages: int) -> None:
    if pages > MAX_PROBLEMS:
        raise TooLong(f"It has more than {MAX_PROBLEMS:,} pages, which is the limit.")


def refuse_past_limits(content: bytes) -> None:
    """What is wrong with a file that PDFium cannot open is left to the reader to say."""
    _refuse_too_large_unpacked(content)
    with _PDFIUM, suppress(pypdfium2.PdfiumError), pypdfium2.PdfDocument(content) as document:

        @cache
        def text_of(index: int) -> str:
            with closing(document[index]) as page:
                return str(page.get_textpage().get_text_range())

        def read_opening(pages: int) -> Sheet:
            return split("\f".join(map(text_of, range(pages))))

        refuse_too_many_pages(len(document))
        refuse_by_opening(read_opening, _OPENING, len(document))
        problems_in(read_opening, len(document))
