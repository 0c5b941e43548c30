"""Call a contribution inside a child process, and note all that it does."""

import io
import pickle
import random
import time
import traceback
import warnings
from collections.abc import Callable
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from metafeatures.errors import Undefined

KEPT_CHARACTERS = 200


@dataclass
class Observation:
    """What one call did. It gave a `value`, was `undefined`, or raised an `error` at a `line`."""

    value: Any = None
    undefined: str | None = None
    error: str | None = None
    line: int | None = None
    printed: str = ""
    touched_generator: str | None = None
    changed: str | None = None
    seconds: float = 0.0


class _Opening(io.StringIO):
    """Keeps the start of what is written to it."""

    def write(self, text: str) -> int:
        super().write(text[: max(0, KEPT_CHARACTERS - self.tell())])
        return len(text)


def watch(call: Callable[[], Any], path: Path) -> Observation:
    """Observe `call()`. The line of an error is the deepest one in the file at `path`."""
    # Fresh states show up both a draw from a global generator and a reseeding of one.
    random.seed()
    np.random.seed()  # noqa: NPY002
    before, printed, seen = _generator_states(), _Opening(), Observation()
    started = time.process_time()
    with redirect_stdout(printed), redirect_stderr(printed), warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            seen.value = call()
        except Undefined as reason:
            seen.undefined = str(reason)
        except MemoryError:
            raise
        except Exception as error:
            cause = error.__cause__ or error
            seen.error = f"{type(cause).__name__}: {cause}"
            frames = traceback.extract_tb(cause.__traceback__)
            seen.line = next((f.lineno for f in frames[::-1] if f.filename == str(path)), None)
    seen.seconds = time.process_time() - started
    seen.printed = printed.getvalue()
    after = _generator_states()
    seen.touched_generator = next((name for name in before if before[name] != after[name]), None)
    return seen


def identical(one: Any, other: Any) -> bool:
    """Whether two inputs, built of arrays, frames and tuples, hold the same."""
    if isinstance(one, pd.DataFrame | pd.Series | pd.Index):
        return one.equals(other)
    if isinstance(one, np.ndarray):
        return np.array_equal(one, other, equal_nan=one.dtype.kind == "f")
    if isinstance(one, tuple | list):
        return (
            type(one) is type(other) and len(one) == len(other) and all(map(identical, one, other))
        )
    return type(one) is type(other) and bool(one == other)


def _generator_states() -> dict[str, object]:
    return {
        "random": random.getstate(),
        "numpy.random": pickle.dumps(np.random.get_state()),  # noqa: NPY002
    }
