"""The checks that a value describes the table's content, and was not fitted to the reference."""

import ast
from collections.abc import Callable, Iterator

import pandas as pd

from .candidate import Candidate
from .runner import Failed

MOST_DIGITS = 100
MOST_CHARACTERS = 300
FILE_READERS = (
    *("fromfile", "fromregex", "genfromtxt", "load", "loadmat", "loadtxt", "memmap"),
    *("read_bytes", "read_text", *(name for name in dir(pd) if name.startswith("read_"))),
)
OWN_TEXT = ("__doc__", "__file__", "definition", "headline", "reference")
REMEDIES = {
    "order": "Treat all columns alike. To work on fewer, draw them with `data.rng()`.",
    "names": "Read the cells, and not what the columns are called.",
    "units": "Standardise or rank each column, and a numeric target, first.",
    "origins": "Centre or rank each column, and a numeric target, first. Zero is no special value.",
}


def no_fitted_numbers(candidate: Candidate) -> str:
    """A definition needs few constants, while remembering the reference takes hundreds."""
    remedy = "Compute the value from the table. What predicts the learners is for a model to learn."
    tree, digits, characters = candidate.source.parse(), 0, 0
    for node in _computing_nodes(tree):
        match node:
            case ast.Constant(value=str(text) | bytes(text)):
                characters += len(text)
            case ast.Constant(value=int() | float() | complex() as number):
                digits += _significant_digits(number)
            case ast.Attribute(attr=name) | ast.alias(name=name) | ast.Name(id="__doc__" as name):
                if name in (*FILE_READERS, *OWN_TEXT):
                    seen = f"It uses {name}, by which it could read stored numbers."
                    raise Failed(seen, remedy, line=node.lineno)
    if digits > MOST_DIGITS:
        raise Failed(f"Its numbers have {digits:,} digits; the limit is {MOST_DIGITS}.", remedy)
    if characters > MOST_CHARACTERS:
        seen = f"Its strings have {characters:,} characters; the limit is {MOST_CHARACTERS}."
        raise Failed(seen, remedy)
    return "It holds no table of numbers, and reads none."


def _computing_nodes(node: ast.AST) -> Iterator[ast.AST]:
    """Every node but docstrings, a citation, and the reasons that are raised."""
    match node:
        case ast.Expr(value=ast.Constant()) | ast.keyword(arg="reference", value=ast.Constant()):
            return
        case ast.Raise(exc=ast.Call(args=[ast.Constant() | ast.JoinedStr()])):
            return
    yield node
    for child in ast.iter_child_nodes(node):
        yield from _computing_nodes(child)


def _significant_digits(number: complex) -> int:
    if isinstance(number, int) and number.bit_length() > 64:
        return number.bit_length() // 3
    mantissa = repr(number).partition("e")[0]
    return max(1, len("".join(filter(str.isdigit, mantissa)).strip("0")))


def _invariant_to(aspect: str) -> Callable[[Candidate], str]:
    def check(candidate: Candidate) -> str:
        if seen := candidate.dependences.get(aspect):
            if candidate.may_be_uncurated:
                return f"Waived, for a founding module that is not curated. {seen}"
            raise Failed(seen, REMEDIES[aspect], line=candidate.declared.line)
        return f"The columns' {aspect} do not matter.".replace("order do", "order does")

    check.__name__ = f"invariant_to_{aspect}"
    return check


INVARIANCE = tuple(map(_invariant_to, REMEDIES))
