import datetime
import json
import zipfile
import zlib

import docx
import openpyxl
import pytest
import xlsxwriter
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls, qn
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure

from explainer.worksheets.files import read_file
from model.errors import InputError

A = "Zoë has £12, and she finds £7 more. How much does she have now?"
B = "A jug holds 2.5 litres; Sam fills 4 jugs. How many litres does he use?"
BOTH = [(A, "19"), (B, "10")]


@pytest.fixture
def read(tmp_path):
    def read_saved(name, content=None):
        if content is not None:
            (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return [(item.text, item.answer) for item in read_file(tmp_path / name).items]

    return read_saved


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", f'question,answer\n"{A}",19\n{B},10\n'),
        ("a.CSV", f' PROBLEM ; Correct Answer\r\n\r\n{A};19\r\n;\r\n"{B}";10'),
        ("a.csv", f'sep=;\nWeek 3;;\n\nQuestion;Text;Answer\n1;{A};19\n2;"{B}";10'),
        ("a.csv", f'"{A}",19\n{B},10'),
        ("a.tsv", f"Answer\tQuestion\tMarks\n19\t{A}\t2\n10\t{B}\t2"),
        ("a.md", f"# Week 3\n\n| # | Question | Answer |\n|---|---|---|\n| 1 | {A} | 19 |\n| 2 | {B} | 10 |"),
        ("a.txt", f"1. {A}\n2. {B}\nAnswers\n1. 19\n2. 10"),
        (
            "a.jsonl",
            "\n\n".join(json.dumps({"text": text, "answer": float(key)}, ensure_ascii=False) for text, key in BOTH),
        ),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_text_formats(read, name, content, encoding):
    assert read(name, content.encode(encoding)) == BOTH


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (f"序号,题目内容,参考答案\n1,{B},10", [(B, "10")]),
        (f"Question,Option A,Option B,Answer\n{B},8,10,B", [(B, "10")]),
        (f"Question,Working,Answer\n{B},____,____ litres", [(B, None)]),
        (
            f"No,Question,Answer\n1,A box has 6 eggs.,\n1a,How many are in 2?,12\nb),And in 3?,18\n2,{B},10",
            [("A box has 6 eggs. How many are in 2?", "12"), ("A box has 6 eggs. And in 3?", "18"), (B, "10")],
        ),
    ],
)
def test_harder_tables(read, content, expected):
    assert read("a.csv", content) == expected


@pytest.mark.parametrize("header", ["", "Question\n"])
def test_one_column_keeps_its_commas(read, header):
    assert read("a.csv", f"{header}{A}\n{B}") == [(A, None), (B, None)]


def test_utf_8_is_never_taken_for_another_encoding(read):
    assert (
        read("a.jsonl", '{"text": "Naë Bôlö-Loçnôdö"}\n{"text": "A jug holds 2 litres."}')[0][0] == "Naë Bôlö-Loçnôdö"
    )


def test_chinese_as_excel_saves_it(read):
    assert read("a.csv", "题目,答案\n小明有5个苹果，吃了2个，还剩几个？,3".encode("gbk")) == [
        ("小明有5个苹果，吃了2个，还剩几个？", "3")
    ]


def test_a_workbook(read, tmp_path):
    book = openpyxl.Workbook()
    sheet = book.create_sheet("Problems")
    for row in (
        ["Week 3"],
        [],
        [None, "QUESTION", "Answer"],
        [None, A, 19.0],
        [],
        [None, B, 0.35],
        [None, B, 0.1 + 0.2],
    ):
        sheet.append(row)
    sheet.append([None, B, datetime.date(2026, 3, 4)])
    sheet["C6"].number_format = "0%"
    book.save(tmp_path / "a.xlsx")
    assert read("a.xlsx") == [(A, "19"), (B, "35%"), (B, "0.3"), (B, "a date or a time in that cell")]


