import category_encoders
import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score
from sklearn.preprocessing import OneHotEncoder, TargetEncoder, scale
from sklearn.tree import DecisionTreeClassifier

from metafeatures.encoders.codebooks import MAX_ONE_HOT_WIDTH, TrainingTarget, encode_column
from metafeatures.encoders.names import ADVISED

COLUMN = pd.Series(list("aaabbbbccd"))
Y = np.array([1, 1, 0, 0, 0, 0, 1, 1, 1, 0])
LEVELS = ["a", "b", "c", "d", "new"]
SUPERVISED = ["target", "woe", "catboost"]


def new_rows(encoder, column=COLUMN, y=Y, levels=LEVELS, **settings):
    parts = encode_column(encoder, column, TrainingTarget(y, **settings))
    return np.hstack([part.codebook.encode(levels) for part in parts])


def training_rows(encoder, column, y, **settings):
    parts = encode_column(encoder, column, TrainingTarget(y, **settings))
    return np.hstack([part.training() for part in parts])


@pytest.fixture(params=[12, 100, 300])
def skewed(request):
    """Levels of one row to dozens, a target that follows them, and new rows of each level."""
    rng = np.random.default_rng(request.param)
    codes = (request.param * rng.random(900) ** 2).astype(int)
    X = pd.DataFrame({"c": [f"{code:03}" for code in codes]})
    y = rng.normal(size=request.param)[codes] + rng.normal(size=900)
    return X.sort_values("c"), y[np.argsort(codes)], pd.DataFrame({"c": [*set(X["c"]), "new"]})


@pytest.mark.parametrize(
    ("encoder", "expected"),
    [
        ("ordinal", [0, 1, 2, 3, 1.1]),
        ("frequency", [3, 4, 2, 1, 0]),
        ("catboost", [2.5 / 4, 1.5 / 5, 2.5 / 3, 0.5, 0.5]),
    ],
)
def test_hand_worked_values_up_to_their_scale(encoder, expected):
    assert scale(new_rows(encoder)[:, 0]) == pytest.approx(scale(expected))


def test_indicators():
    assert new_rows("one_hot").tolist() == np.eye(4)[[0, 1, 2, 3, 3]].tolist()
    (encoded,) = encode_column("one_hot", COLUMN, TrainingTarget(Y))
    assert encoded.codebook.suffixes == ["a", "b", "c", "<rare>"]
    assert (new_rows("binary") @ [4, 2, 1]).tolist() == [1, 2, 3, 4, 0]


def test_the_pair_is_its_two_encoders_side_by_side():
    expected = np.hstack([new_rows("one_hot"), new_rows("target")])
    assert (new_rows("one_hot+target") == expected).all()


@pytest.mark.parametrize(
    ("encoder", "peer"),
    [
        ("target", TargetEncoder()),
        ("woe", category_encoders.WOEEncoder()),
        ("catboost", category_encoders.CatBoostEncoder()),
        ("frequency", category_encoders.CountEncoder()),
        ("binary", category_encoders.BinaryEncoder()),
        (
            "one_hot",
            OneHotEncoder(
                handle_unknown="infrequent_if_exist",
                min_frequency=2,
                max_categories=MAX_ONE_HOT_WIDTH,
                sparse_output=False,
            ),
        ),
    ],
)
def test_new_rows_get_what_the_libraries_give(skewed, encoder, peer):
    X, y, new = skewed
    expected = np.asarray(peer.fit(X, 1 * (y > 0.5)).transform(new), float)
    assert scale(new_rows(encoder, X["c"], y > 0.5, new["c"])) == pytest.approx(scale(expected))


def test_a_quantity_is_encoded_as_scikit_learn_does(skewed):
    X, y, new = skewed
    found = new_rows("target", X["c"], y, new["c"], task="regression")
    assert scale(found) == pytest.approx(scale(TargetEncoder().fit(X, y).transform(new)))


def test_catboost_gives_training_rows_the_mean_of_those_before_them(skewed):
    X, y, _ = skewed
    order = np.argsort(TrainingTarget(y).turns)
    expected = category_encoders.CatBoostEncoder().fit_transform(X.iloc[order], y[order])
    found = training_rows("catboost", X["c"], y, task="regression")[order]
    assert found == pytest.approx(scale(expected))


@pytest.mark.parametrize("encoder", [*ADVISED, "in_sample_target"])
@pytest.mark.parametrize("rows_per_level", [1, 3])
def test_noise_tells_a_tree_nothing_of_sorted_targets_except_in_sample(encoder, rows_per_level):
    noise = pd.Series(np.random.default_rng(0).permutation(1500) // rows_per_level)
    y = np.arange(1500) >= 1001
    training = training_rows(encoder, noise, y)
    tree = DecisionTreeClassifier(max_depth=4, random_state=0).fit(training[::2], y[::2])
    area = roc_auc_score(y[1::2], tree.predict_proba(training[1::2])[:, 1])
    assert area > 0.75 if encoder == "in_sample_target" else area < 0.6


@pytest.mark.parametrize("encoder", SUPERVISED)
def test_each_of_several_classes_gets_a_column_even_with_one_row(encoder):
    (encoded,) = encode_column(encoder, COLUMN, TrainingTarget(list("xxxyyyyxxz")))
    assert encoded.codebook.suffixes == [f"{encoder}_{label}" for label in "xyz"]
    assert encoded.codebook.encode(["a", "b"]).argmax(axis=0)[:2].tolist() == [0, 1]
    assert np.isfinite(encoded.training()).all()


def test_a_large_offset_in_the_target_changes_nothing(shops):
    X, y = shops(n_classes=0)
    near, far = (training_rows("target", X["town"], y + c, task="regression") for c in (0, 1e9))
    assert far == pytest.approx(near, abs=1e-5)
