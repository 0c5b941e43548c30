import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.preprocessing import minmax_scale

from metafeatures import Dataset, InputError
from metafeatures.catalogue.registry import load_measure


@pytest.mark.parametrize("metric", ["euclidean", "cityblock"])
@pytest.mark.parametrize(("alpha", "minimum"), [(2, 1e-9), (0.3, 0.5), (0, 1)])
def test_sums_match_the_full_matrix(metric, alpha, minimum):
    rng = np.random.default_rng(0)
    X = np.hstack([rng.normal(size=(700, 3)), rng.random((700, 4)) < 0.3])
    y = rng.integers(3, size=700)
    distances = cdist(minmax_scale(X), minmax_scale(X), metric)
    others, enemies, room = 1 - np.eye(700), y[:, None] != y, np.sqrt(7) - distances
    smooth = others * 2 ** (-alpha * distances / np.where(room > 0, room, minimum))
    stepped = others * 2 ** (-alpha * np.maximum(1, np.ceil(distances)))
    data = Dataset(X, y)

    def check(name, expected, **arguments):
        arguments |= {f"{name}_alpha": alpha, "concept_dist_metric": metric}
        np.testing.assert_allclose(load_measure(name)(data, **arguments), expected, 1e-9, 1e-12)

    check("conceptvar", np.average(enemies, 1, smooth), concept_minimum=minimum)
    check("wg_dist", np.average(distances, 1, smooth), concept_minimum=minimum)
    check("impconceptvar", (stepped * enemies).sum(axis=1))
    check("cohesiveness", stepped.sum(axis=1))


def test_a_row_with_no_weight_around_it_is_nan():
    found = load_measure("wg_dist")(Dataset([[0], [0], [1]], keep_order=True))
    np.testing.assert_array_equal(found, [0, 0, np.nan])


@pytest.mark.parametrize("name", ["wg_dist", "cohesiveness"])
def test_distance_measures_ignore_the_target(name):
    X = np.random.default_rng(0).normal(size=(30, 3))
    expected = load_measure(name)(Dataset(X))
    for y in (X[:, 0] ** 3, X[:, 0] > 0):
        np.testing.assert_allclose(load_measure(name)(Dataset(X, y)), expected)


@pytest.mark.parametrize("argument", ["wg_dist_alpha", "concept_minimum"])
def test_negative_settings_are_refused(argument):
    with pytest.raises(InputError, match="-1"):
        load_measure("wg_dist")(Dataset([[0], [1]]), **{argument: -1})
