import ast
import re
import tomllib
from pathlib import Path
from string import Formatter

import pytest
from jinja2 import Environment, nodes

import explainer
from explainer.wording import say, translated
from model.paths import ASSETS

CHINESE = tomllib.loads((ASSETS / "wording" / "zh.toml").read_text("utf-8"))
# Each function that takes English, and which of its arguments that is.
SPEAKERS = {"say": [0], "words": [0], "said": [0], "_say": [0], "_menu": [0], "_line": [0, 1], "verdict": [1]}


def literals(node):
    match node:
        case ast.Constant(value=str(text)) | nodes.Const(value=str(text)):
            return [text]
        case ast.IfExp(body=one, orelse=other) | nodes.CondExpr(expr1=one, expr2=other):
            return literals(one) + literals(other)
    return []


def said_in_python():
    for path in Path(explainer.__file__).parent.rglob("*.py"):
        for call in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(call, ast.Call):
                places = SPEAKERS.get(getattr(call.func, "id", None) or getattr(call.func, "attr", None), [])
                yield from (text for place in places for node in call.args[place:][:1] for text in literals(node))


def said_in_templates():
    for path in (ASSETS / "web").rglob("*.html"):
        for call in Environment().parse(path.read_text("utf-8")).find_all(nodes.Call):
            if getattr(call.node, "name", None) == "say":
                yield from literals(call.args[0])


def placeholders(text):
    return [name for _, name, _, _ in Formatter().parse(text) if name]


@pytest.mark.parametrize("find", [said_in_python, said_in_templates])
def test_every_literal_has_a_translation(find):
    said = {text for text in find() if re.search("[A-Za-z]", text)}
    assert len(said) > 50
    assert said - set(CHINESE) == set()


def test_a_translation_has_the_placeholders_of_its_key():
    for english, chinese in CHINESE.items():
        assert sorted(placeholders(english)) == sorted(set(placeholders(chinese))), english


def test_say_fills_in_values():
    assert say("Problem {label}", "zh", label=2) == "第2题"
    assert say("Problem {label}", "en", label=2) == "Problem 2"


@pytest.mark.parametrize(
    ("english", "chinese"),
    [
        (
            "This working does not use “3” or “4.5”. Read the steps before you use them.",
            "这个解法没有用到“3”和“4.5”。使用前请先看一遍步骤。",
        ),
        (
            "A check failed. It mixes km/h and minutes without converting. The unit price comes out negative.",
            "有一项检查未通过。“千米/小时”和“分钟”没有换算就一起计算了。算出的单价是负数。",
        ),
        (
            "Your corrections were not applied. a.db is another program's database, and was left as it is.",
            "没有用上您的订正。a.db是其他程序的数据库，文件保持原样。",
        ),
        (
            "a.jsonl, line 3: The expression has no value: it divides by zero. Nothing was imported.",
            "a.jsonl第3行：算式无法计算：除数是0。没有导入任何内容。",
        ),
        (
            "Cannot read the expression at character 4: expected “)”, but found the end.",
            "算式的第4个字符无法识别：这里应该是“)”，可是算式已经结束了。",
        ),
        ("a.csv: It is empty.", "a.csv: 里面没有内容。"),
        ("a.csv: It is larger than 5 MB, which is the limit.", "a.csv：大小超过了5 MB的上限。"),
        ("The sheet “Answer” was left out. It is empty.", "已略去工作表“Answer”。里面没有内容。"),
        ("Undid saving “Al has 5. How many?”.", "已撤销保存“Al has 5. How many?”。"),
        ("Deleted.\nThe guard holds. Now using en-2.", "已删除。\n把关测试通过。现在使用en-2。"),
        ("Nobody translated this. Deleted. Nor this", "Nobody translated this. 已删除。Nor this"),
    ],
)
def test_a_message_is_translated_sentence_by_sentence(english, chinese):
    assert translated(english, "zh") == chinese
    assert translated(english, "en") == english