def test_a_workbook_with_a_merged_story_a_key_and_notes(tmp_path):
    book = openpyxl.Workbook()
    for row in (["No", "Story", "Question"], [1, "A box has 6 eggs.", "How many are in 2?"], [2, None, "And in 3?"]):
        book.active.append(row)
    book.active.append([3, None, A, "=1+1"])
    book.active.merge_cells("B2:B3")
    key = book.create_sheet("Answers")
    for row in (["No", "Answer"], [1, 12], [2, 18], [3, 19]):
        key.append(row)
    book.create_sheet("Read me").append(["These 3 problems are for the lesson on Monday."])
    book.save(tmp_path / "a.xlsx")
    sheet = read_file(tmp_path / "a.xlsx")
    assert [(item.text, item.answer) for item in sheet.items] == [
        ("A box has 6 eggs. How many are in 2?", "12"),
        ("A box has 6 eggs. And in 3?", "18"),
        BOTH[0],
    ]
    assert "formulas with no value" in sheet.warnings[0] and "Read me" in sheet.warnings[1]


def test_a_workbook_that_stores_its_texts_as_excel_does(read, tmp_path):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_row("A1", ["Question", "Answer"])
        sheet.write_rich_string("A2", A[:8], book.add_format({"bold": True}), A[8:])
        sheet.merge_range("B2:B3", "19", book.add_format())
        sheet.write("A3", A)
        sheet.write_row("A4", [B, 10])
    assert read("a.xlsx") == [BOTH[0], *BOTH]


def test_words_hidden_text_and_text_boxes(read, tmp_path):
    document = docx.Document()
    document.add_paragraph(A).add_run(" She has 19.").font.hidden = True
    box = f"<w:txbxContent><w:p><w:r><w:t>{B}</w:t></w:r></w:p></w:txbxContent>"
    spaces = f'{nsdecls("w")} xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006"'
    both_ways = f"<mc:Choice>{box}</mc:Choice><mc:Fallback>{box}</mc:Fallback>"
    document.add_paragraph().add_run()._r.append(
        parse_xml(f"<mc:AlternateContent {spaces}>{both_ways}</mc:AlternateContent>")
    )
    document.save(tmp_path / "a.docx")
    assert read("a.docx") == [(A, None), (B, None)]


def test_a_table_and_parts_in_a_word_problem(read, tmp_path):
    document = docx.Document()
    document.add_paragraph("A stall sold pens.", "List Number")
    for cell, text in zip(document.add_table(2, 2)._cells, ("Monday", "Friday", "12", "8"), strict=True):
        cell.text = text
    questions = ["How many did it sell in all?", "How many more on Monday?"]
    for question in questions:
        document.add_paragraph(question, "List Number 2")
    document.save(tmp_path / "a.docx")
    assert read("a.docx") == [(f"A stall sold pens. Monday: 12; Friday: 8. {text}", None) for text in questions]


def test_circled_numbering_in_word(tmp_path):
    document = docx.Document()
    for level in document.part.numbering_part.element.xpath(".//w:lvl"):
        level.find(qn("w:numFmt")).set(qn("w:val"), "decimalEnclosedCircle")
        level.find(qn("w:lvlText")).set(qn("w:val"), "%1")
    document.add_paragraph("1. A box has 6 eggs.")
    for question in ("How many are in 2?", "How many are in 3?"):
        document.add_paragraph(question, "List Number")
    document.save(tmp_path / "a.docx")
    assert [item.label for item in read_file(tmp_path / "a.docx").items] == ["1(1)", "1(2)"]


