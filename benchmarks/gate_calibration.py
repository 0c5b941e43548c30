"""The error rates and power of a recorded trial, on the reference with the curated set as baseline.

Usage: python benchmarks/gate_calibration.py [--ledger FILE] [--tries N] > gate_calibration.md

A trial is held at the 1% level, the highest that alpha-investing ever sets. Candidates are columns
of numbers, so none of the named checks helps here.
"""

import argparse
from collections import Counter
from pathlib import Path

import numpy as np
import pandas as pd

from metafeatures.selection.accepted import AcceptedSet
from metafeatures.selection.blocks import to_block
from metafeatures.selection.sealed import SealedTest
from metafeatures.selection.statistics import whitening
from metafeatures.validation.reference import load_reference
from metafeatures.validation.trials.judge import to_blocks
from metafeatures.validation.trials.ledger import SHIPPED_LEDGER, Ledger
from metafeatures.validation.trials.tracks import gate_tracks, open_judge

LEVEL = 0.01
N_CONTRIBUTORS, N_VARIANTS = 200, 1000
PLANTED_SHARES = (0.02, 0.04, 0.06)

rng = np.random.default_rng(0)


class Gate:
    """The judge's two stages on one track at a time, without the feedback."""

    def __init__(self, reference, ledger):
        judge = open_judge(reference, ledger)
        self.tracks, self.splits = judge.tracks, judge.splits
        values = {key: ledger.values(entry) for key, entry in ledger.accepted.items()}
        self.accepted = AcceptedSet(self.tracks, {k: judge.blocks(v) for k, v in values.items()})
        targets = {track: split.open_targets for track, split in self.splits.items()}
        members = {key: to_blocks(judge.on_open(each), targets) for key, each in values.items()}
        self.on_open = AcceptedSet(targets, members)
        self.sealed = SealedTest(self.accepted, self.splits)

    def passes(self, track, matrix):
        """Whether the columns pass the forecast, and whether they pass the trial."""
        evidence = self.on_open.test({track: to_block(matrix[~self.splits[track].is_sealed])})
        trial = self.sealed.trial({track: to_block(matrix)}, evidence)
        return evidence.p_value <= LEVEL, trial.p_value <= LEVEL

    def residuals(self, track):
        """What the accepted columns leave of each target, at unit variance."""
        left = self.accepted.baseline(track).unexplained(self.tracks[track].values)
        return left / left.std(axis=0)

    def best_variant(self, track, variants):
        """The column with the highest likelihood ratio on the open families, as `check` shows."""
        baseline = self.on_open.baseline(track)
        on_open = variants[~self.splits[track].is_sealed]
        new = baseline.unexplained(on_open - on_open.mean(axis=0))
        left = baseline.unexplained(baseline.targets.basis)
        explained = np.square((left @ whitening(left.T @ left)).T @ new).sum(axis=0)
        return variants[:, [np.argmax(explained / (np.square(new).sum(axis=0) + 1e-9))]]


def useless_kinds(gate, track):
    n, families = gate.tracks[track].n_rows, gate.tracks[track].family_codes
    accepted = np.hstack(list(gate.accepted.blocks_on(track).values()))
    spread = np.linalg.norm(gate.residuals(track), axis=1, keepdims=True)
    return {
        "Gaussian noise, 2 columns": lambda: rng.normal(size=(n, 2)),
        "Gaussian noise, 12 columns": lambda: rng.normal(size=(n, 12)),
        "Non-zero on about 5 datasets": lambda: (
            rng.normal(size=(n, 1)) * (rng.random((n, 1)) < 5 / n)
        ),
        "Noisy copy of an accepted column": lambda: (
            accepted[:, [rng.integers(accepted.shape[1])]] + 0.3 * rng.normal(size=(n, 1))
        ),
        "Noise that is larger where scores are noisier": lambda: spread * rng.normal(size=(n, 2)),
        "Noise that a family shares": lambda: rng.normal(size=(n, 2))[families],
    }


