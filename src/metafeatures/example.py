"""A small table to try things on."""

import numpy as np
import pandas as pd


def load_example() -> tuple[pd.DataFrame, "pd.Series[str]"]:
    """300 made-up apple trees and their crop's grade, with missing cells, text, a flag and dates.

    >>> X, y = load_example()
    >>> X.shape, sorted(y.unique())
    ((300, 7), ['cider', 'prime', 'table'])
    """
    rng, n_trees = np.random.RandomState(0), 300  # This generator's draws never change.
    age = rng.randint(3, 40, n_trees)
    sun = rng.normal(6.5, 1.2, n_trees)
    soil = rng.choice(["clay", "loam", "sand"], n_trees, p=[0.3, 0.5, 0.2])
    pruned = rng.random_sample(n_trees) < 0.6
    quality = sun + 1.5 * (soil == "loam") + pruned - np.abs(age - 15) / 8
    quality += rng.normal(0, 0.6, n_trees)
    X = pd.DataFrame(
        {
            "age": age,
            "girth_cm": (12 * np.sqrt(age) * rng.lognormal(0, 0.15, n_trees)).round(1),
            "sun_hours": np.where(rng.random_sample(n_trees) < 0.05, np.nan, sun.round(2)),
            "soil": soil,
            "variety": rng.choice(["cox", "elstar", "fuji", "gala", "russet"], n_trees),
            "pruned": pruned,
            "picked": pd.Timestamp("2025-09-01")
            + pd.to_timedelta(rng.randint(0, 45, n_trees), "D"),
        }
    )
    grade = np.select([quality > 7.5, quality > 5.2], ["prime", "table"], "cider")
    return X, pd.Series(grade, name="grade")
