"""A fix to a merged module: its definition's version, and the values that it moves."""

import ast
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..trials.examination import Check, Examination, Values
from .change import Module

TOLERANCE = 1e-6


class Movement(NamedTuple):
    """How one output changed on one track. `largest` is among values defined on both sides."""

    track: str
    output: str
    n_moved: int
    n_values: int
    largest: float


def movements(old: Values, new: Values) -> list[Movement]:
    """The outputs with a value that differs beyond rounding. An absent one counts as undefined."""
    found = []
    for track in dict.fromkeys([*old, *new]):
        olds, news = old.get(track, {}), new.get(track, {})
        for output, column in {**olds, **news}.items():
            undefined = np.full(column.shape, np.nan)
            before, after = olds.get(output, undefined), news.get(output, undefined)
            if before.shape != after.shape:
                before = undefined
            sizes = np.abs(before[np.isfinite(before)])
            floor = TOLERANCE * float(np.median(sizes)) if sizes.size else 0.0
            moved = ~np.isclose(after, before, rtol=TOLERANCE, atol=floor, equal_nan=True)
            if moved.any():
                largest = np.fmax.reduce(np.abs(after - before)[moved])
                found.append(Movement(track, output, int(moved.sum()), moved.size, float(largest)))
    return found


def with_version_check(examination: Examination, module: Module) -> Examination:
    """A fix's examination, with the check that changed code has a higher version."""
    if module.old_text is None or not examination.conforms:
        return examination
    (old_code, old, _), (new_code, new, line) = _read(module.old_text), _read(module.text)
    if new > old:
        check = Check("version", True, f"The definition goes from version {old} to {new}.")
    elif new_code == old_code:
        check = Check("version", True, "Only comments or docstrings changed.")
    else:
        advice = f"The code changed, so stored results may be stale.\nDeclare `version={old + 1}`."
        check = Check("version", False, advice, line)
    checks = [each for each in examination.checks if each.name != check.name]
    return replace(examination, checks=[*checks, check])


def _read(text: bytes) -> tuple[str | bytes, int, int | None]:
    """The code without its docstrings, its version, and where that is declared. Nothing is run."""
    try:
        tree = ast.parse(text)
        for node in ast.walk(tree):
            documented = isinstance(node, ast.Module | ast.FunctionDef | ast.ClassDef)
            if documented and ast.get_docstring(node) is not None:  # type: ignore[arg-type]
                del node.body[0]  # type: ignore[attr-defined]
        code = ast.dump(tree)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return text, 1, None
    line = None
    for statement in tree.body:
        for declaration in getattr(
            statement, "decorator_list", [getattr(statement, "value", None)]
        ):
            line = getattr(declaration, "lineno", line)
            for keyword in getattr(declaration, "keywords", []):
                match keyword:
                    case ast.keyword(arg="version", value=ast.Constant(value=int(version))):
                        return code, version, keyword.lineno
    return code, 1, line
