"""Reads typed expressions. User text never reaches `eval` or `sympify`."""

import re
from collections.abc import Collection
from dataclasses import replace
from fractions import Fraction
from typing import NoReturn

from model.errors import InputError
from model.symbolic.tree import ARITY, PI, Node, chain, number, operation

MAX_CHARACTERS = 1000
MAX_DEPTH = 40
MAX_OPERATORS = 60

_TOKEN = re.compile(
    r"""\[\s*-?(?:\d+\s+)?\d+/\d+\s*\]%?      # [3/4] and [2 1/2] are single numbers
      | (?:\d+\.?\d*|\.\d+)(?:\s*%)?
      | [A-Za-z_][\w.]*
      | \*\* | \S""",
    re.VERBOSE | re.ASCII,
)
_SAME_AS = {"**": "^", "×": "*", "·": "*", "÷": "/", "−": "-", "–": "-", "π": "pi"}

HALF_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | {
    ord("。"): ord(".")
}  # as Chinese keyboards type


class ParseError(InputError):
    def __init__(self, problem: str, position: int) -> None:
        super().__init__(f"Cannot read the expression at character {position + 1}: {problem}.")
        self.position = position


class Tokens:
    """A cursor over an expression's tokens, shared with the reader of labelled solutions."""

    def __init__(self, text: str, limit: int = MAX_CHARACTERS) -> None:
        if len(text) > limit:
            raise InputError(f"The expression is longer than {limit:,} characters.")
        spaced = re.sub(r"\s", " ", text).translate(HALF_WIDTH)
        self._tokens = [(_SAME_AS.get(m[0], m[0]), m.start()) for m in _TOKEN.finditer(spaced)]
        self._tokens.append(("", len(text)))
        self._index = 0

    def peek(self) -> str:
        return self._tokens[self._index][0]

    def take(self) -> str:
        token = self.peek()
        self._index += bool(token)
        return token

    def accept(self, token: str) -> bool:
        return self.peek() == token and bool(self.take())

    def expect(self, token: str) -> None:
        if self.peek() != token:
            self.fail(f"expected “{token}”" if token else "expected an operator")
        self.take()

    def fail(self, problem: str) -> NoReturn:
        found = f"“{self.peek()}”" if self.peek() else "the end"
        raise ParseError(f"{problem}, but found {found}", self._tokens[self._index][1])

    def literal(self) -> Node:
        """A number such as 1.25, 15% or [2 1/2], or π."""
        if self.accept("pi"):
            return PI
        token = self.peek()
        if not re.match(r"\[.|\.?[0-9]", token):
            self.fail("expected a number")
        if re.search(r"/0+\b", token):
            self.fail("expected a denominator other than 0")
        self.take()
        value = sum(map(Fraction, re.findall(r"[\d./]+", token)), Fraction(0)) * (-1 if "-" in token else 1)
        if token.endswith("%"):
            return number(value / 100, "percent")
        return number(value, "fraction" if "/" in token else "decimal")


class _Parser:
    def __init__(self, text: str, concepts: Collection[str]) -> None:
        self.tokens = Tokens(text)
        self.concepts = concepts
        self.depth = 0

    def sum(self) -> Node:
        node = self.product()
        while self.tokens.peek() in ("+", "-"):
            node = operation(self.tokens.take(), node, self.product())
        return node

    def product(self) -> Node:
        node = self.signed()
        while self.tokens.peek() in ("*", "/", "pi"):
            op = "*" if self.tokens.peek() == "pi" else self.tokens.take()  # 49π
            node = operation(op, node, self.signed())
        return node

    def signed(self) -> Node:
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise InputError(f"The expression is nested more than {MAX_DEPTH} deep.")
        if self.tokens.accept("-"):
            node = self.signed()
            node = replace(node, value=-node.value) if node.op == "number" else operation("-", number(0), node)
        else:
            node = self.atom()
            if self.tokens.accept("^"):
                node = operation("^", node, self.signed())
        self.depth -= 1
        return node

    def atom(self) -> Node:
        token = self.tokens.peek()
        if self.tokens.accept("("):
            node = self.sum()
            self.tokens.expect(")")
            return node
        if token in self.concepts:
            return Node("concept", concept=self.tokens.take())
        if token.isalpha() and token.lower() in ARITY:
            return self.call(self.tokens.take().lower())
        return self.tokens.literal()

    def call(self, name: str) -> Node:
        self.tokens.expect("(")
        arguments = [self.sum()]
        while len(arguments) < ARITY[name] or (name in ("gcd", "lcm") and self.tokens.peek() == ","):
            self.tokens.expect(",")
            arguments.append(self.sum())
        self.tokens.expect(")")
        return operation(name, *arguments) if ARITY[name] == 1 else chain(name, arguments)


def parse(text: str, concepts: Collection[str] = ()) -> Node:
    """Read an infix expression such as `10 − 1.25 × 6`. The only names allowed are `concepts`."""
    parser = _Parser(text, concepts)
    tree = parser.sum()
    parser.tokens.expect("")
    if sum(bool(node.children) for node in tree.walk()) > MAX_OPERATORS:
        raise InputError(f"The expression has more than {MAX_OPERATORS} operators.")
    return tree
