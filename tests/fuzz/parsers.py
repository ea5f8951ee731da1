"""Fuzzes one of our parsers with atheris: python tests/fuzz/parsers.py TARGET [libFuzzer's options]

Anything but our own refusal is a finding, and so is an input that takes over two seconds.
"""

import sys
import tempfile
from contextlib import suppress
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["explainer", "model"]):
    from explainer.lessons.answer_check import check
    from explainer.working import Working
    from explainer.worksheets.splitting import split
    from model.data.bank import classroom
    from model.errors import InputError
    from model.symbolic.answer_key import AnswerKey
    from model.symbolic.arithmetic import UndefinedValue, evaluate
    from model.symbolic.parser import parse
    from model.symbolic.printing import to_mathml, to_text
    from model.symbolic.quantities import read_problem
    from model.symbolic.question import read_question

EXAMPLES = classroom()[::4] + classroom("classroom_zh")[::2]
TEXTS = [example.problem.text for example in EXAMPLES]
WORKINGS = [
    Working("Pens cost $1.25 each. What do 6 cost?", "cost.total(price=1.25, quantity=6)"),
    Working("A plate has a radius of 7 cm. What is its area?", "circle_area.area(radius=7)"),
    Working("每根绳子长3米，5根一共长多少米？", "total_length.total(each=3, count=5)"),
]
ANSWERS = [
    "$7.50",
    "2 1/2",
    "49π cm²",
    "7 r 2",
    "3 : 2",
    "1 m 30 cm",
    "十五米",
    "八折",
    "3.5万",
    "7元5角",
    "5 × 3 = 15",
]
PIECES = "0 1/0 ½ ² ① ％ % . , - − ( ) ^ pi ceil( mod( gcd( lcm( dozen million half third and hundred $ ¢ km \\frac{ }"
PIECES += " 零 十 两 百 万 亿 点 半 分之 又 折 成 一、 （1） a) Answers 答案"


def quantities(text):
    problem = read_problem(text)
    read_question(problem)
    for quantity in problem.quantities:
        assert 0 <= quantity.span[0] < quantity.span[1] <= len(text)


def expressions(text):
    tree = parse(text)
    to_text(tree), to_mathml(tree)
    with suppress(UndefinedValue):
        float(evaluate(tree))


def answers(text):
    working = WORKINGS[len(text) % len(WORKINGS)]
    try:
        check(text, working)
    except InputError as error:
        raise AssertionError("A student's answer always gets a verdict.") from error
    AnswerKey.read(text).fit(working.tree, working.problem)


TARGETS = {
    "quantities": (quantities, TEXTS),
    "expressions": (expressions, [to_text(example.solution) for example in EXAMPLES]),
    "worksheets": (split, [f"1. {a}\n2) {b}\n\nAnswers\n1. 5" for a, b in zip(TEXTS[::2], TEXTS[1::2], strict=True)]),
    "answers": (answers, ANSWERS),
}


def main():
    target, seeds = TARGETS[sys.argv[1]]

    def run(content):
        with suppress(InputError):
            target(content.decode(errors="ignore"))

    with tempfile.TemporaryDirectory() as folder:
        (corpus := Path(folder, "corpus")).mkdir()
        for number, seed in enumerate(seeds):
            (corpus / str(number)).write_text(seed, "utf-8")
        escaped = ("".join(f"\\x{byte:02x}" for byte in piece.encode()) for piece in PIECES.split())
        (words := Path(folder, "words")).write_text("".join(f'"{piece}"\n' for piece in escaped))
        atheris.Setup([sys.argv[0], str(corpus), f"-dict={words}", "-timeout=2", *sys.argv[2:]], run)
        atheris.Fuzz()


if __name__ == "__main__":
    main()