def planted_kinds(gate, track):
    left = gate.residuals(track)

    def draw(share):
        signal = left[:, [rng.integers(left.shape[1])]]
        return share**0.5 * signal + (1 - share) ** 0.5 * rng.normal(size=signal.shape)

    return {
        f"Planted, {share:.0%} of one target's residual": lambda share=share: draw(share)
        for share in PLANTED_SHARES
    }


def junk_kinds(gate, track, meta):
    """For each kind of junk, a label for each task. A variant gives each label a random number."""
    counts = meta.values.reindex(columns=["nr_attr", "nr_class"]).fillna(0)
    return {
        "A hash of the table": np.arange(len(counts)),
        "A hash of something that a family shares": gate.tracks[track].family_codes,
        "A hash of the numbers of columns and classes": pd.factorize(
            counts["nr_attr"] * 1000 + counts["nr_class"]
        )[0],
    }


def pass_rates(gate, kinds_of, tries):
    """Kind x (track, forecast or trial): the share of candidates that pass."""
    rates = {}
    for track in gate.tracks:
        for kind, draw in kinds_of(gate, track).items():
            shares = np.mean([gate.passes(track, draw()) for _ in range(tries)], axis=0)
            row = rates.setdefault(kind, {})
            row[track, "forecast"], row[track, "trial"] = shares
    return pd.DataFrame(rates).T


def contributors(gate, metas):
    """Kind x (forecasts, trials) passed. Each contributor declares one track, in turn."""
    passed = {}
    for index in range(N_CONTRIBUTORS):
        track = list(metas)[index % len(metas)]
        for kind, labels in junk_kinds(gate, track, metas[track]).items():
            variants = rng.normal(size=(labels.max() + 1, N_VARIANTS))[labels]
            forecast, trial = gate.passes(track, gate.best_variant(track, variants))
            passed.setdefault(kind, Counter()).update(forecast=int(forecast), trial=int(trial))
    return pd.DataFrame(passed).T


def as_markdown(rates):
    cells = {
        track: [f"{row.trial:.2%} ({row.forecast:.2%})" for row in rates[track].itertuples()]
        for track in rates.columns.unique(0)
    }
    return pd.DataFrame(cells, rates.index).to_markdown()


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--ledger", type=Path, default=SHIPPED_LEDGER)
    parser.add_argument("--tries", type=int, default=2000)
    args, reference = parser.parse_args(), load_reference()
    gate = Gate(reference, Ledger(args.ledger))
    useless, planted = (pass_rates(gate, of, args.tries) for of in (useless_kinds, planted_kinds))
    junk = contributors(gate, gate_tracks(reference))
    found = planted.iloc[-1].xs("trial", level=1)
    paragraphs = [
        "# The gate's error rates and power",
        f"From `python benchmarks/gate_calibration.py`, on reference `{reference.version}`.",
        f"The share of {args.tries:,} candidates that pass a trial at {LEVEL:.0%}, and in brackets "
        "the forecast:",
        as_markdown(pd.concat([useless, planted])),
        f"Of {N_CONTRIBUTORS} contributors who each submit their best of {N_VARIANTS:,} variants, "
        "the number that pass. The `not_a_hash` check, which is left out here, stops most of "
        "the last kind before its trial.",
        junk.to_markdown(),
        f"- No kind of useless candidate passes more than "
        f"{useless.xs('trial', axis=1, level=1).max(axis=None):.2%} of the time.\n"
        f"- Of {N_CONTRIBUTORS} contributors who submit their best of {N_VARIANTS:,} hashes, "
        f"{junk['forecast'].iloc[0]} pass the forecast and {junk['trial'].iloc[0]} the trial.\n"
        f"- A column that explains {PLANTED_SHARES[-1]:.0%} of one target's residual is found "
        + ", ".join(f"{share:.0%} of the time for {track}" for track, share in found.items())
        + ".",
    ]
    print(*paragraphs, sep="\n\n")


if __name__ == "__main__":
    main()
