import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.ensemble import ExtraTreesRegressor, HistGradientBoostingClassifier
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.model_selection import cross_val_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC
from sklearn.utils import estimator_checks

from metafeatures import EncoderSelector, InputError
from metafeatures.encoders import predict_encoder_scores
from metafeatures.encoders.names import ADVISED, KINDS, LEARNERS, LEVELS
from metafeatures.encoders.stand_ins import learner_kind


@estimator_checks.parametrize_with_checks([EncoderSelector()])
def test_scikit_learn_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize(
    "check",
    [
        estimator_checks.check_transformer_get_feature_names_out,
        estimator_checks.check_transformer_get_feature_names_out_pandas,
        estimator_checks.check_get_feature_names_out_error,
        estimator_checks.check_set_output_transform,
    ],
)
def test_scikit_learn_checks_of_names(check):
    check("EncoderSelector", EncoderSelector())


@pytest.mark.parametrize("n_classes", [0, 2, 3])
@pytest.mark.parametrize("level", LEVELS)
@pytest.mark.parametrize("learner", LEARNERS)
def test_missing_cells_and_new_levels_give_finite_named_numbers(shops, learner, level, n_classes):
    X, y = shops(n_classes)
    selector = EncoderSelector(learner, level=level, try_top=False).fit(X, y)
    new = X[:3].assign(town=["unheard of", None, "t1"], area=np.nan, open=[None, True, False])
    encoded = selector.transform(new)
    assert np.isfinite(encoded).all()
    assert encoded.shape == (3, len(set(selector.get_feature_names_out())))
    assert selector.choices_.loc["open", "why"] == "at most two levels"
    for _, encoder, why in selector.choices_.loc[["town", "kind"]].to_numpy():
        rule = selector.rules_.loc[int(why.split(":")[0].removeprefix("rule "))]
        assert why.endswith(rule["condition"])
        assert encoder == rule["encoder"].replace("woe", "woe" if n_classes else "target")


@pytest.mark.parametrize("learner", LEARNERS)
def test_training_rows_learn_nothing_of_their_own_targets(learner):
    rng = np.random.default_rng(0)
    X, y = pd.DataFrame({"noise": rng.integers(500, size=1000).astype(str)}), rng.random(1000) < 0.5
    encoded = EncoderSelector(learner).fit_transform(X, y)
    assert abs(np.corrcoef(encoded.T, y)[-1, :-1]).max() < 0.15


def test_a_pipeline_learns_from_the_levels_and_survives_pickling(shops):
    X, y = shops()
    model = make_pipeline(EncoderSelector("linear"), LogisticRegression())
    assert cross_val_score(model, X, y, cv=3).mean() > 0.8
    copy = pickle.loads(pickle.dumps(model.fit(X, y)))
    assert (copy.predict_proba(X) == clone(model).fit(X, y).predict_proba(X)).all()


def test_overrides_keep_a_categorys_order_and_take_numbers_as_codes():
    sizes = pd.Categorical(["S", "L", "M"] * 2, ["S", "M", "L"], ordered=True)
    X = pd.DataFrame({"size": sizes, "zip": [10, 9, 9, 10, 8, 8], "junk": list("uvwuvw")})
    X.index = X.index[::-1] + 5
    overrides = {"size": "ordinal", "zip": "one_hot", "junk": "drop"}
    selector = EncoderSelector(overrides=overrides).set_output(transform="pandas")
    encoded = selector.fit_transform(X, [0, 1] * 3)
    assert encoded.columns.tolist() == ["size_ordinal", "zip_8", "zip_9", "zip_10"]
    assert np.sign(encoded["size_ordinal"].round(9)).tolist() == [-1, 1, 0] * 2
    assert encoded["zip_10"].equals((X["zip"] == 10).astype(float))
    assert encoded.equals(selector.transform(X))
    assert set(selector.choices_["why"]) == {"override"}


def test_lists_and_arrays_of_mixed_cells(shops):
    X, y = shops()
    expected = EncoderSelector().fit_transform(X, y)
    for table in (X.to_numpy(), X.to_numpy().tolist()):
        assert EncoderSelector().fit_transform(table, list(y)) == pytest.approx(expected)


