"""Synthetic rows between real ones."""

import numpy as np

from metafeatures.arrays import Matrix


def interpolate(rows: Matrix, generator: np.random.RandomState) -> Matrix:
    """As many points as `rows`, each at a uniform place between two rows drawn at random."""
    start, end = rows[generator.randint(len(rows), size=(2, len(rows)))]
    shares = generator.random_sample(len(rows))
    points: Matrix = (start.T + shares * (end - start).T).T
    return points
