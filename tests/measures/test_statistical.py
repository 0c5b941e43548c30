import numpy as np
import pandas as pd
import pytest
from scipy import linalg, stats
from sklearn.datasets import load_wine
from sklearn.decomposition import PCA

from metafeatures import Dataset, InputError, Undefined
from metafeatures.catalogue import load_measure
from metafeatures.shared import normality

WINE, CULTIVAR = load_wine(return_X_y=True)


def compute(name, X, y=None, **settings):
    return load_measure(name)(Dataset(X, y, keep_order=True), **settings)


@pytest.mark.parametrize(
    ("name", "settings", "reference"),
    [
        ("min", {}, np.min),
        ("max", {}, np.max),
        ("mean", {}, np.mean),
        ("median", {}, np.median),
        ("range", {}, np.ptp),
        ("iq_range", {}, stats.iqr),
        ("sd", {"ddof": 0}, np.std),
        ("var", {}, stats.tvar),
        ("g_mean", {"allow_zeros": False}, stats.gmean),
        ("h_mean", {}, stats.hmean),
        ("mad", {"factor": 1}, stats.median_abs_deviation),
        ("t_mean", {"pcut": 0.1}, lambda x: stats.trim_mean(x, 0.1)),
        ("skewness", {"method": 1}, stats.skew),
        ("kurtosis", {"method": 2}, lambda x: stats.kurtosis(x, bias=False)),
        ("sparsity", {"normalize": False}, lambda x: len(x) / len(set(x)) - 1),
    ],
)
def test_column_statistics_leave_gaps_out(name, settings, reference):
    table = pd.DataFrame(WINE).mask(np.random.default_rng(0).random(WINE.shape) < 0.1)
    expected = [reference(table[column].dropna().to_numpy()) for column in table]
    found = compute(name, table.assign(empty=np.nan), **settings)
    np.testing.assert_allclose(found, [*expected, np.nan])


def test_means_of_columns_that_are_not_positive():
    table = [[-1, 0, 1e-12, -1], [2, 2, 2, 0]]
    np.testing.assert_equal(compute("g_mean", table), [np.nan, 0, 0, np.nan])
    assert np.isnan(compute("g_mean", table, allow_zeros=False)).all()
    np.testing.assert_allclose(compute("h_mean", table), [np.nan, 0, 2e-12, np.nan])


@pytest.mark.parametrize("name", ["skewness", "kurtosis", "cor", "can_cor", "sd_ratio", "nr_norm"])
def test_neither_offset_nor_units_matter(name):
    whole = np.round(WINE * 100)
    for changed in (whole + 1e12, whole * np.logspace(-9, 9, 13)):
        np.testing.assert_allclose(compute(name, changed, CULTIVAR), compute(name, whole, CULTIVAR))


@pytest.mark.parametrize("n", [3, 4, 5, 6, 11, 12, 51, 5000])
def test_shapiro_wilk_agrees_with_scipy(n):
    rng = np.random.default_rng(n)
    ordered = np.sort(rng.gamma([1, 5, 100, 1e3, 1e4], size=(n, 5)), axis=0)
    expected = [stats.shapiro(column).pvalue for column in ordered.T]
    np.testing.assert_allclose(normality.shapiro_wilk(ordered), expected, atol=2e-5)


def test_anderson_darling_agrees_with_simulation():
    rng = np.random.default_rng(0)
    ordered = np.sort(rng.gamma(20, size=(40, 12)), axis=0)
    expected = [
        stats.goodness_of_fit(stats.norm, x, n_mc_samples=3000, random_state=0).pvalue
        for x in ordered.T
    ]
    np.testing.assert_allclose(normality.anderson_darling(ordered), expected, rtol=0.12)


@pytest.mark.parametrize("method", ["shapiro-wilk", "dagostino-pearson", "anderson-darling"])
def test_nr_norm_rejects_at_its_threshold(method):
    table = np.random.default_rng(0).normal(size=(100, 2000))
    assert compute("nr_norm", table, method=method) == pytest.approx(1900, abs=35)
    assert compute("nr_norm", [[7]] * 20, method=method) == 0
    assert compute("nr_norm", table[:2], method=method) == 0


def test_nr_norm_combines_tests_and_reads_the_first_rows():
    table = np.random.default_rng(0).normal(size=(60, 300))
    soft, hard = (compute("nr_norm", table, method="all", failure=f) for f in ("soft", "hard"))
    assert hard < compute("nr_norm", table) < soft
    spoilt = np.vstack([table, np.full((1, 300), 1e3)])
    assert compute("nr_norm", spoilt, max_samples=60) == compute("nr_norm", table)


@pytest.mark.parametrize("shape", ["tall", "collinear", "low rank", "wide"])
def test_canonical_correlations_are_the_cosines_of_the_principal_angles(shape):
    rng = np.random.default_rng(0)
    y = rng.integers(0, 5, len(WINE))
    X = {
        "tall": WINE,
        "collinear": np.column_stack([WINE, WINE[:, 0] - WINE[:, 1], np.full(len(y), 0.1)]),
        "low rank": np.eye(3)[CULTIVAR],
        "wide": WINE[:, :6] @ rng.normal(size=(6, 300)),
    }[shape]
    blocks = [linalg.orth(block - block.mean(axis=0), 1e-9) for block in (X, np.eye(5)[y])]
    expected = np.cos(linalg.subspace_angles(*blocks))
    np.testing.assert_allclose(compute("can_cor", X, y), np.sort(expected)[::-1])


