"""The part of the catalogue that the gate accepted, from the file that the gate writes."""

import json
from functools import cache
from pathlib import Path
from typing import Any, Literal, NamedTuple

from metafeatures.catalogue.contributions import source_digest
from metafeatures.catalogue.registry import measure_entries, summary_entries
from metafeatures.data import CURATED_FOLDER
from metafeatures.errors import require_format

FORMAT = 1
STATUS_FILE = CURATED_FOLDER / "status.json"


class Standing(NamedTuple):
    """Whether a module is curated and, if not, why.

    `status` is `curated`, `rejected`, `pruned`, `withdrawn`, `excluded` or `untried`. With `texts`,
    it holds for the texts of those digests alone.
    """

    status: str = "curated"
    reason: str = ""
    texts: tuple[str, ...] = ()

    def of(self, path: Path) -> "Standing":
        """The standing of the text at `path`."""
        if self.texts and source_digest(path.read_bytes()) not in self.texts:
            return Standing()
        return self


def standing(subject: Literal["measure", "summary"], name: str) -> Standing:
    """A module's standing. One that is not listed is curated, as it was merged once accepted."""
    entries = measure_entries() if subject == "measure" else summary_entries()
    return Standing(**_statuses()[subject].get(name, {})).of(entries[name].path)


@cache
def curated_measures() -> tuple[str, ...]:
    """The names of the measures that `extract` computes by default."""
    return tuple(
        name for name in measure_entries() if standing("measure", name).status == "curated"
    )


@cache
def curated_summaries() -> tuple[str, ...]:
    """The names of the summaries that `extract` applies by default."""
    return tuple(
        name for name in summary_entries() if standing("summary", name).status == "curated"
    )


@cache
def _statuses() -> dict[str, Any]:
    statuses: dict[str, Any] = json.loads(STATUS_FILE.read_bytes())
    require_format(statuses["format"], FORMAT)
    return statuses
