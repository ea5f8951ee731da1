import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from explainer.worksheets import splitting
from explainer.worksheets.readers.spreadsheets import read_pasted
from explainer.worksheets.sheet import Item, as_draft, from_draft
from model.errors import InputError

A = "Mia has 12 shells. She finds 7 more on the beach. How many shells does she have now?"
B = "A jug holds 2.5 litres. Mr. Okoro fills 4 jugs. How many litres does he use?"
C = "A field is 30 m long and 18 m wide. Find its area."
STORY = "A box holds 24 crayons and costs $6."
FIRST, SECOND = "How many crayons are in 3 boxes?", "What do 5 boxes cost?"
PARTS = [f"{STORY} {FIRST}", f"{STORY} {SECOND}"]
JIA, YI = "果园里有桃树45棵，梨树比桃树多18棵。梨树有多少棵？", "3个同学平均分24本书，每人分几本？"


def texts(pasted):
    return [item.text for item in read_pasted(pasted).items]


@pytest.mark.parametrize(
    "marker",
    ["{}. ", "{}) ", "({}) ", "Q{}. ", "Question {}: ", "Problem {}\n", "#{} ", "{}.\t", "**{}.** ", "- ", "• ", ""],
)
@pytest.mark.parametrize("gap", ["\n", "\n\n", "\r\n", "\nAnswer: ________\n\n"])
def test_markers_and_gaps(marker, gap):
    sheet = gap.join(marker.format(number) + text for number, text in enumerate((A, B, C), 1))
    assert texts(sheet) == [A, B, C]


@given(st.integers(12, 90), st.sampled_from(["{}. ", "{}) ", "* ", ""]), st.sampled_from(["", "   "]))
def test_wrapping_changes_nothing(width, marker, indent):
    problems = [A, "Ben had some stamps. He gave away 9 and now has 2. How many did he have at first?", B, C]
    lines = (
        textwrap.fill(marker.format(n) + text, width, subsequent_indent=indent) for n, text in enumerate(problems, 1)
    )
    assert texts(("\n" if marker else "\n\n").join(lines)) == problems


def test_the_furniture_of_a_page_is_left_out():
    sheet = read_pasted(
        f"Grade 4 Word Problems: Set 2\nName: __________  Date: ______\nSolve each problem. Show your work.\n\n"
        f"1. {A}\n\nPage 1 of 2\n\nName: ______\n"
        f"Part B: Measures\n2. {B[:40]}\n\n- 2 -\n\n{B[40:]}\n\nChallenge\n3. {C}\n\n3\n"
    )
    assert [" ".join(item.text.split()) for item in sheet.items][::2] == [A, C] and len(sheet.items) == 3
    assert sheet.title == "Grade 4 Word Problems: Set 2" and "Challenge" in sheet.left_out


@pytest.mark.parametrize(
    "sheet",
    [
        f"1. {STORY}\n(a) {FIRST}\n(b) {SECOND}\n2. {A}",
        f"1. {STORY}\n\n   a) {FIRST}\n\n   b) {SECOND}\n\n2. {A}",
        f"1. {STORY} (a) {FIRST} (b) {SECOND}\n2. {A}",
        f"1. {STORY}\n- {FIRST}\n- {SECOND}\n2. {A}",
        f"1. {STORY}\n(i) {FIRST}\n(ii) {SECOND}\n2. {A}",
        f"{STORY}\na. {FIRST}\nb. {SECOND}\n\n{A}",
        f"Use this for questions 1-2. {STORY}\n1. {FIRST}\n2. {SECOND}\n3. {A}",
    ],
)
def test_parts_get_their_story(sheet):
    assert texts(sheet) == [*PARTS, A]


@pytest.mark.parametrize(
    "key",
    [
        "Answer Key\n1. 19\n2a. 72\n2b. $30",
        "## Answers\n\n1) 19  2) (a) 72 (b) $30",
        "Answers: 1. 19; 2a. 72; 2b. $30",
        "ANSWER KEY\n1. 12 + 7 = 19\n2.\n a) 72\n b) $30",
        "Answers\n19\n72\n$30",
        "Answers: 19, 72, $30",
        "Answers and working\n1. 12 + 7 = 19, so that is her total.\n2a. 3 × 24 = 72\n2b. $30",
        "-----\n1. 19\n2a. 72\n2b. $30",
        "## Key\n\n| Q | Answer |\n|---|---|\n| 1 | 19 |\n| 2a | 72 |\n| 2b | $30 |",
        "## Key\n\n| Question | 1 | 2a | 2b |\n|---|---|---|---|\n| Answer | 19 | 72 | $30 |",
    ],
)
def test_a_key_at_the_end(key):
    items = read_pasted(f"1. {A}\n2. {STORY}\n(a) {FIRST}\n(b) {SECOND}\n\n{key}").items
    assert [(item.label, item.answer) for item in items] == [("1", "19"), ("2a", "72"), ("2b", "$30")]


