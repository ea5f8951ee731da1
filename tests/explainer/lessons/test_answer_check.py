import pytest

from explainer.exports import offline
from explainer.lessons.answer_check import check
from explainer.worksheets.outcome import Outcome, Row
from explainer.worksheets.sheet import Item

PROBLEMS = {
    "pens": (
        "Pens cost $1.25 each. Ravi, who is 9, buys 6 and pays with $10. How much change does he get?",
        "change.change(paid=10, cost=cost.total(price=1.25, quantity=6))",
    ),
    "share": ("Of 12 hens, 9 are brown. What fraction are brown?", "fraction_of.fraction(part=9, whole=12)"),
    "third": ("3 friends share 10 m of rope. How long is each piece?", "total_length.each(total=10, count=3)"),
    "percent": (
        "Of 20 hens, 7 are brown. What percent are brown?",
        "as_percent.percent(fraction=percent_of.rate(part=7, whole=20))",
    ),
    "circle": ("A plate has a radius of 7 cm. What is its area?", "circle_area.area(radius=7)"),
    "vans": ("Each van seats 9. How many vans do 58 hikers need?", "groups_needed.groups(total=58, size=9)"),
    "flag": (
        "A triangle has a base of 10 cm and a height of 7 cm. Find its area.",
        "triangle_area.area(base=10, height=7)",
    ),
    "left": ("Divide 37 by 5. Give the answer with a remainder.", "quotient.quotient(dividend=37, divisor=5)"),
    "tenth": ("Divide 20 by 3. Round to the nearest tenth.", "quotient.quotient(dividend=20, divisor=3)"),
    "time": ("A lap takes 15 minutes. How many minutes do 6 laps take?", "total_time.total(each=15, count=6)"),
}


@pytest.mark.parametrize(
    ("problem", "answers"),
    [
        (
            "pens",
            ["2.5", "$2.50", " 2.50 dollars", "5/2", "2 1/2", "2½", "250 cents", "2,50", "10 - 7.5 = 2.5", "２.５"],
        ),
        ("share", ["0.75", ".75", "3/4", "75%", "9/12", "three quarters"]),
        ("third", ["10/3", "3 1/3", "3.3", "3.33 m", "3.333333", "333.3 cm"]),
        ("percent", ["35", "35%", "0.35", "7/20"]),
        ("circle", ["49π", "49 pi", "153.94", "153.86 cm²", "153.9", "154"]),
        ("vans", ["7", "7 vans", "seven", "7."]),
        ("left", ["7 r 2", "7R2", "7 remainder 2", "7.4"]),
        ("tenth", ["6.7"]),
        ("time", ["90", "90 min", "1.5 hours", "1 hour 30 minutes"]),
    ],
)
def test_equal_forms_and_sensible_roundings_are_right(working, problem, answers):
    assert [answer for answer in answers if check(answer, working(*PROBLEMS[problem])).kind != "right"] == []


@pytest.mark.parametrize(
    ("problem", "answer", "said"),
    [
        ("pens", "7.50", "a step early: that is the total cost"),
        ("pens", "17.5", "you added in step 2"),
        ("pens", "-2.5", "wrong way round"),
        ("pens", "8.75", "skipped step 1"),
        ("pens", "11.5", "used “9”"),
        ("pens", "25", "decimal point"),
        ("pens", "3", "Close"),
        ("pens", "2.49", "Close"),
        ("pens", "2.5 kg", "check its unit"),
        ("pens", "2.5 cents", "check its unit"),
        ("pens", "41", "Not yet"),
        ("share", "75", "decimal point"),
        ("share", "0.8", "Close"),
        ("third", "3", "Close"),
        ("percent", "0.35%", ""),
        ("circle", "43.98", "multiplied by the power"),
        ("circle", "153.94 cm", "check its unit"),
        ("vans", "6", "rounded down"),
        ("vans", "6.44", "left over"),
        ("flag", "70", "left out the 2"),
        ("left", "7", "remainder too"),
        ("left", "7 r 3", "Not yet"),
        ("tenth", "6.667", "Now round"),
    ],
)
def test_a_slip_is_named(working, problem, answer, said):
    shown = working(*PROBLEMS[problem])
    verdict = check(answer, shown)
    assert verdict.kind == "wrong" and said in verdict.message and shown.answer.text not in verdict.message


@pytest.mark.parametrize("answer", ["", "lots", "2.5 or 3", "10 - 7.5", "9" * 200, "9^9^9", "1/0", "<b>", "十五十五"])
def test_what_is_not_one_number_is_not_judged(working, answer):
    assert check(answer, working(*PROBLEMS["pens"])).kind == "unread"


@pytest.mark.parametrize(
    ("text", "solution", "right", "wrong"),
    [
        ("4支笔2元，每支多少元？", "cost.price(total=2, quantity=4)", ["0.5", "5角", "0.5元"], ["5元", "0.5角"]),
        (
            "去年1.5万元，今年多2万元，今年多少万元？",
            "add_to.end(start=1.5, added=2)",
            ["3.5", "3.5万", "35000元"],
            ["3.5元"],
        ),
        ("原价80元，现价64元，打了几折？", "sale_rate.rate(sale=64, price=80)", ["八折", "8", "80%"], ["二折"]),
        (
            "实际6000厘米，图上4厘米，比例尺是多少？",
            "scale.scale(actual=6000, drawing=4)",
            ["1:1500", "1∶1500"],
            ["1:15"],
        ),
    ],
)
def test_chinese_answers_online_and_offline(working, page, text, solution, right, wrong):
    kinds = [check(typed, working(text, solution)).kind for typed in right + wrong]
    assert kinds == ["right"] * len(right) + ["wrong"] * len(wrong)
    row = Row(1, 1, Item(text), Outcome("zh-1", "confident", 1, None, "model", working(text, solution)))
    page.set_content(offline("", [row]))
    for typed in right + wrong:
        page.locator("input").fill(typed)
        page.keyboard.press("Enter")
        assert (
            page.get_by_role("status").get_attribute("class") == f"verdict {'right' if typed in right else 'wrong'}"
        ), typed


@pytest.mark.parametrize("answer", ["= $1/$", "$1 per dollar", "1 m/m", "1元/元", "1 °C per °C"])
def test_a_unit_over_itself_gets_a_verdict(working, answer):
    assert check(answer, working(*PROBLEMS["pens"])).kind != "right"
