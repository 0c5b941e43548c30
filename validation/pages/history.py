"""Plots of the gate's wealth, and of what its accepted set is worth, over the trials."""

from collections.abc import Sequence
from functools import cache

import numpy as np
import pandas as pd

from metafeatures.reports.plots import Axis, Plot
from metafeatures.selection.accepted import Blocks
from metafeatures.selection.baseline import Baseline
from metafeatures.selection.insight import held_out_r2

from ..reference import Reference
from ..trials.judge import to_blocks
from ..trials.ledger import Ledger, LedgerEntry
from ..trials.tracks import gate_tracks, open_judge, stored_values
from .modules import Line, numbered_lines

MOST_FITS = 100
STYLES = ("first", "second")


def wealth_plot(ledger: Ledger) -> Plot:
    """The wealth before the first trial and after each, with a dot on each acceptance."""
    trials = [line for line in numbered_lines(ledger) if line.entry.kind == "trial"]
    wealth = [ledger.opening.investing.open().wealth, *(line.entry.wealth for line in trials)]
    y = Axis(0, 1.05 * max(wealth), "Wealth")
    plot = Plot("The gate's wealth after each trial", _trial_axis(len(trials)), y)
    plot.add_steps(np.arange(len(wealth)), wealth, STYLES[0])
    for line in trials:
        if line.entry.admits:
            tip = f"Trial {line.trial}: {line.entry.name}"
            plot.add_dot(line.trial, line.entry.wealth, "accepted", tip)
    return plot


def held_out_values(ledger: Ledger, reference: Reference) -> pd.DataFrame:
    """Trial x track: the accepted set's R2 on families left out, outside the audit split.

    There is a row for the start, the end, and the trials between after which the set had changed.
    A long history is thinned to `MOST_FITS` rows.
    """
    targets, tracks = open_judge(reference, ledger).tracks, gate_tracks(reference)

    @cache
    def blocks_of(entry: LedgerEntry) -> Blocks:
        if entry in ledger.accepted.values() or ledger.values_path(entry).exists():
            return to_blocks(ledger.values(entry), targets)
        # Founding keeps no values of the measures that it prunes, as the reference has them.
        return to_blocks(stored_values(tracks, entry.name, ledger.opening.summaries), targets)

    def r2(accepted: list[LedgerEntry], track: str) -> float:
        blocks = {e.key: blocks_of(e)[track] for e in accepted if track in blocks_of(e)}
        nothing_more = np.empty((targets[track].n_rows, 0))
        return held_out_r2(Baseline(targets[track], blocks), nothing_more)[0]

    states = _accepted_sets(numbered_lines(ledger))
    kept = np.unique(np.linspace(0, len(states) - 1, MOST_FITS).round().astype(int))
    trials = np.array(list(states))[kept]
    return pd.DataFrame(
        {track: [r2(states[t], track) for t in trials] for track in targets}, trials
    )


def value_plot(values: pd.DataFrame) -> Plot:
    """A line for each track of `held_out_values`."""
    y = Axis.around(1.05 * np.append(values, 0), "Held-out R²")
    plot = Plot("The accepted set's held-out R² by trial", _trial_axis(values.index[-1]), y)
    for index, track in enumerate(values):
        plot.add_steps(values.index, values[track], STYLES[index % len(STYLES)])
    return plot


def _accepted_sets(lines: Sequence[Line]) -> dict[int, list[LedgerEntry]]:
    states: dict[int, list[LedgerEntry]] = {0: []}
    accepted: dict[str, LedgerEntry] = {}
    for line in lines:
        if line.entry.admits:
            accepted[line.entry.key] = line.entry
        elif line.entry.kind in ("prune", "withdrawal"):
            del accepted[line.entry.key]
        elif line is not lines[-1]:
            continue
        states[line.trial] = list(accepted.values())
    return states


def _trial_axis(n_trials: int) -> Axis:
    return Axis(0, max(n_trials, 5), "Trial")