def test_manova_statistics_agree_with_the_scatter_matrices():
    total = np.cov(WINE.T) * (len(WINE) - 1)
    within = sum(np.cov(WINE[k == CULTIVAR].T) * (np.sum(k == CULTIVAR) - 1) for k in range(3))
    roots = linalg.eigvalsh(total - within, within)
    expected = {
        "w_lambda": linalg.det(within) / linalg.det(total),
        "p_trace": np.trace(np.linalg.solve(total, total - within)),
        "lh_trace": roots.sum(),
        "roy_root": roots.max(),
    }
    assert {name: compute(name, WINE, CULTIVAR) for name in expected} == pytest.approx(expected)
    assert compute("roy_root", WINE, CULTIVAR, criterion="cancor") == pytest.approx(
        roots.max() / (1 + roots.max())
    )


@pytest.mark.parametrize("d", [1, 2, 3, 12])
def test_sd_ratio_follows_box(d):
    X, freedom = WINE[:, :d], np.bincount(CULTIVAR) - 1
    covariances = np.array([np.atleast_2d(np.cov(X[k == CULTIVAR].T)) for k in range(3)])
    pooled = np.average(covariances, axis=0, weights=freedom)
    m = 175 * np.log(linalg.det(pooled)) - freedom @ np.log(np.linalg.det(covariances))
    m *= 1 - (2 * d * d + 3 * d - 1) / (12 * (d + 1)) * (sum(1 / freedom) - 1 / 175)
    for labels in (CULTIVAR, 2 - CULTIVAR):
        assert compute("sd_ratio", X, labels) == pytest.approx(np.exp(m / (d * 175)))


@pytest.mark.parametrize("X", [WINE, WINE[:8], WINE[:, :1]], ids=["tall", "wide", "one column"])
def test_principal_components_agree_with_scikit_learn(X):
    pca = PCA(svd_solver="full").fit(X)
    scores = pca.transform(X)[:, 0]
    variances = np.append(pca.explained_variance_, np.zeros(13))
    np.testing.assert_allclose(compute("eigenvalues", X)[::-1], variances[: X.shape[1]], atol=1e-8)
    shares = [compute(f"{place}_component_share", X) for place in ("first", "second", "third")]
    np.testing.assert_allclose(shares, variances[:3] / variances.sum())
    assert compute("first_component_skewness", X) == pytest.approx(abs(stats.skew(scores)))
    assert compute("first_component_kurtosis", X) == pytest.approx(stats.kurtosis(scores))


def test_pairs_of_a_wide_table_come_from_a_seeded_draw():
    drawn = WINE[:, np.random.RandomState(0).choice(13, 4, replace=False)]
    below = np.tril_indices(4, -1)
    correlations = abs(np.corrcoef(drawn.T)[below])
    np.testing.assert_allclose(compute("cor", WINE, max_attr_num=4), correlations)
    np.testing.assert_allclose(
        compute("cov", WINE, max_attr_num=4, ddof=0), abs(np.cov(drawn.T, ddof=0)[below])
    )
    count = compute("nr_cor_attr", WINE, max_attr_num=4, threshold=0.3, normalize=False)
    assert count == pytest.approx(78 * np.mean(correlations >= 0.3))


def test_a_constant_column_has_no_correlation():
    np.testing.assert_allclose(
        compute("cor", [[0.1, 1, 2], [0.1, 2, 4], [0.1, 3, 6]]), [np.nan, np.nan, 1]
    )


def test_gravity_takes_the_first_label_on_ties():
    assert compute(
        "gravity", [[0, 0], [3, 4], [9, 9]], ["a", "b", "c"], norm_ord=1
    ) == pytest.approx(7)


@pytest.mark.parametrize(
    ("name", "X", "y", "reason"),
    [
        ("can_cor", [1, 2], "aa", "only one class"),
        ("can_cor", [1, 1], "ab", "every column is constant"),
        ("lh_trace", [0.1, 0.1, 0.7], "aab", "constant within each class"),
        ("sd_ratio", [1, 2, 3], "aab", "too few rows"),
        ("sd_ratio", [1, 2, 0.1, 0.1, 0.1], "aabbb", "singular"),
        ("cov", [[1, 2]], "a", "at least 2 rows"),
        ("cor", [1, 2], "ab", "only one column"),
        ("eigenvalues", [1e200, -1e200], "ab", "too large"),
        ("first_component_share", [1, 1], "ab", "every column is constant"),
        ("first_component_kurtosis", np.eye(3), "abc", "tie for first"),
    ],
)
def test_undefined_measures_say_why(name, X, y, reason):
    with pytest.raises(Undefined, match=reason):
        compute(name, X, list(y))


@pytest.mark.parametrize(
    ("name", "setting", "value"),
    [
        ("mad", "factor", -1),
        ("t_mean", "pcut", 0.5),
        ("nr_outliers", "whis", -1),
        ("nr_norm", "method", "shapiro"),
        ("nr_norm", "failure", "firm"),
        ("nr_norm", "threshold", 5),
        ("nr_norm", "max_samples", 0),
        ("roy_root", "criterion", "largest"),
    ],
)
def test_bad_settings_are_refused(name, setting, value):
    with pytest.raises(InputError, match=str(value)):
        compute(name, WINE, CULTIVAR, **{setting: value})