def test_a_level_may_have_the_name_of_an_encoder():
    X = pd.DataFrame({"shop": ["aldi", "lidl", "target"] * 4})
    selector = EncoderSelector(overrides={"shop": "one_hot+target"}).fit(X, [0, 1] * 6)
    assert selector.get_feature_names_out()[2:].tolist() == ["shop_target", "shop_target_2"]


@pytest.mark.parametrize("encoder", ["target", "woe", "catboost", "one_hot+target"])
def test_copies_of_a_row_do_not_show_it_its_own_target(encoder):
    rng = np.random.default_rng(0)
    X = pd.DataFrame({"x": rng.normal(size=600), "noise": rng.integers(300, size=600).astype(str)})
    rows, y = rng.permutation(1800) % 600, rng.random(600) < 0.5
    encoded = EncoderSelector(overrides={"noise": encoder}).fit_transform(X.iloc[rows], y[rows])
    assert abs(np.corrcoef(encoded[:, -1], y[rows])[0, 1]) < 0.15


def test_new_rows_are_read_by_the_training_tables_columns(shops):
    X, y = shops()
    selector = EncoderSelector("linear").fit(X, y)
    new = X.assign(open=X["open"] * 1, area=X["area"].map(repr), remark="new").iloc[:, ::-1]
    assert selector.transform(new) == pytest.approx(selector.transform(X))


def test_the_order_of_rows_and_columns_changes_no_choice(shops):
    X, y = shops()
    one, other = (
        EncoderSelector("linear", level="column").fit(*table)
        for table in [(X, y), (X.iloc[::-1, ::-1], y[::-1])]
    )
    assert one.choices_.index.tolist() == ["town", "kind", "open"]
    assert other.choices_[::-1].equals(one.choices_)
    assert other.trials_.tolist() == pytest.approx(one.trials_.tolist())


def test_an_estimator_stands_for_its_kind():
    estimators = ExtraTreesRegressor(), HistGradientBoostingClassifier(), make_pipeline(Ridge())
    assert tuple(map(learner_kind, (*estimators, KNeighborsClassifier()))) == KINDS


def test_notes_say_what_was_left_out(shops):
    X, y = shops()
    assert EncoderSelector(SVC(), try_top=False).fit(X, y).notes_ == []
    assert (
        "identifier"
        in EncoderSelector("knn").fit(X.assign(id=X.index.map("r{}".format)), y).notes_[0]
    )


@pytest.mark.parametrize(
    ("settings", "target", "message"),
    [
        ({"learner": "forrest"}, None, "Did you mean 'forest'"),
        ({"try_top": "fast"}, None, "try_top must be"),
        ({"metric": "closeness"}, None, "Unknown metric"),
        ({"level": "row"}, None, "Unknown level"),
        ({"overrides": {"twon": "target"}}, None, "Did you mean 'town'"),
        ({"overrides": {"town": "onehot"}}, None, "Did you mean 'one_hot'"),
        ({"overrides": {"town": "in_sample_target"}}, None, "Unknown encoder"),
        ({"overrides": {"town": "woe"}}, np.arange(240) / 7, "needs classes"),
        ({}, ["a"] * 240, "not constant"),
        ({}, [None, "a", "b"] * 80, "80 rows have no target"),
    ],
)
def test_bad_input(shops, settings, target, message):
    X, y = shops()
    with pytest.raises(InputError, match=message):
        EncoderSelector(**settings).fit(X, y if target is None else target)


def test_columns_of_one_name_are_refused(shops):
    X, y = shops()
    with pytest.raises(InputError, match="same name"):
        EncoderSelector().fit(X[["town", "town"]], y)


def test_predicted_scores_follow_the_signal(shops):
    X, y = shops()
    real, shuffled = (predict_encoder_scores(X, labels) for labels in (y, np.roll(y, 1)))
    assert (tuple(real.index), tuple(real.columns)) == (ADVISED, KINDS)
    assert (real > shuffled + 0.05).all(axis=None)
    with pytest.raises(InputError, match="only for classification"):
        predict_encoder_scores(*shops(0))


def test_a_lone_column_that_settles_the_target_is_not_taken_for_copies():
    codes = np.arange(1500) % 300
    y = np.random.default_rng(0).normal(size=300)[codes]
    X = pd.DataFrame({"town": pd.Categorical(codes)})
    encoded = EncoderSelector(overrides={"town": "target"}).fit_transform(X, y)
    assert np.corrcoef(encoded[:, 0], y)[0, 1] > 0.95
