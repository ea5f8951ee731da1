import io
import zipfile
import zlib

import docx
import pytest
import xlsxwriter
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from explainer.worksheets import lines
from explainer.worksheets.files import read_file
from explainer.worksheets.openings import problems_in, refuse_by_opening
from explainer.worksheets.readers import word
from explainer.worksheets.readers.pdf_limits import refuse_past_limits
from explainer.worksheets.sheet import Item, Sheet
from model.errors import InputError

PROBLEM = "Ann has 12 pens and buys 3. How many has she?"
# A fault that would be named instead, if the end of the file were read.
TWO_QUESTION_COLUMNS = [["Question", "Problem"], [PROBLEM, PROBLEM]]


def add_table(document, rows):
    table = document.add_table(0, len(rows[0]))
    for row in rows:
        for cell, text in zip(table.add_row().cells, row, strict=True):
            cell.text = text


@pytest.mark.parametrize("each", [1, 7, 300])
def test_little_more_is_read_than_passes_the_limit(each):
    lengths = []

    def read_opening(length):
        lengths.append(length)
        return Sheet((Item(PROBLEM),) * (length // each))

    with pytest.raises(InputError, match="2,000 problems"):
        refuse_by_opening(read_opening, 100, 10**9)
    assert sum(lengths) < 2 * 2000 * each


@pytest.mark.parametrize("in_a_table", [False, True])
def test_a_long_word_file_is_read_whole_or_refused_by_its_opening(tmp_path, in_a_table):
    def add(count):
        if in_a_table:
            add_table(document, [["Question"]] + [[PROBLEM]] * count)
        else:
            for _ in range(count):
                document.add_paragraph(PROBLEM)

    document, path = docx.Document(), tmp_path / "a.docx"
    add(2000)
    document.save(path)
    assert len(read_file(path).items) == 2000
    add(1200)
    add_table(document, TWO_QUESTION_COLUMNS)
    document.save(path)
    with pytest.raises(InputError, match="2,000 problems"):
        read_file(path)


def test_a_word_file_can_be_cut_anywhere(tmp_path, monkeypatch):
    document = docx.Document()
    document.add_heading("Week 3")
    document.add_paragraph(PROBLEM, "List Number")
    add_table(document, [["Day", "Pens", "Caps"], ["Monday", "12", "4"], ["Friday", "8", "2"]])
    add_table(document, [["Question", "Answer"], [PROBLEM, "15"]])
    document.save(path := tmp_path / "a.docx")
    whole, counts = read_file(path), []

    def try_every_opening(read_opening, _, length):
        counts.extend(problems_in(read_opening, size) for size in range(0, length, 70))

    monkeypatch.setattr(word, "refuse_by_opening", try_every_opening)
    assert read_file(path) == whole
    assert (counts[0], counts[-1]) == (0, len(whole.items))


@pytest.mark.parametrize(
    ("text", "count", "cause"),
    [("word", 80_001, "80,000 lines"), ("é" * 4001, 2000, "more text")],
    ids=["lines", "text"],
)
@pytest.mark.parametrize("ending", ["", '<w:bookmarkEnd w:id="1"/>'])
def test_a_word_file_is_measured_before_it_is_parsed(tmp_path, text, count, cause, ending):
    docx.Document().save(empty := io.BytesIO())
    body = "<w:body><never-closed>" + f"<w:p><w:r><w:t>{text}</w:t></w:r>{ending}</w:p>" * count
    with zipfile.ZipFile(empty) as parts, zipfile.ZipFile(tmp_path / "a.docx", "w") as filled:
        for name in parts.namelist():
            filled.writestr(name, parts.read(name).replace(b"<w:body>", body.encode()))
    with pytest.raises(InputError, match=cause):
        read_file(tmp_path / "a.docx")


def test_a_workbooks_sheets_are_counted_together(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        for rows in [[["Question"]] + [[PROBLEM]] * 1001] * 2 + [TWO_QUESTION_COLUMNS]:
            sheet = book.add_worksheet()
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
    with pytest.raises(InputError, match="2,000 problems"):
        read_file(tmp_path / "a.xlsx")


def test_a_pdf_is_counted_before_it_is_read(page):
    def printed(problems):
        page.set_content(f"<ol>{f'<li>{PROBLEM}' * problems}</ol><h2>Answers</h2><ol>{'<li>15' * problems}</ol>")
        return page.pdf(display_header_footer=True, margin={"top": "2cm", "bottom": "2cm"})

    refuse_past_limits(printed(2000))
    with pytest.raises(InputError, match="2,000 problems"):
        refuse_past_limits(printed(2001))
    page.set_content("<p style='break-after: page'>.</p>" * 2001)
    with pytest.raises(InputError, match="2,000 pages"):
        refuse_past_limits(page.pdf())


@pytest.mark.parametrize(("comment", "opening"), [(b"% packed\n", b""), (b"", b"endstream")])
def test_a_pdfs_stream_is_measured_to_its_own_end(comment, opening):
    as_it_is = zlib.compressobj(0)
    packed = as_it_is.compress(opening) + as_it_is.flush(zlib.Z_FULL_FLUSH) + zlib.compress(b" " * 21_000_000)[2:]
    with pytest.raises(InputError, match="once unpacked"):
        refuse_past_limits(b"%%PDF-1.4\n1 0 obj<</Filter/FlateDecode>>%bstream\n%b\nendstream" % (comment, packed))


def test_tracked_changes_do_not_count_as_lines(tmp_path, monkeypatch):
    monkeypatch.setattr(lines, "MAX_LINES", 3)
    document = docx.Document()
    paragraph = document.add_paragraph()
    for added in PROBLEM.split():
        paragraph._p.append(parse_xml(f"<w:ins {nsdecls('w')}><w:r><w:t>{added}</w:t></w:r></w:ins>"))
        paragraph.add_run(" ")
    document.save(tmp_path / "a.docx")
    assert [item.text for item in read_file(tmp_path / "a.docx").items] == [PROBLEM]


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_the_limit_on_lines(tmp_path, line_end):
    (tmp_path / "a.txt").write_bytes(f"word{line_end * 2}".encode() * 80_001)
    with pytest.raises(InputError, match="80,000 lines"):
        read_file(tmp_path / "a.txt")
