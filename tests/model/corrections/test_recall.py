import pytest

from model.corrections.recall import recall
from model.symbolic.arithmetic import evaluate
from model.symbolic.mends import Mend
from model.symbolic.no_answer import NoAnswer

LEFT = "take_from.left(start=20, taken=5)"


def values(text, *corrections):
    recalled = recall(text, corrections)
    return recalled and sorted(map(evaluate, recalled.solutions))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("2) PENS COST $1.25 EACH.\nRavi buys six and pays with $10. How much change does he get?", [2.5]),
        ("Pens cost $2 each. Ravi buys 7 and pays with $20. How much change does he get?", [6]),
        ("Pens cost $4 each. Ravi buys 4 and pays with $1,000. How much change does he get?", [984]),
        ("Pens cost $1.25 each. Ravi buys 6 and pays with $10. How much does he spend?", None),
        ("Pens cost $1.25 each. Ravi buys 6 and pays with $10. How much change does he not get?", None),
        ("Pens cost $1.25 each. Ravi buys 6% and pays with $10. How much change does he get?", None),
    ],
)
def test_only_the_numbers_may_differ(correction, text, expected):
    assert values(text, correction()) == expected


@pytest.mark.parametrize(
    ("text", "solution", "other"),
    [
        ("Of 20 figs he ate 5 of them. How many remain?", LEFT, "Of 20 figs he ate 1/4 of them. How many remain?"),
        ("Of 20 figs he ate 5 of them. How many remain?", LEFT, "Of 20 figs he ate 0.5 of them. How many remain?"),
        ("Of 20 figs he ate 5 of them. How many remain?", LEFT, "Of 20 figs he ate half of them. How many remain?"),
        (
            "Jar 1 has 20 figs, jar 2 has 30. Take 5 from each. How many are in jar 1?",
            LEFT,
            "Jar 1 has 20 figs, jar 2 has 30. Take 5 from each. How many are in jar 2?",
        ),
        (
            "He has 20 figs and eats 8 and 9. How many remain?",
            "take_from.left(start=20, taken=17)",
            "He has 30 figs and eats 7 and 9. How many remain?",
        ),
        (
            "Jar 1 has 20 figs, jar 2 has 30. Take 5 from each. How many are in jar 1?",
            LEFT,
            "Jar 2 has 20 figs, jar 1 has 30. Take 5 from each. How many are in jar 1?",
        ),
        ("Of 20 🍎 and 9 🍌, 5 of each go. How many 🍎?", LEFT, "Of 20 🍎 and 9 🍌, 5 of each go. How many 🍌?"),
        (
            "It has 4 sides of 5 cm. Find the perimeter.",
            "square_perimeter.perimeter(side=5)",
            "It has 6 sides of 5 cm. Find the perimeter.",
        ),
        ("Share 6 figs among 0 boys.", "no_answer.missing_fact", "Share 6 figs among 2 boys."),
        ("Share 6 figs among 3 boys.", "equal_groups.size(total=6, groups=3)", "Share 6 figs among 0 boys."),
    ],
)
def test_it_never_applies_to_a_different_question(correction, text, solution, other):
    assert recall(text, [correction(text, solution)])
    assert recall(other, [correction(text, solution)]) is None


@pytest.mark.parametrize(
    ("text", "solution", "numbers", "expected"),
    [
        ("Find the cost of {} pens at ${}.", "cost.total(price=6, quantity=6)", [(6, 6), (3, 5)], [15]),
        ("How many inches are in {} feet?", "conversion.small(large=12, factor=12)", [(12,), (7,)], [49, 84]),
        (
            "She has {} red and {} blue, and loses {}. How many now?",
            "take_from.left(start=part_whole.whole(a=9, b=4), taken=4)",
            [(9, 4, 4), (9, 5, 2)],
            [6, 12],
        ),
        (
            "Al is {} and reads {} a day. How many in a week?",
            "product.product(a=7, b=20)",
            [(7, 20), (9, 20)],
            [140, 180],
        ),
        ("Al is {}. He has {} figs and eats {}. How many remain?", LEFT, [(8, 20, 5), (9, 30, 4)], [26]),
        ("What is {}% of {}?", "percent_of.part(whole=80, rate=15%)", [(15, 80), (10, 50)], [5]),
    ],
)
def test_equal_numbers_give_every_reading_that_they_allow(correction, text, solution, numbers, expected):
    old, new = (text.format(*row) for row in numbers)
    assert values(new, correction(old, solution)) == expected


@pytest.mark.parametrize(
    ("text", "solution", "numbers", "doubt"),
    [
        ("Scores: {}, {}, {}. Find the range.", "range.range(greatest=9, least=4)", [(4, 9, 6), (4, 9, 16)], "sizes"),
        (
            "Post is free over ${}. She buys {} at ${}. Total?",
            "product.product(a=3, b=20)",
            [(50, 3, 20), (50, 3, 9)],
            "sizes",
        ),
        ("Find the gap between {} and {}.", "compare.difference(larger=8, smaller=3)", [(8, 3), (3, 8)], "sizes"),
        ("Each of {} teams plays the others twice.", "product.product(a=5, b=4)", [(5,), (8,)], "not in the text"),
        ("Write {} hours in minutes.", "conversion.small(large=3, factor=60)", [(3,), (8,)], None),
    ],
)
def test_what_may_not_carry_over_is_doubted(correction, text, solution, numbers, doubt):
    old, new = (text.format(*row) for row in numbers)
    found = recall(new, [correction(old, solution)]).doubt
    assert doubt in found if doubt else found is None


def test_the_problems_own_correction_goes_first(correction):
    text = "Combine {} and {}."
    newer = correction(text.format(8, 2), "product.product(a=8, b=2)")
    own = correction(text.format(7, 3), "part_whole.whole(a=7, b=3)")
    assert (values(own.text, newer, own), values(text.format(5, 4), newer, own)) == ([10], [20])


def test_a_sentence_follows_the_numbers_or_is_left_out(correction, pens):
    step, other = "cost.total(price=1.25, quantity=6)", pens.replace("1.25", "1.30").replace("6", "7")
    traced, untraced = (correction(sentences={step: said}) for said in ("6 at $1.25 is $7.50.", "That is 125 cents."))
    assert list(recall(other, [traced]).sentences.values()) == ["7 at $1.30 is $9.10."]
    assert (recall(other, [untraced]).sentences, recall(pens, [untraced]).sentences) == ({}, untraced.sentences)


def test_a_mend_holds_with_other_numbers(correction):
    text = "He has a score of hens and sells {}. How many remain?"
    assert values(text.format(8), correction(text.format(5), LEFT, mends=(Mend("a score", "20"),))) == [12]


def test_no_answer_is_recalled(correction, pens):
    assert recall(pens, [correction(solution="no_answer.missing_fact")]).solutions == NoAnswer.missing_fact