@pytest.mark.parametrize("heading", ["参考答案与解析\n", "【答案】", "答案："])
def test_a_chinese_key(heading):
    sheet = f"1．一盒有24支笔。（1）3盒有多少支？（2）5盒有多少支？\n2．{JIA}\n"
    sheet += f"{heading}1．（1）72（2）120\n2．45+18=63（棵）"
    assert [item.answer for item in read_pasted(sheet).items] == ["72", "120", "63（棵）"]


def test_a_blank_is_no_answer():
    assert [item.answer for item in read_pasted(f"1. {A}\n2. {B}\nAnswers\n1. ____\n2. ____ litres").items] == [
        None
    ] * 2


def test_a_key_that_does_not_fit_is_named_and_not_guessed():
    sheet = read_pasted(f"1. {A}\n2. {B}\n3. {C}\nAnswers\n19\n540")
    assert [item.answer for item in sheet.items] == [None] * 3 and "2 answers for 3 problems" in sheet.warnings[0]


@pytest.mark.parametrize(
    ("sheet", "expected"),
    [
        (f"{C}\nRound to the nearest metre.\n{A}", [f"{C} Round to the nearest metre.", A]),
        (f"{STORY}\n\n{FIRST}\n\n{A}", [PARTS[0], A]),
        (f"1. {A}\nA. 5\nB. 19\nC. 84\n2. {B}", [A, B]),
        (f"1. {A} 2. {B}", [A, B]),
        (f"1 {A}\n2 {B}", [A, B]),
        (f"1.1 {A}\n1.2 {B}\n2.1 {C}", [A, B, C]),
        (f"1.{A}\n2.15 birds sit. 3 fly off. How many stay?", [A, "15 birds sit. 3 fly off. How many stay?"]),
        (f"Part A - Adding\n1. {A}\nPart B: Round to the nearest 10.\n1. {B}", [A, f"{B} Round to the nearest 10."]),
        (f"---\ntitle: Week 3\n---\n<!-- for class 4 -->\n- {A}\n- {B}", [A, B]),
        (f"Time allowed: 20 minutes\n1. {A}\nShe has ____ shells.\nTotal: ____ / 6\nParent signature: ____", [A]),
        (f"Example: {A}\n12 + 7 = 19\n\n1. {B}\nRemember to hand this in by 9 on Monday.", [A, B]),
        (
            "1. Here are the sales.\n\n| Day | Pens |\n|---|---|\n| Monday | 12 |\n| Friday | 8 |\n\nHow many in all?",
            ["Here are the sales. Monday: 12; Friday: 8. How many in all?"],
        ),
        (f"1. {JIA}\n答：梨树有（  ）棵。\n2. {YI}\n【答案】8\n【解析】24÷3=8\n家长签字：", [JIA, YI]),
        (
            "1. Ana buys:\n- 3 pens\n- 4 books\nHow many things is that?",
            ["Ana buys: 3 pens, 4 books How many things is that?"],
        ),
        (f"1. Sam has 3 red hats and 4 blue hats.\n2. {A}", ["Sam has 3 red hats and 4 blue hats.", A]),
        (f"三年级数学练习\n姓名：____\n一、解决问题。（每题5分）\n1、{JIA[:9]}\n{JIA[9:]}\n2.{YI}", [JIA, YI]),
        (f"一、{JIA}\n二、{YI}", [JIA, YI]),
        (f"1. {A} (2 marks)\n2. {B} [1]\n$ ........ [2]\n3.（5分）{JIA}", [A, B, JIA]),
        (f"1. {A}\n\nChallenge: {B}", [A, B]),
        (f"Card 1\n{A}\nCard 2\n{B}", [A, B]),
        (f"## Problem 1: The Beach\n\n{A}\n\n## Problem 2: Jugs\n\n{B}", [A, B]),
        (f"- Work in pencil.\n- Hand in by 9 am.\n\n1. {STORY}\n- {FIRST}\n- {SECOND}", PARTS),
        (f"I can solve problems up to 100.\n1. {A}\n\nHow did you find this work? Easy / Hard", [A]),
        (f"学校____ 班级____\n1. {JIA}", [JIA]),
        (f"1 36 hens sit. 3 go. How many stay?\n2 {A}", ["36 hens sit. 3 go. How many stay?", A]),
        (
            f"{STORY}\n\n1. {FIRST}\n2. What does a crayon cost?\n3. {A}",
            [PARTS[0], f"{STORY} What does a crayon cost?", A],
        ),
        pytest.param("-\n" * 100_000 + f"\n1. {A}", [A], id="dashes"),
        (f"① {JIA}\n② {YI}", [JIA, YI]),
        (
            "1. 一盒有24支笔。\n（1）3盒有多少支？\n（2）5盒有多少支？",
            ["一盒有24支笔。3盒有多少支？", "一盒有24支笔。5盒有多少支？"],
        ),
    ],
)
def test_harder_layouts(sheet, expected):
    assert texts(sheet) == expected


