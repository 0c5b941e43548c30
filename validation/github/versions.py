"""A module's definition and its version, read from the text. Nothing is run."""

import ast
from typing import NamedTuple


class Definition(NamedTuple):
    """The code without its docstrings, its version, and the line where that is declared."""

    code: str | bytes
    version: int = 1
    line: int | None = None


def read_definition(text: bytes) -> Definition:
    """What a module's text defines. A text that is not Python stands for itself."""
    try:
        tree = ast.parse(text)
        for node in ast.walk(tree):
            documented = isinstance(node, ast.Module | ast.FunctionDef | ast.ClassDef)
            if documented and ast.get_docstring(node) is not None:  # type: ignore[arg-type]
                del node.body[0]  # type: ignore[attr-defined]
        code = ast.dump(tree)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return Definition(text)
    line = None
    for statement in tree.body:
        for declaration in getattr(
            statement, "decorator_list", [getattr(statement, "value", None)]
        ):
            line = getattr(declaration, "lineno", line)
            for keyword in getattr(declaration, "keywords", []):
                match keyword:
                    case ast.keyword(arg="version", value=ast.Constant(value=int(version))):
                        return Definition(code, version, keyword.lineno)
    return Definition(code, line=line)
