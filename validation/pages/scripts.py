"""The code on a module's page, as scripts that run when they are pasted."""

import ast
import contextlib
import doctest
import inspect
import io
import re
import textwrap
from collections.abc import Iterator

from metafeatures.catalogue import Contribution, Measure

GIVEN = {
    "np": "import numpy as np",
    "pd": "import pandas as pd",
    "Dataset": "from metafeatures import Dataset",
}
"""The names that a docstring's example may use without its module importing them."""


def usage_script(contribution: Contribution) -> str:
    """Ask for the module by name, on the example table."""
    target, request = "y", f'measures=["{contribution.name}"]'
    if not isinstance(contribution, Measure):
        request = f'measures=["cor"], summaries=["{contribution.name}"]'
    elif "classification" not in contribution.tasks:
        target = '"girth_cm"' if "regression" in contribution.tasks else "None"
    call = f"print(mf.extract(X, {target}, {request}))"
    return f"import metafeatures as mf\n\nX, y = mf.load_example()\n{call}"


def example_script(contribution: Contribution) -> str:
    """The docstring's example with its imports. It prints each result, which a comment shows."""
    examples = doctest.DocTestParser().get_examples(inspect.getdoc(contribution.function) or "")
    examples = [example for example in examples if example.exc_msg is None]
    if not examples:
        return ""
    imports = "\n".join(_imports("".join(each.source for each in examples), contribution))
    statements, results = list(map(_printing, examples)), [each.want for each in examples]
    if any(doctest.ELLIPSIS_MARKER in result for result in results):
        results = list(_outputs([imports, *statements]))[1:]
    comments = (textwrap.indent(result, "# ") for result in results)
    return f"{imports}\n\n{''.join(map(str.__add__, statements, comments))}".strip()


def _imports(source: str, contribution: Contribution) -> Iterator[str]:
    used = {node.id for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Name)}
    yield from (line for name, line in GIVEN.items() if name in used and line not in source)
    if own := sorted(used.intersection(contribution.function.__globals__) - GIVEN.keys()):
        yield f"from {contribution.function.__module__} import {', '.join(own)}"


def _printing(example: doctest.Example) -> str:
    """The example's line, made to print in a script what it shows at a prompt."""
    last = ast.parse(example.source).body[-1:]
    if not (example.want and last and isinstance(last[0], ast.Expr)):
        return example.source
    code = ast.get_source_segment(example.source, last[0]) or ""
    if code.startswith("print("):
        return example.source
    is_tuple = isinstance(last[0].value, ast.Tuple)
    shown = f"({code})" if is_tuple else code
    if not is_tuple and re.match(r"['\"]|[\w.]+\(", example.want):
        shown = f"repr({shown})"
    before, _, after = example.source.rpartition(code)
    return f"{before}print({shown}){after}"


def _outputs(statements: list[str]) -> Iterator[str]:
    names: dict[str, object] = {}
    for statement in statements:
        with contextlib.redirect_stdout(io.StringIO()) as output:
            exec(statement, names)
        yield output.getvalue()
