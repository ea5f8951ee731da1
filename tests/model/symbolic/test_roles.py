import pytest

from model.symbolic.binding import bind
from model.symbolic.parser import parse
from model.symbolic.quantities import read_problem
from model.symbolic.roles import EFFECTS, RELATIONS, UNKNOWN, roles_in


def roles(expression, text="Take 20, then 7, then 3."):
    problem = read_problem(text)
    return roles_in(bind(parse(expression), problem), [quantity.leaf for quantity in problem.quantities])


@pytest.mark.parametrize(
    ("one", "other"), [("20 - 7 - 3", "20 - (3 + 7)"), ("20 / 7 * 3", "3 / (7 / 20)"), ("20 + 7 - 3", "7 - (3 - 20)")]
)
def test_grouping_and_order_make_no_difference(one, other):
    assert roles(one) == roles(other)


@pytest.mark.parametrize(
    ("expression", "effects", "relations"),
    [
        ("20 - 7 / 3", ["raises", "lowers", "raises"], ["+a-b", "+a-b", "*a/b"]),
        ("ceil(20 / 3)", ["raises", "unused", "lowers"], ["unrelated", "*a/b", "unrelated"]),
        ("20 - 20 / 7", ["mixed", "raises", "unused"], ["*a/b", "unrelated", "unrelated"]),
        ("gcd(20, 7) + 3", ["mixed", "mixed", "raises"], ["other", "+a+b", "+a+b"]),
    ],
)
def test_effects_and_relations(expression, effects, relations):
    found = roles(expression)
    assert [EFFECTS[effect].split()[0] for effect in found.effects] == effects
    assert [RELATIONS[found.relations[a][b]] for a, b in ((0, 1), (0, 2), (1, 2))] == relations


def test_equal_numbers_have_no_known_role_unless_both_are_unused():
    assert roles("6 * 3", "Take 6, 6, 4, 4 and 3.").effects == [UNKNOWN, UNKNOWN, 0, 0, 1]
