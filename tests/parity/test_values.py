"""All of pymfe's measures and summaries, element by element, on varied tables.

Each exception names its cause. `tests/measures` checks the right value for each against an
independent computation.
"""

from functools import cache

import numpy as np
import pytest
from pymfe.mfe import MFE as PEER
from sklearn import datasets

from metafeatures import MFE

pytestmark = pytest.mark.filterwarnings("ignore")


def generated(seed, n_rows, shares, n_numeric, levels=(), decimals=None, positive=False):
    """Shuffled, unbalanced classes, with numeric and then categorical columns that tell of them."""
    rng = np.random.default_rng(seed)
    y = rng.choice(len(shares), n_rows, p=shares)
    numbers = rng.normal(size=(n_rows, n_numeric)) + rng.normal(size=(len(shares), n_numeric))[y]
    numbers = (np.exp(numbers) if positive else numbers) * rng.uniform(0.5, 20, n_numeric)
    X = numbers if decimals is None else numbers.round(decimals)
    for count in levels:
        codes = (rng.integers(count, size=n_rows) + y * (rng.random(n_rows) < 0.4)) % count
        skewed = np.minimum(codes, rng.integers(count + 2, size=n_rows))
        X = np.column_stack([X.astype(object), [f"level {code}" for code in skewed]])
    return X, np.array([f"class {label}" for label in y])


def bundled(load, n_rows=None, n_columns=None):
    X, y = load(return_X_y=True)
    rows = np.random.default_rng(0).permutation(len(y))[:n_rows]
    return X[rows, :n_columns], y[rows]


TABLES = {
    "iris": lambda: bundled(datasets.load_iris),
    "wine": lambda: bundled(datasets.load_wine),
    "cancer": lambda: bundled(datasets.load_breast_cancer, 200, 16),
    "two columns": lambda: generated(0, 90, [0.7, 0.3], 2),
    "five classes": lambda: generated(1, 220, [0.35, 0.25, 0.2, 0.1, 0.1], 6),
    "rare class": lambda: generated(2, 160, [0.6, 0.35, 0.05], 5),
    "skewed": lambda: generated(3, 130, [0.25, 0.75], 5, positive=True),
    "rounded": lambda: generated(4, 140, [0.6, 0.4], 7, decimals=1),
    "wide": lambda: generated(5, 45, [0.6, 0.4], 18),
    "mixed": lambda: generated(6, 150, [0.5, 0.3, 0.2], 4, levels=(3, 2)),
    "many levels": lambda: generated(7, 180, [0.65, 0.35], 3, levels=(12, 4)),
    "categorical": lambda: generated(8, 140, [0.6, 0.4], 0, levels=(3, 4, 2, 5, 3)),
}

WRONG_IN_PYMFE = {"sd_ratio", "vdu", "n4", "l3", "f1v"}
# pymfe finds canonical correlations by iteration, and stops early.
ITERATED = {"can_cor", "w_lambda", "p_trace", "lh_trace", "roy_root"}
GRAPH, SPHERES = {"density", "cls_coef", "hubs"}, {"t1"}
TRIGGERED = {
    "iris": GRAPH,  # A repeated row, and tied distances.
    "categorical": GRAPH | SPHERES | {"n1", "n3"},  # Repeated rows, and ties everywhere.
}


@cache
def raw_values(table):
    X, y = TABLES[table]()
    extractors = (kind(groups="all", summary=None, random_state=7) for kind in (MFE, PEER))
    by_radius = {"agglomeration_metric": "radius"}  # The default has a test of its own.
    return [dict(zip(*mfe.fit(X, y).extract(t1=by_radius), strict=True)) for mfe in extractors]


def differing(ours, theirs):
    assert list(ours) == list(theirs)
    found = set()
    for name in ours:
        our, their = (np.ravel(np.asarray(side[name], float)) for side in (ours, theirs))
        tolerance = 2e-3 if name in ITERATED else 1e-6
        if our.shape != their.shape or not np.allclose(our, their, tolerance, 1e-6, equal_nan=True):
            found.add(name)
    return found


@pytest.mark.parametrize("table", TABLES)
def test_every_measure(table):
    ours, theirs = raw_values(table)
    assert len(ours) == 105
    assert differing(ours, theirs) - WRONG_IN_PYMFE - TRIGGERED.get(table, set()) == set()


@pytest.mark.parametrize("table", TABLES)
def test_t1_differs_only_by_the_few_spheres_that_tie(table):
    # Many cover equally many rows, and pymfe's order for those varies with NumPy and the processor.
    X, y = TABLES[table]()
    ours, theirs = (kind("complexity", "t1").fit(X, y).extract()[1][0] for kind in (MFE, PEER))
    assert abs(ours - theirs) * len(y) < 4.5


@pytest.mark.parametrize("table", TABLES)
def test_every_summary(table):
    X, y = TABLES[table]()
    # g_mean is undefined for a column with a negative value, which tells each pair apart.
    settings = {"features": ["g_mean", "attr_ent", "freq_class", "cov"], "summary": "all"}
    ours, theirs = (
        dict(zip(*kind(**settings).fit(X, y).extract(), strict=True)) for kind in (MFE, PEER)
    )
    assert len({name.split(".")[1] for name in ours}) == 32
    # pymfe's quantiles fail on NumPy 2, so NumPy's own stand in for them.
    theirs = {name: value for name, value in theirs.items() if "quantiles" not in name}
    for name in settings["features"]:
        raw = np.asarray(raw_values(table)[1][name], float)
        for summary, function in (("quantiles", np.quantile), ("nanquantiles", np.nanquantile)):
            theirs |= {f"{name}.{summary}.{i}": function(raw, i / 4) for i in range(5)}
    assert differing(ours, dict(sorted(theirs.items()))) == set()


def test_relative_landmarks():
    X, y = TABLES["five classes"]()
    ours, theirs = (kind("relative", random_state=7).fit(X, y).extract() for kind in (MFE, PEER))
    assert ours == theirs
