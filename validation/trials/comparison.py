"""A fix has no trial, so it must keep the evidence on which its module was accepted."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from metafeatures.arrays import Matrix
from metafeatures.selection.accepted import AcceptedSet, Blocks
from metafeatures.selection.statistics import whitening

from .examination import Check
from .report import TrackResult, track_results

LEAST_SHARE = 0.5
REWRITE_LEVEL = 1e-4  # A refused fix is free, so chance must not pass this in many tries.


@dataclass(frozen=True)
class Comparison:
    """An accepted module's old and new values, each against the other accepted modules.

    `follows` is the share of the old values' variation that the new ones reproduce. `retained` is
    what the new ones explain of the targets, as a share of what the old ones did.
    """

    tracks: Mapping[str, tuple[TrackResult, TrackResult]]
    old_p: float
    new_p: float
    follows: float
    retained: float
    passes_trial: bool

    @property
    def kept(self) -> bool:
        """Whether it is much the same module, or else one that is better beyond doubt."""
        is_better = self.passes_trial and self.new_p <= REWRITE_LEVEL and self.retained >= 1
        return is_better or min(self.follows, self.retained) >= LEAST_SHARE

    @property
    def check(self) -> Check:
        """Old against new, in words."""
        lines = [
            f"Against the rest, p goes from {self.old_p:.2g} to {self.new_p:.2g}. The new values "
            f"follow {self.follows:.0%} of the old ones' variation, and explain "
            f"{self.retained:.0%} as much.",
            *(
                f"{track}: p {old.test.p_value:.2g} to {new.test.p_value:.2g}, "
                f"held-out R2 {old.r2_with:.3f} to {new.r2_with:.3f}."
                for track, (old, new) in self.tracks.items()
            ),
        ]
        if not self.kept:
            lines.append(f"A fix must keep at least {LEAST_SHARE:.0%} of each.")
        return Check("keeps_evidence", self.kept, "\n".join(lines))


def compare_blocks(
    old: Blocks, new: Blocks, rest: AcceptedSet, *, passes_trial: bool
) -> Comparison:
    """Set new blocks against old ones. A track that one of them lacks counts as empty there."""
    nothing = {track: np.empty((rest.tracks[track].n_rows, 0)) for track in [*old, *new]}
    old, new = {**nothing, **old}, {**nothing, **new}
    old_evidence, new_evidence = rest.test(old), rest.test(new)
    before, after = track_results(old, rest, old_evidence), track_results(new, rest, new_evidence)
    was, now = (
        sum(result.test.explained * rest.tracks[track].n_rows for track, result in side.items())
        for side in (before, after)
    )
    variation = sum(float(np.square(block).sum()) for block in old.values())
    followed = sum(_followed(old[track], new[track]) for track in old)
    return Comparison(
        {track: (before[track], after[track]) for track in nothing},
        old_evidence.p_value,
        new_evidence.p_value,
        followed / variation if variation else 1.0,
        now / was if was else 1.0,
        passes_trial,
    )


def _followed(old: Matrix, new: Matrix) -> float:
    basis = new @ whitening(new.T @ new, len(new))
    return float(np.square(basis.T @ old).sum())
