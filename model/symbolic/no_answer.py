"""The reasons why a text has no numeric answer. The bank writes one as `no_answer.missing_fact`."""

from enum import Enum


class NoAnswer(Enum):
    """Each value is the meaning that the model reads."""

    missing_fact = "a fact that is needed is missing from the problem"
    not_a_number = "the question asks who, which, whether or why, not for a number"
    not_a_problem = "the text asks no math question"
    clock_time = "the question is about times on a clock or dates"
    several_answers = "the question asks for several numbers"
    missing_picture = "the problem needs a picture, a graph or a table that is not shown"
