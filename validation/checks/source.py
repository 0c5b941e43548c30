"""A contribution's text, and what can be told from it without running it."""

import ast
import sys
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType
from typing import Self

from metafeatures.errors import InputError

from ..trials.examination import source_digest
from .runner import Failed

MAX_BYTES = 100_000
LIBRARIES = ("numba", "numpy", "pandas", "scipy", "sklearn")
STANDARD_LIBRARY = (
    *("__future__", "array", "bisect", "bz2", "cmath", "collections", "contextlib", "copy"),
    *("dataclasses", "datetime", "decimal", "enum", "fractions", "functools", "hashlib", "heapq"),
    *("itertools", "lzma", "math", "numbers", "operator", "random", "re", "statistics", "string"),
    *("typing", "unicodedata", "warnings", "zlib"),
)
FORBIDDEN_CALLS = ("__import__", "eval", "exec", "open")


@dataclass(frozen=True)
class Source:
    """A file, read once, so that the text that runs is the text that was digested."""

    path: Path
    text: bytes
    module: str

    @classmethod
    def read(cls, path: Path) -> Self:
        """Read a Python file of a sensible size."""
        if path.suffix != ".py" or not path.is_file():
            raise InputError(
                f"{path} is not a Python file." + " It does not exist." * (not path.exists())
            )
        try:
            with path.open("rb") as file:
                text = file.read(MAX_BYTES + 1)
        except OSError as error:
            raise InputError(f"Cannot read {path}: {error.strerror}.") from error
        if len(text) > MAX_BYTES:
            raise InputError(f"{path} is larger than the limit of {MAX_BYTES:,} bytes.")
        return cls(path.resolve(), text, f"_candidate_{path.stem}")

    @property
    def digest(self) -> str:
        """The identity of the text."""
        return source_digest(self.text)

    def parse(self) -> ast.Module:
        """The syntax tree, or a fatal failure."""
        try:
            return ast.parse(self.text)
        except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
            raise Failed(
                f"It is not valid Python: {getattr(error, 'msg', error)}.",
                "Mend the syntax.",
                line=getattr(error, "lineno", None),
                fatal=True,
            ) from error

    def execute(self) -> ModuleType:
        """Run the text as a new module. Call this in a child process only."""
        module = sys.modules[self.module] = ModuleType(self.module)
        module.__file__ = str(self.path)
        exec(compile(self.text, self.path, "exec", dont_inherit=True), vars(module))
        return module


def require_allowed_imports(
    source: Source, own: Collection[str], advised: str = "metafeatures.shared"
) -> str:
    """Fail unless all that it imports is pure computation. `own` lists this package's share."""
    allowed = (*LIBRARIES, *STANDARD_LIBRARY, *own)
    for line, used in _uses(source.parse()):
        if used != "metafeatures" and not any(f"{used}.".startswith(f"{a}.") for a in allowed):
            raise Failed(
                f"It uses {used}, which is not allowed.",
                f"Use {', '.join(LIBRARIES)}, {advised} and the computing modules of the "
                "standard library. A contribution reads no files, clocks or other contributions.",
                line=line,
            )
    return "All are allowed."


def _uses(tree: ast.Module) -> Iterator[tuple[int, str]]:
    for node in ast.walk(tree):
        match node:
            case ast.Import(names=names):
                yield from ((node.lineno, alias.name) for alias in names)
            case ast.ImportFrom(module=module, names=names, level=level):
                prefix = "." * level + (f"{module}." if module else "")
                yield from ((node.lineno, prefix + alias.name) for alias in names)
            case ast.Call(func=ast.Name(id=name)) if name in FORBIDDEN_CALLS:
                yield node.lineno, f"{name}()"