def test_words_numbering_and_equations(read, tmp_path):
    document = docx.Document()
    document.add_heading("Fractions 2")
    document.add_paragraph("Name: ______")
    document.add_paragraph(A, "List Number")
    paragraph = document.add_paragraph("A cake needs 2", "List Number")
    top, bottom = (f"<m:r><m:t>{digit}</m:t></m:r>" for digit in "34")
    space = 'xmlns:m="http://schemas.openxmlformats.org/officeDocument/2006/math"'
    paragraph._p.append(parse_xml(f"<m:oMath {space}><m:f><m:num>{top}</m:num><m:den>{bottom}</m:den></m:f></m:oMath>"))
    paragraph.add_run(" cups of flour for a tin of 300 cm")
    paragraph.add_run("2").font.superscript = True
    paragraph.add_run(". How much do 4 cakes need?")
    document.add_heading("Answers")
    table = document.add_table(2, 2)
    for cell, text in zip(table._cells, ("2", "11", "1", "19"), strict=True):
        cell.text = text
    document.save(tmp_path / "a.docx")
    cake = "A cake needs 2 3/4 cups of flour for a tin of 300 cm². How much do 4 cakes need?"
    assert read("a.docx") == [(A, "19"), (cake, "11")]


def test_a_pdf_from_a_browser(read, tmp_path, page):
    half = "<math><mfrac><mn>3</mn><mn>4</mn></mfrac></math>"
    page.set_content(
        f"<h1>Week 3</h1><p>Name: ______</p><ol style='columns: 2; font-family: DejaVu Sans'><li>{A}<li>{B}"
        f"<li>Ivy eats {half} of 20 grapes. How many does she eat?<li>{A}</ol>"
        "<h2 style='break-before: page'>Answer key</h2><ol><li>19<li>10<li>15<li>19</ol>"
    )
    page.pdf(path=tmp_path / "a.pdf", display_header_footer=True, margin={"top": "2cm", "bottom": "2cm"})
    assert read("a.pdf") == [*BOTH, ("Ivy eats 3/4 of 20 grapes. How many does she eat?", "15"), BOTH[0]]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.doc", b"\xd0\xcf\x11\xe0", r"old \.doc"),
        ("a.docx", b"\xd0\xcf\x11\xe0", r"old \.doc"),
        ("a.docx", "words", "damaged"),
        ("a.pdf", "words", "damaged"),
        ("a.png", "x", "kind of file"),
        ("a.txt", " \n", "empty"),
        ("a.txt", "Week 3\nName: ____", "No problems"),
        ("a.txt", bytes(range(256)), "not text"),
        pytest.param("a.txt", b"x" * 20_000_001, "20 MB", id="large"),
        ("a.csv", "Question,Answer\n,3", "No problems"),
        ("a.csv", "name,score\nAnn,3", "no question column"),
        ("a.csv", f'question,problem\n"{A}",{B}', "could each hold"),
        ("a.csv", f"question,answer\n{A},19", "more cells"),
        ("a.csv", f'question,answer\n"{B},10\n{B},10\n', "quote"),
        ("a.jsonl", '{"text": "a"}\n{"text"', "Line 2 is not JSON"),
        ("a.jsonl", '{"question": "a"}', 'no "text"'),
        ("missing.txt", None, "cannot be opened"),
    ],
)
def test_a_refusal_names_its_cause(read, name, content, cause):
    with pytest.raises(InputError, match=cause):
        read(name, content)


def test_a_scan_is_named(read, tmp_path):
    figure = Figure()
    figure.figimage([[0, 1], [1, 0]])
    with PdfPages(tmp_path / "a.pdf") as document:
        document.savefig(figure)
    with pytest.raises(InputError, match="scan"):
        read("a.pdf")


def test_the_limit_holds_once_unpacked(read, tmp_path):
    with zipfile.ZipFile(tmp_path / "a.docx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("word/document.xml", b" " * 20_000_001)
    packed = zlib.compress(b" " * 20_000_001)
    (tmp_path / "a.pdf").write_bytes(
        b"%%PDF-1.4\n1 0 obj<</Type/Catalog>>endobj\n"
        b"2 0 obj<</Length %d/Filter/FlateDecode>>stream\n%b\nendstream\nendobj\n"
        b"trailer\n<</Root 1 0 R>>\n%%%%EOF" % (len(packed), packed)
    )
    for name in ("a.docx", "a.pdf"):
        with pytest.raises(InputError, match="20 MB once unpacked"):
            read(name)
