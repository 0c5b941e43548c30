"""The three ways in which a computation ends without a value, and the errors that parts share."""

import difflib
import importlib
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from types import ModuleType

MOST_LISTED = 20


class InputError(ValueError):
    """The caller's data or request cannot be used. The message names the cause."""


class Undefined(Exception):
    """A measure or summary has no value here. It becomes NaN, with the message as its reason."""


class MeasureError(RuntimeError):
    """A measure or summary crashed: a bug in it, never reported as an ordinary NaN."""


def unknown_name(what: str, name: object, known: Iterable[object]) -> InputError:
    """The error for a misspelt name, which suggests the nearest known ones."""
    names = {str(candidate).lower(): str(candidate) for candidate in known}
    nearest = difflib.get_close_matches(str(name).lower(), names)
    if nearest:
        advice = f"Did you mean {' or '.join(repr(names[match]) for match in nearest)}?"
    elif names:
        shown = list(names.values())
        advice = f"Choose from: {', '.join(shown[:12])}{', ...' if shown[12:] else '.'}"
    else:
        advice = "There is none to choose from."
    return InputError(f"Unknown {what} {name!r}. {advice}")


def listed(names: Collection[str]) -> str:
    """Names for a message.

    >>> listed(["a", "b"])
    "'a', 'b'"
    """
    shown = ", ".join(map(repr, list(names)[:MOST_LISTED]))
    return shown if len(names) <= MOST_LISTED else f"{shown} and {len(names) - MOST_LISTED:,} more"


def require_format(found: object, readable: int) -> None:
    """Refuse stored data of another format version. The caller says which file it is."""
    if found != readable:
        raise InputError(f"its format is {found!r}, and this version reads format {readable}")


def require_extra(module: str, extra: str) -> ModuleType:
    """Import an optional dependency, or name the extra that brings it."""
    try:
        return importlib.import_module(module)
    except ModuleNotFoundError as error:
        raise InputError(
            f"This needs {error.name}, which comes with the {extra!r} extra. "
            f'In a clone of the repository, run: pip install ".[{extra}]"'
        ) from error


@contextmanager
def needing_openmp() -> Iterator[None]:
    """Wrap the import of LightGBM or XGBoost, whose wheels do not bring an OpenMP runtime."""
    try:
        yield
    except (OSError, ValueError) as error:
        if "libomp" in str(error):
            remedy = "On macOS, run: brew install libomp"
        elif "libgomp" in str(error):
            remedy = "On Debian or Ubuntu, run: apt install libgomp1"
        else:
            raise
        raise InputError(f"Boosting needs the OpenMP library, which is absent. {remedy}") from error
