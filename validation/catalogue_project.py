"""The catalogue of measures and summaries, as a project that takes contributions."""

import os
import re
from functools import cached_property
from pathlib import Path

from metafeatures.catalogue import measure_entries, summary_entries
from metafeatures.errors import InputError

from .checks.examine import examine
from .checks.runner import MEMORY_LIMIT, TIME_LIMIT
from .reference import Reference, load_reference
from .trials.examination import Examination, Values
from .trials.founding import found_ledger
from .trials.judge import Judge
from .trials.ledger import SHIPPED_LEDGER, Ledger
from .trials.tracks import open_judge

PATTERNS = {"measure": "src/measures/*/*.py", "summary": "src/summaries/*.py"}

MEASURE = '''\
from metafeatures import Dataset, measure


@measure(tasks=("classification", "regression", "unsupervised"), cost="linear", range=(0, 1))
def {name}(data: Dataset) -> float:
    """Share of the numeric cells that lie above their column's mean.

    >>> {name}(Dataset([[1], [2], [3], [10]], ["a", "a", "b", "b"]))
    0.25
    """
    # Put your own definition, example and code here. For a value per column or class, return an
    # array and annotate `-> np.ndarray`. Where there is no value, raise `Undefined("the reason")`.
    return float((data.numeric > data.numeric.mean(axis=0)).mean())
'''

SUMMARY = '''\
from metafeatures import Vector, summary


@summary
def {name}(values: Vector) -> float:
    """Share of the values that lie above their mean.

    >>> {name}([1, 2, 3, 10])
    0.25
    """
    # Put your own definition, example and code here. There is at least one value, and all are
    # finite. Where there is no result, raise `Undefined("the reason")`.
    return float((values > values.mean()).mean())
'''


class CatalogueProject:
    """The checkout at or above `start`. Outside one, the installed package stands in for it."""

    examination_limit = 20_000_000
    has_sealed_tables = True

    def __init__(self, start: Path) -> None:
        found = [each for each in (start, *start.parents) if (each / "src/measures").is_dir()]
        self.in_checkout = bool(found)
        self.root = found[0] if found else start
        self.patterns = PATTERNS
        own_ledger = self.root / "validation" / SHIPPED_LEDGER.name
        self.ledger_path = own_ledger if found and own_ledger.is_file() else SHIPPED_LEDGER

    @cached_property
    def reference(self) -> Reference:
        """The meta-dataset on which contributions are tested."""
        return load_reference()

    def draft(self, name: str, *, group: str | None, summary: bool) -> tuple[Path, str]:
        """A measure or summary that passes the checks: in its folder, or else in this one."""
        group = (group or "general").replace("-", "_")
        if not re.fullmatch("[a-z][a-z0-9_]*", group):
            raise InputError(f"The group {group!r} is not a lower-case name.")
        if name in (summary_entries() if summary else measure_entries()):
            raise InputError(f"The catalogue has {name} already. Choose another name.")
        folder = Path("src/summaries") if summary else Path("src/measures", group)
        path = (self.root / folder if self.in_checkout else self.root) / f"{name}.py"
        return Path(os.path.relpath(path)), (SUMMARY if summary else MEASURE).format(name=name)

    def examine(
        self,
        path: Path,
        ledger: Ledger,
        *,
        time_limit: float = TIME_LIMIT,
        memory_limit: int = MEMORY_LIMIT,
        seed: int | None = None,
        forecast: bool = False,
    ) -> Examination:
        """Run a measure's or a summary's checks, and compute its values on the reference."""
        return examine(
            path,
            self.reference,
            ledger,
            time_limit=time_limit,
            memory_limit=memory_limit,
            seed=seed,
            forecast=forecast,
        )

    def readable(self, values: Values) -> Values:
        """The values themselves, since the reference is public."""
        return values

    def open_judge(self, ledger: Ledger) -> Judge:
        """The judge of measures and summaries."""
        return open_judge(self.reference, ledger)

    def found(self, path: Path) -> Ledger:
        """Stream the catalogue through the gate, on the values that the reference stores."""
        return found_ledger(path, self.reference)
