"""The seed of a trial's views, drawn by a trusted job once the module's text is fixed.

Anything that a pull request's own run could derive, its author could predict or draw again. So the
`judge` workflow draws the seed, runs the module in a job without rights, and records that trial
whatever has become of the pull request since.
"""

import re
from typing import NamedTuple, Self

from metafeatures.errors import InputError

from ..trials.examination import draw_seed
from ..trials.ledger import Ledger
from .change import Module


class Draw(NamedTuple):
    """A trial to be held: whose it is, its seed, and the run that will leave its examination."""

    pull_request: int
    commit: str
    seed: int
    run: int

    def __str__(self) -> str:
        return ":".join(map(str, self))

    @classmethod
    def parse(cls, text: str) -> Self:
        """The inverse of `str`."""
        if not (found := re.fullmatch("([0-9]+):([0-9a-f]{40,64}):([0-9]+):([0-9]+)", text)):
            raise InputError(f"{text!r:.80} is not what `metafeatures draw` prints.")
        return cls(int(found[1]), found[2], int(found[3]), int(found[4]))


def seed_for(module: Module, ledger: Ledger) -> int:
    """A new seed, unless this text has had one: pushing it again is no second chance."""
    seeds = [entry.seed for entry in ledger.history(module.key, module.digest)]
    return next((seed for seed in reversed(seeds) if seed is not None), draw_seed())
