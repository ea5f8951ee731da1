from fractions import Fraction

import pytest
from cn2an import an2cn
from hypothesis import given
from hypothesis import strategies as st

from model.symbolic.answer import answer_of
from model.symbolic.answer_key import AnswerKey
from model.symbolic.checks import quick_checks
from model.symbolic.language import language_of
from model.symbolic.own_formulas import read_formula
from model.symbolic.parser import parse
from model.symbolic.quantities import read_problem


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("小明有5个苹果。", "zh"),
        ("李明 has 5 apples and eats 2.", "en"),
        ("りんごが5個あります。", "en"),
        ("A车每小时行60 km。", "zh"),
    ],
)
def test_the_script_decides(text, language):
    assert language_of(text) == language


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("买了两百零五本书和十二支笔。", "205 12"),
        ("一共有３５．５千克，用去２０％。", "35.5 0.2"),
        ("全市有3.5万人，产值2亿元，人均多少元？", "35000 200000000"),
        ("去年收入3.5万元，今年多2万元，今年多少万元？", "3.5 2"),
        ("打八五折，增产二成五，半价。", "0.85 0.25 0.5"),
        ("用去四分之三，还剩百分之二十五，长二又二分之一米。", "3/4 0.25 5/2"),
        ("一共有五千克苹果，画一个三角形。", "5"),
        ("六（2）班星期三有40人，第二天来了38人。", "40 38"),
        ("小蝶排在第十一位。", "11"),
        ("（1）走了两个半小时，零下3℃。（5分）", "2.5 -3"),
    ],
)
def test_quantities(text, values):
    assert [item.value for item in read_problem(text).quantities] == [*map(Fraction, values.split())]


@given(st.integers(2, 10**9))
def test_any_whole_number_in_characters(value):
    assert [item.value for item in read_problem(f"仓库里有{an2cn(value)}个零件。").quantities] == [value]


@pytest.mark.parametrize(
    ("text", "solution", "answer"),
    [
        ("每支笔1.5元，买2000支要多少元？", "cost.total(price=1.5, quantity=2000)", "3000元"),
        ("桃树45棵，梨树18棵，一共多少棵？", "part_whole.whole(a=45, b=18)", "63棵"),
        ("半径是2米的圆，面积是多少？", "circle_area.area(radius=2)", "12.56平方米"),
        ("3小时行180千米，每小时行多少千米？", "distance.speed(distance=180, time=3)", "60千米/小时"),
        ("原价80元，现价68元，打了几折？", "sale_rate.rate(sale=68, price=80)", "八五折"),
        ("女生15人，全班40人，女生占几分之几？", "fraction_of.fraction(part=15, whole=40)", "3/8"),
        ("3支笔10元，每支多少元？（得数保留两位小数）", "cost.price(total=10, quantity=3)", "≈ 3.33元"),
        ("要成活380棵树，按95%的成活率要栽多少棵？", "percent_of.whole(part=380, rate=95%)", "400棵"),
        ("500千克小麦，出粉率85%，能磨多少面粉？", "percent_of.part(whole=500, rate=85%)", "425千克"),
        ("200个座位坐了150人，上座率是几成？", "percent_of.rate(part=150, whole=200)", "七成五"),
        ("实际6000厘米，图上4厘米，比例尺是多少？", "scale.scale(actual=6000, drawing=4)", "1 : 1500"),
        ("2米绳子平均分成3段，每段多少米？（用分数表示）", "equal_groups.size(total=2, groups=3)", "2/3米"),
        ("每个用布2.1米，11个至少用多少米？（得数保留整数）", "equal_groups.total(groups=11, size=2.1)", "≈ 24米"),
        ("每套用布2.5米，19米最多做几套？（得数保留整数）", "equal_groups.groups(total=19, size=2.5)", "≈ 7套"),
        ("棱长2分米的水箱能装多少升水？", "cube_volume.volume(edge=2)", "8升"),
    ],
)
def test_answers(worked, text, solution, answer):
    measures = worked(text, solution)
    assert answer_of(measures).text == answer
    assert "failed" not in {check.result for check in quick_checks(measures)}


@pytest.mark.parametrize(
    ("text", "solution"),
    [
        ("一根绳长3米，另一根长20厘米，一共多长？", "part_whole.whole(a=3, b=20)"),
        ("58人坐车，每辆坐9人，要几辆车？", "equal_groups.groups(total=58, size=9)"),
    ],
)
def test_a_check_fails(worked, text, solution):
    assert "failed" in {check.result for check in quick_checks(worked(text, solution))}


@pytest.mark.parametrize(
    ("text", "solution", "keys"),
    [
        ("原价80元，现价64元，打了几折？", "sale_rate.rate(sale=64, price=80)", ["八折", "8折", "8", "80%", "0.8"]),
        ("去年3.5万元，今年多2万元，今年多少万元？", "add_to.end(start=3.5, added=2)", ["5.5", "5.5万元", "５．５"]),
        (
            "23个苹果每盘放3个，能放几盘？",
            "full_groups.groups(total=23, size=3)",
            ["七", "7（盘）", "7盘……2个", "7余2", "7e0"],
        ),
    ],
)
def test_answer_keys(worked, text, solution, keys):
    measures = worked(text, solution)
    assert [AnswerKey.read(key).fit(measures.tree, measures.problem) for key in keys] == [1] * len(keys)


def test_a_chinese_keyboard_types_expressions_and_formulas():
    assert parse("（１２＋3）×５０％") == parse("(12+3)*50%")
    assert read_formula("功率＝电压×（电流＋1）").equation == "功率 = 电压 × (电流 + 1)"


def test_numerals_that_make_no_number_are_left_out():
    assert [item.value for item in read_problem("有十五十五个苹果，吃了3个。").quantities] == [3]
