"""The checks that need the reference's real tables: the budgets, and that it is no hash or copy."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from tqdm import tqdm

from metafeatures.arrays import Vector
from metafeatures.catalogue import measure_entries, summary_entries
from metafeatures.selection.blocks import to_block
from metafeatures.selection.insight import resemblance

from ..reference import Reference
from ..trials.examination import Values, open_values
from ..trials.ledger import Ledger
from ..trials.standing import standings
from ..trials.tracks import gate_tracks, sealed_tasks, stored_values
from . import inside
from .candidate import Candidate
from .conformity import require_in_range, require_no_error
from .runner import Failed, Item
from .views import TableRequest, fresh_view, neighbour

MEAN_SECONDS = 1.0
SAME_RANKS = 1 - 1e-5
N_NEIGHBOURS, FEWEST_NEIGHBOURS, NEIGHBOUR_ROWS = 120, 30, 2000
LEAST_STABILITY, NEARLY_ALL = 0.5, 0.8
OPEN_TO_RETRIAL = ("rejected", "pruned", "untried")


@dataclass
class CorpusRun:
    """A candidate's pass over the corpus. `time_budget` fills in its values and mean seconds.

    A `forecast` leaves the sealed tasks undefined. With a `seed`, they are seen in fresh views.
    """

    candidate: Candidate
    reference: Reference
    ledger: Ledger
    seed: int | None = None
    forecast: bool = False
    progress: bool = True

    def __post_init__(self) -> None:
        self.tracks = gate_tracks(self.reference)
        self.is_sealed = {name: sealed_tasks(track) for name, track in self.tracks.items()}
        self.values: dict[str, dict[str, Vector]] = {}
        self._measured: dict[TableRequest, tuple[dict[str, float], float]] = {}
        self.seconds = 0.0

    @cached_property
    def partners(self) -> tuple[str, ...]:
        """The summaries that reduce a measure, or the measures that a summary reduces."""
        # A module may be accepted and not merged yet.
        if self.candidate.declared.subject == "measure":
            return tuple(name for name in self.ledger.summaries if name in summary_entries())
        return tuple(name for name in self.ledger.names("measure") if name in measure_entries())

    @cached_property
    def tables(self) -> dict[TableRequest, list[tuple[str, int]]]:
        """Each distinct table to measure, with the tracks and rows that share it."""
        applies_to = self.candidate.declared.tasks
        requests: dict[tuple[str, str, bool], TableRequest] = {}
        rows: dict[TableRequest, list[tuple[str, int]]] = {}
        for track, meta in self.tracks.items() if self.partners else ():
            for row, name in enumerate(meta.tasks.index):
                line, sealed = self.reference.manifest[track][name], self.is_sealed[track][row]
                if (sealed and self.forecast) or (applies_to and line.task not in applies_to):
                    continue
                request = TableRequest(self.reference.folder, track, name)
                if sealed and self.seed is not None:
                    request = request._replace(change=fresh_view, seed=self.seed)
                request = requests.setdefault((line.digest, line.task, sealed), request)
                rows.setdefault(request, []).append((track, row))
        return rows

    def outputs(self, table: TableRequest) -> tuple[dict[str, float], float]:
        """Its outputs on one table, and the seconds that they took."""
        if table not in self._measured:
            self._measured[table] = self._measure(table)
        return self._measured[table]

    def bar(self, tables: Iterable[Item], doing: str) -> Iterable[Item]:
        """The tables, with a progress bar in a terminal."""
        hidden = None if self.progress else True
        return tqdm(tables, doing, unit="table", leave=False, disable=hidden)

    def _measure(self, table: TableRequest) -> tuple[dict[str, float], float]:
        candidate, name = self.candidate, self.candidate.declared.name
        request = candidate.source, self.partners, table
        seen = candidate.child.call(inside.outputs_on, request, f'On "{table.name}"')
        require_no_error(seen, table.name, fatal=True)
        in_range = [value for each, value in seen.value.items() if each in (name, f"{name}.mean")]
        require_in_range(in_range, candidate.declared, table.name, fatal=True)
        return seen.value, seen.seconds


def time_budget(run: CorpusRun) -> str:
    tables, spent = run.tables, 0.0
    run.reference.cache_tables(progress=run.progress)
    for n_done, (table, places) in enumerate(run.bar(tables.items(), "Measuring"), 1):
        outputs, seconds = run.outputs(table)
        for track, row in places:
            columns = run.values.setdefault(track, {})
            for output, value in outputs.items():
                if output not in columns:
                    columns[output] = np.full(len(run.is_sealed[track]), np.nan)
                columns[output][row] = value
        spent += seconds
        run.seconds = spent / n_done
        if spent > MEAN_SECONDS * n_done + run.candidate.child.time_limit:
            seen = f"It takes {run.seconds:.1f} s a table; the budget is {MEAN_SECONDS:g} s."
            raise Failed(seen, "Vectorise it, or build on metafeatures.shared.", fatal=True)
    return f"It takes {run.seconds * 1000:,.2f} ms a table, over {len(tables):,} reference tables."


def memory_budget(run: CorpusRun) -> str:
    # The child is killed when it passes the limit, which is filed under this name.
    return f"Its process stayed under {run.candidate.child.memory_limit / 1e6:,.0f} MB."


def not_a_hash(run: CorpusRun) -> str:
    """Fresh views keep the columns, so they would miss a hash of, say, how many there are."""
    if run.candidate.key in run.ledger.accepted:
        return "It is accepted already, and is compared with its own values."
    pairs: list[tuple[dict[str, float], dict[str, float]]] = []
    for table in run.bar(_small_tables(run), "Comparing"):
        run.reference.table(table.track, table.name)  # A failure to cut it is not the candidate's.
        outputs, _ = run.outputs(table)
        if np.isfinite(list(outputs.values())).any():
            pairs.append((outputs, run.outputs(table._replace(change=neighbour))[0]))
        if len(pairs) == N_NEIGHBOURS:
            break
    before, after = (pd.DataFrame([pair[side] for pair in pairs]) for side in (0, 1))
    # The ranks of an output that is nearly constant say little.
    varying = [
        name
        for name in before
        if after[name].count() >= FEWEST_NEIGHBOURS
        and before[name].value_counts(normalize=True).max() < NEARLY_ALL
    ]
    if not varying:
        return "It varies on too few small tables to tell."
    stability = max(
        pd.concat([before[name], after[name]], axis=1).corr("spearman").fillna(0).to_numpy()[0, 1]
        for name in varying
    )
    seen = f"Without a column and a tenth of the rows, its rank correlation is {stability:.2f}."
    if stability < LEAST_STABILITY and not run.candidate.may_be_uncurated:
        raise Failed(
            seen, f"Like tables must get like values: at least {LEAST_STABILITY}.", fatal=True
        )
    return seen


def _small_tables(run: CorpusRun) -> list[TableRequest]:
    """The small open tables, one of each width first, so that no few widths decide the check."""
    tables = list(run.tables.items())
    widths = {
        track: meta.values.reindex(columns=["nr_attr"])["nr_attr"].fillna(0).to_numpy()
        for track, meta in run.tracks.items()
    }
    turns, n_seen = {}, Counter[float]()
    for index in np.random.default_rng(0).permutation(len(tables)):
        table, [(track, row), *_] = tables[index]
        is_small = run.reference.manifest[track][table.name].n_rows <= NEIGHBOUR_ROWS
        if is_small and not run.is_sealed[track][row]:
            width = widths[track][row]
            n_seen[width] += 1
            turns[table] = n_seen[width]
    return sorted(turns, key=turns.__getitem__)


def not_a_copy(run: CorpusRun) -> str:
    candidate, ledger = run.candidate, run.ledger
    subject, name = candidate.declared.subject, candidate.name
    catalogue = measure_entries() if subject == "measure" else summary_entries()
    if name in catalogue and candidate.catalogued_as != subject:
        seen = f"The catalogue has a {subject} named {name}."
        raise Failed(seen, "Choose another name. To mend that one, edit it in place.")
    if candidate.catalogued_as == subject and name in standings(ledger, subject):
        # Some of the literature's definitions are rescalings of one another, and all of them stay.
        return f"It is the catalogue's own {name}."
    if subject == "summary":
        values, others = candidate.child.call(
            inside.summaries_compared, candidate.source, "Compared"
        )
    else:
        values = open_values(run.values, run.is_sealed)
        others = {each: stored_values(run.tracks, each, ledger.summaries) for each in catalogue}
        accepted = [entry for entry in ledger.accepted.values() if entry.subject == subject]
        others |= {entry.name: ledger.values(entry) for entry in accepted}
        others = {each: open_values(stored, run.is_sealed) for each, stored in others.items()}
    if twin := find_twin(values, {each: others[each] for each in others if each != name}):
        seen = f"It puts every input in the same order as the {subject} {twin}, or the reverse."
        remedy = f"Use {twin}: a rescaling tells a model nothing new."
        if standing := standings(ledger, subject).get(twin):
            remedy += " Ask a maintainer for its retrial." * (standing.status in OPEN_TO_RETRIAL)
        raise Failed(seen, remedy)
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


CORPUS = (not_a_hash, time_budget, memory_budget, not_a_copy)