@pytest.mark.parametrize(
    ("sheet", "expected"),
    [
        (f"1. {A}\nA. 5\nB. 19\n2. {B}\nA. 6  B. 8  C. 10\nAnswers\n1. B\n2. C", ["19", "10"]),
        (f"1. {A}\na) 5\nb) 19\nAnswer: b", ["19"]),
        (f"1. {A}\nSolution: 12 + 7\nAnswer: 19\n2. {B}\nAnswer: 10\nSolution: 4 × 2.5", ["19", "10"]),
        (f"例1 {JIA}\n解：45+10=55\n55+8=63\n例2 {YI}\n解：24÷3=8\n答：8本。", ["63", "8本"]),
        (f"一、{JIA}\n二、一盒有24支笔。\n（1）3盒有多少支？\n答案：\n一、63\n二、（1）72", ["63", "72"]),
        (f"一、基础题\n1. {JIA}\n二、提高题\n1. {YI}\n答案：\n一、1. 63\n二、1. 8", ["63", "8"]),
        (f"1.{JIA}\n2.{YI}\n参考答案\n1.45+18=63\n2.24÷3=8", ["63", "8"]),
        (f"1. {A}\n2. {B}\n3. {C}\nAnswers\n1.5\n8\n2.25", ["1.5", "8", "2.25"]),
        (f"1. {A}\nAnswers\n1. {A}\n12 + 7 = 19\n\n2", ["19"]),
        (f"{A}\n{B}\nAnswers\n1.5\n2.5", ["1.5", "2.5"]),
        (
            f"1. {STORY} Ben has 2. {SECOND}\n2. {A}\nAnswers\n1. {STORY} Ben has 2. {SECOND}\n30\n2. {A} 19",
            ["30", "19"],
        ),
    ],
)
def test_harder_answers(sheet, expected):
    assert [item.answer for item in read_pasted(sheet).items] == expected


def test_an_answer_beside_its_problem():
    items = read_pasted(f"1. {A}\nAnswer: 19 shells\n2. {B} (Ans: 10)").items
    assert [(item.text, item.answer) for item in items] == [(A, "19 shells"), (B, "10")]


def test_the_limit_on_problems():
    sheet = "".join(f"{number}. {A}\n" for number in range(1, 2001))
    assert len(texts(sheet)) == 2000
    with pytest.raises(InputError, match="2,000 problems"):
        read_pasted(f"{sheet}2001. {A}")


def test_a_draft_reads_back_and_is_mended_with_blank_lines():
    items = (Item(A, "19", None, "1a"), Item(B, None, "2.5*4"))
    assert from_draft(as_draft(items)).items == items
    assert [item.text for item in from_draft(f"{STORY}\n{FIRST}\n \n{A}").items] == [PARTS[0], A]


@given(
    st.lists(st.sampled_from([*"1a(.)?-#\n\t\f _①一、|", "Answers", A, "12", "Name:", "\n\n", "1. ", "(a) ", "Part A"]))
)
def test_any_text_is_split_or_refused(pieces):
    try:
        assert all(isinstance(text, str) for text in texts("".join(pieces)))
    except InputError as error:
        assert str(error)


def test_far_too_many_problems_are_refused_from_the_opening_alone(monkeypatch):
    read, tidy = [], splitting.tidy_lines
    monkeypatch.setattr(splitting, "tidy_lines", lambda text: read.append(len(text)) or tidy(text))
    text = "".join(f"{number}. Ann has 12 pens and buys 3 more. How many has she now?\n" for number in range(1, 50_000))
    with pytest.raises(InputError, match="more than 2,000 problems"):
        read_pasted(text)
    assert sum(read) < len(text) / 10


def test_the_most_problems_are_still_read_when_they_are_long():
    story = "Ann has 12 pens. " + "She keeps them in the drawer of her desk. " * 7 + "How many are left if 3 go?"
    items = read_pasted("".join(f"{number}. {story}\n" for number in range(1, 2001))).items
    assert [item.text for item in items] == [story] * 2000


def test_lines_that_never_end_a_problem_are_kept_in_bounded_pieces():
    line = "Ann has 12 pens and buys 3 more. How many has she now? 7"
    texts = [item.text for item in read_pasted(f"{line}\n" * 1000).items]
    assert " ".join(texts) == " ".join([line] * 1000) and max(map(len, texts)) < 21_000


def test_a_problem_is_found_after_a_long_opening_with_none(monkeypatch):
    monkeypatch.setattr(splitting, "_OPENING", 100)
    assert [item.text for item in read_pasted("Name: ________\n\n" * 30 + A).items] == [A]
