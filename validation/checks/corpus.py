"""The checks that need the reference's real tables: the budgets, and that it is no copy."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial

import numpy as np
from tqdm import tqdm

from metafeatures.arrays import Vector
from metafeatures.catalogue import measure_entries, summary_entries
from metafeatures.dataset import Dataset
from metafeatures.metadataset import MetaDataset
from metafeatures.selection.blocks import to_block
from metafeatures.selection.insight import resemblance

from ..reference import Reference
from ..trials.examination import Values
from ..trials.ledger import Ledger
from ..trials.tracks import gate_tracks, stored_values
from . import inside
from .candidate import Candidate
from .conformity import require_in_range, require_no_error
from .runner import Failed

MEAN_SECONDS = 1.0
SAME_RANKS = 1 - 1e-5


@dataclass
class CorpusRun:
    """A candidate's pass over the corpus. `time_budget` fills in its values and mean seconds."""

    candidate: Candidate
    reference: Reference
    ledger: Ledger
    progress: bool

    def __post_init__(self) -> None:
        self.tracks = gate_tracks(self.reference)
        self.values: dict[str, dict[str, Vector]] = {}
        self.seconds = 0.0


def time_budget(run: CorpusRun) -> str:
    declared = run.candidate.declared
    # A module may be accepted and not merged yet.
    if declared.subject == "measure":
        partners = tuple(name for name in run.ledger.summaries if name in summary_entries())
    else:
        partners = tuple(name for name in run.ledger.names("measure") if name in measure_entries())
    tracks = {
        name: track
        for name, track in run.tracks.items()
        if partners and (declared.tasks is None or track.task in declared.tasks)
    }
    tasks = [(name, *each) for name in tracks for each in enumerate(tracks[name].tasks.index)]
    run.reference.cache_tables(progress=run.progress)
    spent = 0.0
    bar = tqdm(tasks, "Measuring", unit="task", leave=False, disable=None if run.progress else True)
    for n_done, (track, row, table) in enumerate(bar, 1):
        outputs, seconds = _outputs(run, tracks[track], track, table, partners)
        columns = run.values.setdefault(track, {})
        for output, value in outputs.items():
            columns.setdefault(output, np.full(len(tracks[track].tasks), np.nan))[row] = value
        spent += seconds
        run.seconds = spent / n_done
        if spent > MEAN_SECONDS * n_done + run.candidate.child.time_limit:
            seen = f"It takes {run.seconds:.1f} s a table; the budget is {MEAN_SECONDS:g} s."
            raise Failed(seen, "Vectorise it, or build on metafeatures.shared.", fatal=True)
    return f"It takes {run.seconds * 1000:,.2f} ms a table, over {len(tasks):,} reference tasks."


def memory_budget(run: CorpusRun) -> str:
    # The child is killed when it passes the limit, which is filed under this name.
    return f"Its process stayed under {run.candidate.child.memory_limit / 1e6:,.0f} MB."


def not_a_copy(run: CorpusRun) -> str:
    candidate, ledger = run.candidate, run.ledger
    subject, name = candidate.declared.subject, candidate.name
    catalogue = measure_entries() if subject == "measure" else summary_entries()
    if name in catalogue and candidate.catalogued_as != subject:
        seen = f"The catalogue has a {subject} named {name}."
        raise Failed(seen, "Choose another name. To mend that one, edit it in place.")
    judged = any(entry.key == f"{subject} {name}" for entry in ledger.entries)
    first = subject == "summary" and name in (*ledger.opening.summaries, *ledger.opening.shelved)
    if candidate.catalogued_as == subject and (judged or first):
        # Some of the literature's definitions are rescalings of one another, and all of them stay.
        return f"It is the catalogue's own {name}."
    if subject == "summary":
        values, others = candidate.child.call(
            inside.summaries_compared, candidate.source, "Compared"
        )
    else:
        values = run.values
        others = {each: stored_values(run.tracks, each, ledger.summaries) for each in catalogue}
        accepted = [entry for entry in ledger.accepted.values() if entry.subject == subject]
        others |= {entry.name: ledger.values(entry) for entry in accepted}
    if twin := find_twin(values, {each: others[each] for each in others if each != name}):
        seen = f"It puts every input in the same order as the {subject} {twin}, or the reverse."
        raise Failed(seen, f"Use {twin}: a rescaling tells a model nothing new.")
    return f"It differs from every other {subject} in the catalogue."


def find_twin(values: Values, others: Mapping[str, Values]) -> str | None:
    """The first of `others` that has the ranks of each of these columns, on every track."""
    twins, varies = list(others), False
    for track, columns in values.items():
        if not columns:
            continue
        blocks = {
            name: to_block(np.column_stack(list(others[name][track].values())))
            for name in twins
            if others[name].get(track)
        }
        block = to_block(np.column_stack(list(columns.values())))
        if block.any():
            alike = resemblance(block, blocks)
            twins, varies = [name for name in alike if alike[name] > SAME_RANKS], True
    return twins[0] if twins and varies else None


def _outputs(
    run: CorpusRun, meta: MetaDataset, track: str, table: str, partners: tuple[str, ...]
) -> tuple[dict[str, float], float]:
    candidate = run.candidate
    dataset = partial(Dataset, *run.reference.table(track, table), task=meta.task)
    request = candidate.source, partners, dataset
    seen = candidate.child.call(inside.outputs_on, request, f'On "{table}"')
    require_no_error(seen, table, fatal=True)
    name = candidate.declared.name
    in_range = [value for output, value in seen.value.items() if output in (name, f"{name}.mean")]
    require_in_range(in_range, candidate.declared, table, fatal=True)
    return seen.value, seen.seconds


CORPUS = (time_budget, memory_budget, not_a_copy)
