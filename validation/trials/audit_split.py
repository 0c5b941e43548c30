"""A release's test of its new measures, on the families that the gate never saw."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import ndtr

from metafeatures.catalogue import measure_entries
from metafeatures.metadataset import BuildOptions, add_values
from metafeatures.selection.baseline import Baseline
from metafeatures.selection.insight import held_out_errors
from metafeatures.selection.targets import Targets

from ..reference import Reference
from .ledger import Ledger
from .tracks import advantages

HARM_LEVEL = 0.1


class AuditResult(NamedTuple):
    """A measure's gain in R2 on the audit split, and the one-sided p-value of its doing harm."""

    key: str
    gain: float
    p_value: float

    @property
    def harmful(self) -> bool:
        """Whether predictions are worse with it, by more than chance explains."""
        return self.p_value <= HARM_LEVEL


def audit_measures(
    reference: Reference, ledger: Ledger, names: Collection[str]
) -> list[AuditResult]:
    """Test each of these accepted measures beside the others. It runs the merged modules.

    A ridge regression is fitted on the gate's tasks, with the measure and without. The gain is the
    fall in its squared error on the audit split, over the tracks that the measure applies to.
    """
    merged = [name for name in ledger.names("measure") if name in measure_entries()]
    gains: dict[str, list[pd.Series[float]]] = {name: [] for name in merged if name in names}
    for track, meta in reference.tracks.items() if gains else ():
        if not meta.audit.any():
            continue
        baseline, folds = _baseline(reference, track, ledger, merged), np.where(meta.audit, 0, -1)
        for name in gains.keys() & baseline.blocks.keys():
            rest = {other: block for other, block in baseline.blocks.items() if other != name}
            errors = held_out_errors(Baseline(baseline.targets, rest), baseline.blocks[name], folds)
            gains[name].append(pd.Series(errors[:, 0] - errors[:, 1], meta.families).dropna())
    return [_result(name, pd.concat(parts)) for name, parts in gains.items() if parts]


def audit_table(results: Sequence[AuditResult]) -> str:
    """The results in Markdown."""
    rows = [
        f"| `{each.key}` | {each.gain:+.4f} | {each.p_value:.2g} | "
        f"{'prune' if each.harmful else 'keep'} |"
        for each in results
    ]
    heading = "| New measure | Gain in R2 on the audit split | p of harm | Proposal |"
    return "\n".join([heading, "|---|--:|--:|---|", *rows])


def _baseline(reference: Reference, track: str, ledger: Ledger, names: list[str]) -> Baseline:
    """The measures on every task of a track: the ledger's values, and new ones for the audit."""
    meta = reference.tracks[track]
    audit = meta.audit.to_numpy()
    tables = [table for table in reference.tables(track) if table.audit]
    options = BuildOptions(progress=False)
    held = add_values(
        meta.subset(audit), tables, measures=names, summaries=ledger.summaries, options=options
    )
    targets, blocks = Targets(advantages(meta.scores), meta.families), {}
    for name in names:
        stored = ledger.values(ledger.accepted[f"measure {name}"]).get(track, {})
        if outputs := [output for output in stored if output in held.values]:
            matrix = np.empty((len(audit), len(outputs)))
            matrix[~audit] = np.column_stack([stored[output] for output in outputs])
            matrix[audit] = held.values[outputs].to_numpy(float)
            blocks[name] = targets.block(matrix)
    return Baseline(targets, blocks)


def _result(name: str, gains: "pd.Series[float]") -> AuditResult:
    by_family = gains.groupby(level=0).sum().to_numpy()
    spread = np.linalg.norm(by_family)
    p_value = float(ndtr(by_family.sum() / spread)) if spread else 1.0
    return AuditResult(f"measure {name}", float(gains.mean()), p_value)
