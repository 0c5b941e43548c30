"""The accepted blocks on every track, and the one p-value that a trial gets from them."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from metafeatures.arrays import Matrix

from .baseline import AddedValue, Baseline
from .targets import Targets

Blocks = Mapping[str, Matrix]
"""One candidate's block on each track that it applies to."""


@dataclass(frozen=True)
class Evidence:
    """A candidate's tests on its tracks, taken together as one trial."""

    tracks: Mapping[str, AddedValue]

    @property
    def n_tests(self) -> int:
        """The number of tracks on which it had something new to test."""
        return sum(test.degrees_of_freedom > 0 for test in self.tracks.values())

    @property
    def p_value(self) -> float:
        """The smallest p-value, with Bonferroni's correction."""
        return min([1.0, *(test.p_value * max(1, self.n_tests) for test in self.tracks.values())])


class AcceptedSet:
    """Named blocks, in order of acceptance, with a fitted baseline for each track."""

    def __init__(
        self, tracks: Mapping[str, Targets], members: Mapping[str, Blocks] | None = None
    ) -> None:
        self.tracks = tracks
        self.members = dict(members or {})
        self._baselines: dict[str, Baseline] = {}

    def blocks_on(self, track: str) -> dict[str, Matrix]:
        """The blocks of the members that apply to one track."""
        return {name: on[track] for name, on in self.members.items() if track in on}

    def baseline(self, track: str) -> Baseline:
        """The fit of one track's targets on the members that apply to it."""
        if track not in self._baselines:
            self._baselines[track] = Baseline(self.tracks[track], self.blocks_on(track))
        return self._baselines[track]

    def test(self, blocks: Blocks) -> Evidence:
        """Test a candidate against the members."""
        return Evidence({track: self.baseline(track).test(blocks[track]) for track in blocks})

    def add(self, name: str, blocks: Blocks) -> None:
        """Make a candidate a member."""
        self.members[name] = blocks
        self._forget(blocks)

    def prune(self, threshold: float, costs: Mapping[str, float]) -> Iterator[tuple[str, float]]:
        """Drop members that the others make redundant, and yield each with its p-value.

        Of those whose p-value against the rest is above `threshold`, the costliest goes first,
        and among equal costs the weakest. The others are then tested again.
        """
        while True:
            p_values = {name: self._retest(name).p_value for name in self.members}
            redundant = [name for name, p_value in p_values.items() if p_value > threshold]
            if not redundant:
                return
            dropped = max(redundant, key=lambda name: (costs.get(name, 0.0), p_values[name]))
            self._forget(self.members.pop(dropped))
            yield dropped, p_values[dropped]

    def _retest(self, name: str) -> Evidence:
        return Evidence({track: self.baseline(track).retest(name) for track in self.members[name]})

    def _forget(self, blocks: Blocks) -> None:
        for track in blocks:
            self._baselines.pop(track, None)
