"""Prints a tree as plain text or MathML, with exactly the brackets that it needs."""

import re
from collections.abc import Callable
from decimal import Context, Decimal
from fractions import Fraction
from html import escape

from model.symbolic.tree import Node

SIGNS = {"+": "+", "-": "−", "*": "×", "/": "÷", "^": "^"}
_PRECEDENCE = {"+": 1, "-": 1, "*": 2, "/": 2, "^": 3}
_EXACT = Context(prec=500)


def decimal_text(value: Fraction) -> str | None:
    """`1.25` for 5/4; None where the decimal never ends."""
    if 10 ** value.denominator.bit_length() % value.denominator:
        return None
    return f"{_EXACT.divide(Decimal(value.numerator), Decimal(value.denominator)):f}".replace("-", "−")


def leaf_text(leaf: Node) -> str:
    """A leaf as the parser reads it back."""
    if leaf.op == "concept":
        return str(leaf.concept)
    if leaf.op == "pi" and not leaf.value:
        return "π"
    if leaf.form == "percent" and (percent := decimal_text(leaf.value * 100)):
        return f"{percent}%"
    if (leaf.form != "fraction" or leaf.value.denominator == 1) and (decimal := decimal_text(leaf.value)):
        return decimal
    whole, part = divmod(leaf.value, 1)
    return f"({whole} + {part})" if whole > 0 and leaf.op != "pi" else str(leaf.value).replace("-", "−")


def _needs_brackets(parent: Node, side: int, text: str) -> bool:
    child = parent.children[side]
    if not child.children:
        is_compound = re.search(r"/|\dπ", text) and not text.startswith("(")  # 3/4 or 49π
        return bool(is_compound and parent.op in "/^") or (text.startswith("−") and (side == 1 or parent.op == "^"))
    if child.op not in _PRECEDENCE:
        return False
    above, below = _PRECEDENCE[parent.op], _PRECEDENCE[child.op]
    return below < above or (below == above and (side == 1 or parent.op == "^"))


def to_text(node: Node, leaf: Callable[[Node], str] = leaf_text) -> str:
    """`10 − 1.25 × 6`. With the default `leaf`, `parse` reads it back to the same value."""
    if not node.children:
        return leaf(node)
    parts = [to_text(child, leaf) for child in node.children]
    if node.op not in SIGNS:
        return f"{node.op}({', '.join(parts)})"
    left, right = (f"({text})" if _needs_brackets(node, side, text) else text for side, text in enumerate(parts))
    return f"{left}^{right}" if node.op == "^" else f"{left} {SIGNS[node.op]} {right}"


def _bracketed(markup: str, opening: str = "(", closing: str = ")") -> str:
    return f"<mrow><mo>{opening}</mo>{markup}<mo>{closing}</mo></mrow>"


def number_markup(text: str) -> str:
    """MathML for a printed number: `7.5`, `3/4`, `2 1/2` or `(2 + 1/2)`."""
    if not (parts := re.fullmatch(r"\(?(−?)(?:(\d+) (?:\+ )?)?(\d+)/(\d+)\)?", text)):
        return f"<mn>{escape(text)}</mn>"
    sign, whole, top, bottom = parts.groups("")
    before = f"<mn>{sign}{whole}</mn>" if sign or whole else ""
    return f"<mrow>{before}<mfrac><mn>{top}</mn><mn>{bottom}</mn></mfrac></mrow>"


def to_markup(node: Node, leaf: Callable[[Node], str] = leaf_text) -> str:
    """The MathML elements of a tree, to go inside `<math>`."""
    if not node.children:
        return number_markup(leaf(node))
    parts = [to_markup(child, leaf) for child in node.children]
    if node.op in ("ceil", "floor"):
        return _bracketed(parts[0], *("⌈⌉" if node.op == "ceil" else "⌊⌋"))
    if node.op not in SIGNS:
        return f"<mrow><mi>{node.op}</mi>{_bracketed('<mo>,</mo>'.join(parts))}</mrow>"
    if node.op == "^" and node.children[1].value == Fraction(1, 2):
        return f"<msqrt>{parts[0]}</msqrt>"
    if node.op == "^" and node.children[1].value == Fraction(1, 3):
        return f"<mroot>{parts[0]}<mn>3</mn></mroot>"
    for side, child in enumerate(node.children):
        text = "" if child.children else leaf(child)
        # A stacked fraction is clear without brackets, unless it is raised to a power.
        is_stacked = "<mfrac>" in parts[side] and text and not text.startswith("−")
        if (node.op, side) == ("^", 0) if is_stacked else _needs_brackets(node, side, text):
            parts[side] = _bracketed(parts[side])
    if node.op == "^":
        return f"<msup>{parts[0]}{parts[1]}</msup>"
    return f"<mrow>{parts[0]}<mo>{SIGNS[node.op]}</mo>{parts[1]}</mrow>"


def to_mathml(node: Node) -> str:
    return f'<math xmlns="http://www.w3.org/1998/Math/MathML">{to_markup(node)}</math>'
