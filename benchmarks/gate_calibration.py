"""The gate's error rates and power, on the real reference with the curated set as baseline.

Usage: python benchmarks/gate_calibration.py
"""

import numpy as np
import pandas as pd

from metafeatures.selection.baseline import Baseline
from metafeatures.selection.blocks import to_block
from metafeatures.selection.stream import run_stream
from metafeatures.validation.reference import load_reference
from metafeatures.validation.trials.judge import to_blocks
from metafeatures.validation.trials.ledger import Ledger
from metafeatures.validation.trials.tracks import open_judge

TRIES = 2000
LEVEL = 0.01
N_STREAMS, STREAM_LENGTH, REAL_SHARE = 100, 150, 0.05

rng = np.random.default_rng(0)


def residuals(targets, columns):
    """What the columns leave of each target, at unit variance."""
    left = targets.values - columns @ np.linalg.lstsq(columns, targets.values, rcond=None)[0]
    return left / left.std(axis=0)


def planted(residual, share):
    """A column that explains this share of one target's residual, the target drawn at random."""
    signal = residual[:, [rng.integers(residual.shape[1])]]
    return share**0.5 * signal + (1 - share) ** 0.5 * rng.normal(size=signal.shape)


def useless_kinds(targets, accepted):
    n, families = targets.n_rows, targets.family_codes
    spread = np.linalg.norm(residuals(targets, accepted), axis=1, keepdims=True)
    return {
        "Gaussian noise, 2 columns": lambda: rng.normal(size=(n, 2)),
        "Gaussian noise, 12 columns": lambda: rng.normal(size=(n, 12)),
        "Non-zero on about 5 datasets": lambda: (
            rng.normal(size=(n, 1)) * (rng.random((n, 1)) < 5 / n)
        ),
        "Noisy copy of an accepted column": lambda: (
            accepted[:, [rng.integers(accepted.shape[1])]] + 0.3 * rng.normal(size=(n, 1))
        ),
        "Noise, larger where scores are noisier": lambda: spread * rng.normal(size=(n, 2)),
        "Noise that a family shares": lambda: rng.normal(size=(n, 2))[families],
    }


def pass_rates(baseline):
    accepted = np.hstack(list(baseline.blocks.values()))
    left = residuals(baseline.targets, accepted)
    kinds = useless_kinds(baseline.targets, accepted) | {
        f"Planted, {share:.0%} of a target's residual": lambda share=share: planted(left, share)
        for share in (0.02, 0.04, 0.06)
    }
    rates = {}
    for kind, draw in kinds.items():
        tests = [baseline.test(to_block(draw())) for _ in range(TRIES)]
        p_values = np.array([[test.likelihood_ratio_p, test.p_value] for test in tests])
        rates[kind] = 100 * (p_values <= LEVEL).mean(axis=0)
    return pd.DataFrame(rates, ["likelihood ratio alone", "with the guard"]).T


def false_discovery_rate(tracks, accepted, investing, real_share):
    """Foster and Stine's mFDR, E[false] / (E[accepted] + 1), and its bootstrap standard error."""
    kinds = {track: useless_kinds(tracks[track], accepted[track]) for track in tracks}
    names = list(next(iter(kinds.values())))
    # The stream starts from nothing, where a copy of a curated column would be a real find.
    names.remove("Noisy copy of an accepted column")
    counts = []
    for _ in range(N_STREAMS):
        candidates = []
        for index in range(STREAM_LENGTH):
            real, kind = rng.random() < real_share, rng.choice(names)
            blocks = {
                track: to_block(planted(targets.values, 0.06) if real else kinds[track][kind]())
                for track, targets in tracks.items()
            }
            candidates.append((f"{'real' if real else 'useless'} {index}", blocks))
        found = run_stream(candidates, tracks, investing, None, {}).accepted
        counts.append([sum(name.startswith("useless") for name in found), len(found)])
    means = np.array(counts)[rng.integers(N_STREAMS, size=(1000, N_STREAMS))].mean(axis=1)
    false, found = np.mean(counts, axis=0)
    return false / (found + 1), np.std(means[:, 0] / (means[:, 1] + 1)), found


def main():
    ledger = Ledger()
    tracks = open_judge(load_reference(), ledger).tracks
    members = {key: to_blocks(ledger.values(e), tracks) for key, e in ledger.accepted.items()}
    rates, accepted = {}, {}
    for track, targets in tracks.items():
        blocks = {key: on[track] for key, on in members.items() if track in on}
        accepted[track] = np.hstack(list(blocks.values()))
        rates[track] = pass_rates(Baseline(targets, blocks))
    print(f"Per cent of {TRIES:,} candidates that pass at {LEVEL:.0%}")
    print(pd.concat(rates, axis=1).round(2).to_string(), end="\n\n")
    for share in (0, REAL_SHARE):
        rate, error, found = false_discovery_rate(tracks, accepted, ledger.opening.investing, share)
        print(
            f"{N_STREAMS} streams of {STREAM_LENGTH}, {share:.0%} real: "
            f"mFDR {rate:.3f} ± {error:.3f}, {found:.2f} accepted a stream"
        )


if __name__ == "__main__":
    main()
