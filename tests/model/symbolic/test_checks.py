from dataclasses import replace

import pytest

from model.symbolic.checks import all_checks, check_formulas
from model.symbolic.labels import parse_solution


@pytest.mark.parametrize(
    ("text", "solution", "failed"),
    [
        ("A car goes 60 km/h for 2 hours. How far?", "distance.distance(speed=60, time=2)", []),
        ("A car goes 60 km/h for 20 minutes. How far?", "distance.distance(speed=60, time=20)", ["units"]),
        (
            "A car goes 60 km/h for 20 minutes. How far?",
            "distance.distance(speed=60, time=conversion.large(small=20, factor=60))",
            [],
        ),
        ("Pens cost $2 each. What do 6 cost?", "tip.tip(bill=6, rate=2)", ["units"]),
        ("A 5 kg pole is 3 m long. What is the total?", "part_whole.whole(a=5, b=3)", ["units"]),
        ("Ropes are 2 m and 30 cm. What is the total?", "part_whole.whole(a=2, b=30)", ["units"]),
        ("Ropes are 2 m and 3 m. How many centimeters is that?", "part_whole.whole(a=2, b=3)", ["units"]),
        ("The perimeter is 10 m and one side 8 m.", "rectangle_perimeter.width(perimeter=10, length=8)", ["sense"]),
        (
            "25 children form 4 teams. How many children are on each?",
            "equal_groups.size(total=25, groups=4)",
            ["sense"],
        ),
        ("A raft holds 6. How many rafts do 20 people need?", "equal_groups.groups(total=20, size=6)", ["sense"]),
        ("A tent holds 6. How many tents do 20 people need?", "groups_needed.groups(total=20, size=6)", []),
        ("Jo has 3 apples and Al 8. How many more has Al?", "compare.difference(larger=3, smaller=8)", ["sense"]),
        ("It was 3 °C and fell 8 degrees. What is it now?", "take_from.left(start=3, taken=8)", []),
        ("A radius is 5 cm. Find the area. Use 3.14 for pi.", "circle_area.area(radius=5)", []),
    ],
)
def test_failed_checks(worked, text, solution, failed):
    assert [check.name for check in all_checks(worked(text, solution)) if check.result == "failed"] == failed


def test_units_that_are_not_stated_are_not_called_checked(worked):
    checks = all_checks(worked("Add 3 and 4.", "part_whole.whole(a=3, b=4)"))
    assert [check.result for check in checks if check.name == "units"] == ["skipped"]


def test_a_formula_that_contradicts_its_subtree_fails():
    tree = parse_solution("cost.total(price=3, quantity=4)")
    assert check_formulas(tree).result == "passed"
    assert check_formulas(replace(tree, op="+")).result == "failed"
