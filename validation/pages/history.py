"""The gate's wealth over the trials, what its accepted set is worth, and what that set covers."""

from collections.abc import Sequence
from functools import cache

import numpy as np
import pandas as pd

from metafeatures.reports.plots import Axis, Plot
from metafeatures.selection.accepted import Blocks
from metafeatures.selection.baseline import Baseline
from metafeatures.selection.insight import held_out_r2

from ..reference import Reference
from ..trials.judge import most_alike, to_blocks
from ..trials.ledger import Ledger, LedgerEntry
from ..trials.tracks import gate_tracks, open_judge, stored_values
from .modules import Line, numbered_lines

MOST_FITS = 100
STYLES = ("first", "second", "third", "fourth")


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


class Evidence:
    """The accepted set's values on the reference, outside the audit split."""

    def __init__(self, ledger: Ledger, reference: Reference) -> None:
        self._ledger, self._tracks = ledger, gate_tracks(reference)
        self._targets = open_judge(reference, ledger).tracks
        self._blocks = cache(self._read_blocks)

    def closest(self, name: str) -> dict[str, float]:
        """The accepted measures that follow this one most closely, with their correlations."""
        accepted = (e for e in self._ledger.accepted.values() if e.subject == "measure")
        values = stored_values(self._tracks, name, self._ledger.summaries)
        others = {entry.name: self._blocks(entry) for entry in accepted}
        return most_alike(to_blocks(values, self._targets), others)

    def held_out_values(self) -> pd.DataFrame:
        """Trial x track: the accepted set's R2 on families left out.

        There is a row for the start, the end, and the trials between after which the set had
        changed. A long history is thinned to `MOST_FITS` rows.
        """
        states = _accepted_sets(numbered_lines(self._ledger))
        kept = np.unique(np.linspace(0, len(states) - 1, MOST_FITS).round().astype(int))
        trials = np.array(list(states))[kept]
        values = {track: [self._r2(states[t], track) for t in trials] for track in self._targets}
        return pd.DataFrame(values, trials)

    def _r2(self, accepted: list[LedgerEntry], track: str) -> float:
        blocks = {e.key: self._blocks(e)[track] for e in accepted if track in self._blocks(e)}
        nothing_more = np.empty((self._targets[track].n_rows, 0))
        return held_out_r2(Baseline(self._targets[track], blocks), nothing_more)[0]

    def _read_blocks(self, entry: LedgerEntry) -> Blocks:
        ledger = self._ledger
        if entry in ledger.accepted.values() or ledger.values_path(entry).exists():
            return to_blocks(ledger.values(entry), self._targets)
        # Founding keeps no values of the measures that it prunes, as the reference has them.
        values = stored_values(self._tracks, entry.name, ledger.opening.summaries)
        return to_blocks(values, self._targets)


def value_plot(values: pd.DataFrame) -> Plot:
    """A line for each track of `Evidence.held_out_values`."""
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
