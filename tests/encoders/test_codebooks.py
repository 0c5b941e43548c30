import numpy as np
import pandas as pd
import pytest
from category_encoders import WOEEncoder
from sklearn.metrics import roc_auc_score
from sklearn.preprocessing import TargetEncoder, scale
from sklearn.tree import DecisionTreeClassifier

from metafeatures.encoders.codebooks import MAX_ONE_HOT_WIDTH, fit_codebook
from metafeatures.encoders.names import ADVISED

COLUMN = pd.Series(list("aaabbbbccd"))
Y = np.array([1, 1, 0, 0, 0, 0, 1, 1, 1, 0])
LEVELS = ["a", "b", "c", "d", "new"]


def encoded(encoder, column=COLUMN, y=Y, levels=LEVELS):
    return fit_codebook(encoder, column, y)[0].encode(levels)


@pytest.mark.parametrize(
    ("encoder", "expected"),
    [
        ("ordinal", [0, 1, 2, 3, 1.1]),
        ("frequency", [3, 4, 2, 1, 0]),
        ("catboost", [2.5 / 4, 1.5 / 5, 2.5 / 3, 0.5, 0.5]),
    ],
)
def test_hand_worked_values_up_to_their_scale(encoder, expected):
    assert scale(encoded(encoder)[:, 0]) == pytest.approx(scale(expected))


def test_indicators():
    assert encoded("one_hot").tolist() == np.eye(4)[[0, 1, 2, 3, 3]].tolist()
    assert fit_codebook("one_hot", COLUMN, Y)[0].suffixes == ["a", "b", "c", "<rare>"]
    assert (encoded("binary") @ [4, 2, 1]).tolist() == [1, 2, 3, 4, 0]
    assert encoded("one_hot", pd.Series(range(300)).repeat(2)).shape[1] == MAX_ONE_HOT_WIDTH


def test_new_rows_get_what_the_libraries_give(shops):
    X, y = shops()
    y, new = y == "b", pd.DataFrame({"town": [*X["town"].unique(), "new"]})
    for name, peer in {"target": TargetEncoder(), "woe": WOEEncoder(cols=["town"])}.items():
        expected = np.asarray(peer.fit(X[["town"]], y).transform(new))
        assert scale(encoded(name, X["town"], y, new["town"])) == pytest.approx(scale(expected))


@pytest.mark.parametrize("encoder", [*ADVISED, "in_sample_target"])
@pytest.mark.parametrize("rows_per_level", [1, 3])
def test_noise_tells_a_tree_nothing_of_sorted_targets_except_in_sample(encoder, rows_per_level):
    noise = pd.Series(np.random.default_rng(0).permutation(1500) // rows_per_level)
    y = np.arange(1500) >= 1001
    _, training = fit_codebook(encoder, noise, y)
    tree = DecisionTreeClassifier(max_depth=4, random_state=0).fit(training[::2], y[::2])
    area = roc_auc_score(y[1::2], tree.predict_proba(training[1::2])[:, 1])
    assert area > 0.75 if encoder == "in_sample_target" else area < 0.6


@pytest.mark.parametrize("encoder", ["target", "woe", "catboost"])
def test_each_of_several_classes_gets_a_column_even_with_one_row(encoder):
    codebook, training = fit_codebook(encoder, COLUMN, list("xxxyyyyxxz"))
    assert codebook.suffixes == [f"{encoder}_{label}" for label in "xyz"]
    assert codebook.encode(["a", "b"]).argmax(axis=0)[:2].tolist() == [0, 1]
    assert np.isfinite(training).all()


def test_a_large_offset_in_the_target_changes_nothing(shops):
    X, y = shops(n_classes=0)
    near, far = (fit_codebook("target", X["town"], y + c, task="regression")[1] for c in (0, 1e9))
    assert far == pytest.approx(near, abs=1e-5)
