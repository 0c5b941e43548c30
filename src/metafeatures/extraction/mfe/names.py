"""pymfe's names for groups, measures and summaries, and its ways of selecting them."""

import math
from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from metafeatures.catalogue import Summary, load_summary
from metafeatures.catalogue.standard import PYMFE_GROUPS, STANDARD_GROUPS
from metafeatures.errors import Undefined, unknown_name
from metafeatures.extraction.plan import RELATIVE

Names: TypeAlias = str | Iterable[str]

GROUPS = (
    *("landmarking", "general", "statistical", "model-based", "info-theory"),
    *(RELATIVE, "clustering", "complexity", "itemset", "concept"),
)
_PLAIN_SUMMARIES = (
    *("mean", "sd", "var", "count", "histogram", "iq_range", "kurtosis", "max"),
    *("median", "min", "quantiles", "range", "skewness", "sum", "powersum", "pnorm"),
)
SUMMARIES = tuple(prefix + name for name in _PLAIN_SUMMARIES for prefix in ("", "nan"))
GROUP_OF = {name: group for group, names in PYMFE_GROUPS.items() for name in names}


def lower_case(names: Names | None) -> list[str]:
    """One name or several, as a list without repeats."""
    several = [names] if isinstance(names, str) else () if names is None else names
    return list(dict.fromkeys(name.lower() for name in several))


def choose(what: str, names: Names | None, known: Sequence[str], wildcard: str) -> tuple[str, ...]:
    """The known names that were asked for. Any other is an error."""
    wanted = lower_case(names)
    if wildcard.lower() in wanted:
        return tuple(known)
    return tuple(choose_one(what, name, known) for name in wanted)


def choose_one(what: str, name: str, known: Sequence[str]) -> str:
    """The name in lower case, if it is known."""
    if name.lower() not in known:
        raise unknown_name(what, name, known)
    return name.lower()


def expand_default(groups: Names | None) -> list[str]:
    """The groups, with `default` spelt out."""
    wanted = lower_case(groups)
    return [
        name for group in wanted for name in (STANDARD_GROUPS if group == "default" else [group])
    ]


def members(groups: Iterable[str]) -> tuple[str, ...]:
    """The measures of these groups. `relative` has the landmarkers, and an unknown group none."""
    sources = dict.fromkeys("landmarking" if group == RELATIVE else group for group in groups)
    return tuple(name for group in sources for name in PYMFE_GROUPS.get(group, ()))


class _PairedSummary(Summary):
    """One of pymfe's pairs: `nanmean` skips undefined elements, and `mean` does not."""

    def __init__(self, name: str) -> None:
        vars(self).update(vars(load_summary(name.removeprefix("nan"))), name=name)

    def __call__(self, values: ArrayLike, **hyperparameters: Any) -> Any:
        if self.name == "count":
            return np.size(values)
        if not self.name.startswith("nan") and not math.isfinite(np.asarray(values).sum()):
            raise Undefined(f"some elements are undefined; nan{self.name} skips them")
        return super().__call__(values, **hyperparameters)


@cache
def paired_summary(name: str) -> Summary:
    """The summary that pymfe has under this name."""
    return _PairedSummary(name)
