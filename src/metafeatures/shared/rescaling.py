"""Scales that tame wild values, for the `columns` of `held_out_error`."""

from metafeatures.arrays import Matrix
from metafeatures.numerics import midranks, squash

__all__ = ["ranked", "squash"]


def ranked(X: Matrix) -> Matrix:
    """Each column's ranks, centred, and scaled so that a column without ties has unit spread."""
    scores: Matrix = (midranks(X) / len(X) - 0.5) * 12**0.5
    return scores
