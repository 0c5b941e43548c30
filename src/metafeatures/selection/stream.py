"""Judge candidates one at a time, in their order of arrival."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Literal

from numpy.typing import ArrayLike

from metafeatures.errors import InputError

from .accepted import AcceptedSet, Blocks
from .blocks import as_matrix
from .investing import Investing
from .targets import Targets

PRUNE_ABOVE = 0.1


@dataclass(frozen=True)
class Step:
    """One event of a stream. `alpha` is None when no level was staked."""

    name: str
    verdict: Literal["accepted", "rejected", "pruned"]
    p_value: float
    alpha: float | None
    wealth: float


@dataclass(frozen=True)
class Selection:
    """The names that a stream accepted and did not prune, and every step on the way."""

    accepted: list[str]
    steps: list[Step]


def run_stream(
    candidates: Iterable[tuple[str, Blocks]],
    tracks: Mapping[str, Targets],
    investing: Investing,
    prune_above: float | None,
    costs: Mapping[str, float],
) -> Selection:
    """Stream prepared candidates through the gate, each as one trial over its tracks."""
    accepted, account, steps = AcceptedSet(tracks), investing.open(), []
    for name, blocks in candidates:
        evidence = accepted.test(blocks)
        if not evidence.n_tests:
            steps.append(Step(name, "rejected", 1.0, None, account.wealth))
            continue
        alpha, passed = account.alpha, evidence.p_value <= account.alpha
        account = account.after(passed)
        steps.append(
            Step(
                name, "accepted" if passed else "rejected", evidence.p_value, alpha, account.wealth
            )
        )
        if passed:
            accepted.add(name, blocks)
        if passed and prune_above is not None:
            # A member is never dropped on evidence that would have let it in.
            for dropped, p_value in accepted.prune(max(prune_above, alpha), costs):
                steps.append(Step(dropped, "pruned", p_value, None, account.wealth))
    return Selection(list(accepted.members), steps)


def stream_select(
    candidates: Mapping[str, ArrayLike],
    targets: ArrayLike,
    *,
    families: ArrayLike | None = None,
    directions: int | None = None,
    ranked: bool = True,
    investing: Investing = Investing(),  # noqa: B008 - frozen
    prune_above: float | None = PRUNE_ABOVE,
    costs: Mapping[str, float] | None = None,
) -> Selection:
    """Accept each candidate that adds predictive value to those accepted before it.

    `candidates` maps names to arrays, in order of arrival; each array is accepted or refused
    whole. The test is `added_value`, at the levels that `investing` sets. After an acceptance,
    members whose p-value against the rest is above `prune_above` are dropped, those with the
    highest `costs` first. None turns pruning off. The other arguments are those of `added_value`.

    >>> import numpy as np
    >>> a, b, noise, error = np.random.default_rng(0).normal(size=(4, 200))
    >>> stream_select({"a": a, "noise": noise, "twin": 2 * a, "b": b}, a + b + error).accepted
    ['a', 'b']
    """
    if not hasattr(candidates, "items"):
        raise InputError("candidates must map each name to its array, in order of arrival.")
    if prune_above is not None and not 0 < prune_above <= 1:
        raise InputError(f"prune_above must be above 0 and at most 1, not {prune_above}.")
    prepared = Targets(targets, families, directions, ranked=ranked)
    blocks = (
        (name, {"": prepared.block(as_matrix(values, f"Candidate {name!r}", prepared.n_rows))})
        for name, values in candidates.items()
    )
    return run_stream(blocks, {"": prepared}, investing, prune_above, costs or {})
