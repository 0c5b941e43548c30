"""What the untrusted stage hands to the judge: named checks and plain numbers."""

import json
import keyword
import math
import re
import secrets
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray

from metafeatures.arrays import Matrix
from metafeatures.catalogue.contributions import source_digest as source_digest
from metafeatures.errors import InputError, require_format

FORMAT = 2
"""Format 2 added `seed`, `is_forecast` and `is_curatable`."""
SEED_BITS = 53  # Any reader of JSON keeps a whole number of this size exact.

Values: TypeAlias = Mapping[str, Mapping[str, Matrix]]
"""Track name to output name to a value for each observation of the track."""


def draw_seed() -> int:
    """A seed for a trial's views. Draw it once the text is fixed, where its author cannot."""
    return secrets.randbits(SEED_BITS)


def is_name(text: str) -> bool:
    """Whether a contribution may have this name: a lower-case identifier of sensible length."""
    return bool(re.fullmatch(r"[a-z][a-z0-9_]{0,63}", text)) and not keyword.iskeyword(text)


@dataclass(frozen=True)
class Check:
    """A named property, and what was seen. A failure's message also says what to do."""

    name: str
    passed: bool
    message: str
    line: int | None = None


@dataclass(frozen=True)
class Examination:
    """One contribution's checks and, if it passed them all, its values on the reference.

    `subject` is what it is, such as `measure` or `summary`. `seconds` is its mean time per call.
    A forecast has values for the open families alone. `seed` gave the views of the sealed tables;
    without one they were whole. A founding measure that fails invariance is not curatable.
    """

    subject: str
    name: str
    digest: str
    reference: str
    checks: Sequence[Check] = ()
    values: Values = field(default_factory=dict)
    seconds: float = 0.0
    seed: int | None = None
    is_forecast: bool = False
    is_curatable: bool = True

    @property
    def key(self) -> str:
        """Its module's key on the ledger, such as `measure mean`."""
        return f"{self.subject} {self.name}"

    @property
    def conforms(self) -> bool:
        """Whether every check passed."""
        return all(check.passed for check in self.checks)

    def to_json(self) -> str:
        """The form in which it crosses from an untrusted machine to a trusted one."""
        plain = {"format": FORMAT, **asdict(self), "values": encode_values(self.values)}
        return json.dumps(plain, allow_nan=False)

    @classmethod
    def from_json(cls, text: str | bytes) -> Self:
        """Read `to_json`'s output, trusting nothing about it."""
        try:
            plain = {**json.loads(text)}
            if (version := plain.pop("format")) != 1:
                require_format(version, FORMAT)
            plain["checks"] = [Check(**check) for check in plain["checks"]]
            plain["values"] = decode_values(plain["values"])
            found = cls(**plain)
            _require(is_name(found.subject) and type(found.name) is str, "bad subject or name")
            _require(is_name(found.name) or not found.conforms, "bad name")
            _require(bool(re.fullmatch("[0-9a-f]{64}", found.digest)), "bad digest")
            _require(type(found.reference) is str, "bad reference")
            _require(0 <= found.seconds < math.inf, "bad seconds")
            _require(type(found.seed or 0) is int and (found.seed or 0) >= 0, "bad seed")
            _require({type(found.is_forecast), type(found.is_curatable)} == {bool}, "bad flag")
            for check in found.checks:
                types = type(check.passed), type(check.message), type(check.line or 0)
                _require(is_name(check.name) and types == (bool, str, int), "bad check")
        except (
            ValueError, TypeError, KeyError, AttributeError, OverflowError, RecursionError
        ) as error:  # fmt: skip
            raise InputError(f"The examination is malformed: {error!s:.200}") from error
        return found


def open_values(values: Values, is_sealed: Mapping[str, NDArray[np.bool_]]) -> Values:
    """The values of the open tasks alone."""
    return {
        track: {name: cells[~is_sealed[track]] for name, cells in columns.items()}
        for track, columns in values.items()
    }


def encode_values(values: Values) -> dict[str, dict[str, list[float | None]]]:
    """Values as JSON holds them: null where undefined."""
    return {
        track: {
            name: [number if math.isfinite(number) else None for number in column.tolist()]
            for name, column in columns.items()
        }
        for track, columns in values.items()
    }


def decode_values(plain: Any) -> Values:
    """The inverse of `encode_values`. It takes numbers and nulls only."""
    return {
        track: {name: _column(cells) for name, cells in columns.items()}
        for track, columns in plain.items()
    }


def _column(cells: Any) -> Matrix:
    numbers = type(cells) is list and set(map(type, cells)) <= {float, int, type(None)}
    _require(numbers, "values must be lists of numbers")
    return np.array(cells, dtype=np.float64)


def _require(condition: bool, complaint: str) -> None:
    if not condition:
        raise ValueError(complaint)
