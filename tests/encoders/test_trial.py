import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import PoissonRegressor
from sklearn.model_selection import cross_val_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC

from metafeatures import Dataset, EncoderSelector
from metafeatures.encoders.advice import advise
from metafeatures.encoders.rules import Rule, RuleSet
from metafeatures.encoders.trial import trial_folds
from metafeatures.learners import make_preprocessor
from metafeatures.learners.cost_tree import grow_cost_tree


def always(encoder, *also_tried):
    """Stands for `encoder_rules`, with one rule."""
    rule = Rule("always", encoder, list(also_tried), 25, "", 0, 0, 0, 1)
    return lambda *_: RuleSet([], grow_cost_tree([[0]], [[0]]), [rule])


@pytest.mark.parametrize("task", ["classification", "regression"])
def test_the_trial_overrules_a_rule_that_is_wrong_for_the_table(shops, task):
    data = Dataset(*shops(2 if task == "classification" else 0))
    advice = advise(data, "linear", find_rules=always("frequency", "target"))
    assert advice.columns.loc["town"].tolist() == [12, "target", "rule 1: always; won the trial"]
    assert advice.trials["target"] > advice.trials["frequency"] + 0.1
    alone = advise(data, "linear", try_top=False, find_rules=always("frequency", "target"))
    assert (alone.columns.loc["town", "encoder"], alone.trials) == ("frequency", None)


@pytest.mark.parametrize("shortlist", [("target", "woe"), ("woe", "target")])
def test_a_near_tie_goes_to_the_rule(shops, shortlist):
    X, y = shops(n_rows=2000)
    advice = advise(Dataset(X[["town"]], y), "linear", find_rules=always(*shortlist))
    assert advice.columns.loc["town", "encoder"] == shortlist[0]


def test_the_default_keeps_an_interaction_that_level_means_cannot_see():
    rng = np.random.default_rng(0)
    a, b = rng.integers(4, size=(2, 400))
    X = pd.DataFrame({"a": np.array(list("pqrs"))[a], "b": np.array(list("tuvw"))[b]})
    model = make_pipeline(EncoderSelector("knn"), KNeighborsClassifier())
    assert cross_val_score(model, X, (a + b) % 2, cv=2).mean() > 0.95


def test_copies_of_a_row_do_not_flatter_the_trial():
    rng = np.random.default_rng(0)
    X = pd.DataFrame({"x": rng.normal(size=300), "noise": rng.choice(list("abcdefgh"), 300)})
    rows, y = np.arange(900) % 300, rng.random(300) < 0.5
    assert EncoderSelector("knn").fit(X.iloc[rows], y[rows]).trials_.max() < 0.62


def test_the_work_does_not_grow_with_the_rows_and_encoders_see_them_all():
    rng = np.random.default_rng(0)
    tested = []
    for n_rows in (20_000, 40_000):
        codes = rng.integers(2000, size=n_rows)
        X = pd.DataFrame({"town": pd.Categorical(codes), "x": rng.normal(size=n_rows)})
        data = Dataset(X, rng.normal(size=2000)[codes] + 0.1 * rng.normal(size=n_rows))
        tested.append(sum(fold.n_tested for fold in trial_folds(data, False)))
    assert tested[0] == tested[1] < 5000
    # The learner's sample holds two rows of a town, too few to learn their means from.
    assert advise(data, "linear", find_rules=always("target")).trials["target"] > 0.89


def test_a_sample_keeps_a_rare_class():
    rng = np.random.default_rng(0)
    X = pd.DataFrame({"town": rng.choice(list("abc"), 60_000), "x": rng.normal(size=60_000)})
    y = X["x"].rank() <= 8
    assert EncoderSelector("linear").fit(X, y).trials_.min() > 0.9


def test_a_thorough_trial_fits_the_users_own_estimator_to_the_users_own_targets(shops):
    X, y = shops(3)
    y = np.array(["rare", *y[1:]])
    svm = SVC(class_weight={"a": 2})
    assert (
        EncoderSelector(svm, try_top=True, metric="balanced_accuracy").fit(X, y).trials_.max() > 0.6
    )
    X, y = shops(0)
    trials = EncoderSelector(PoissonRegressor(alpha=0), try_top=True).fit(X, y - y.min()).trials_
    assert (trials.name, "woe" in trials) == ("closeness", False)
    assert trials.max() > 0.65


def test_a_tiny_table_gets_the_rules_alone(shops):
    selector = EncoderSelector().fit(*shops(n_rows=15, n_towns=3))
    assert selector.trials_ is None
    assert "too few rows" in selector.notes_[0]


def test_indicators_that_would_fill_memory_give_way_to_fewer_beside_the_means(monkeypatch, shops):
    monkeypatch.setattr("metafeatures.encoders.codebooks.MAX_INDICATOR_CELLS", 240 * 24)
    X, y = shops(n_towns=40)
    advice = advise(Dataset(X, y), try_top=False, find_rules=always("one_hot"))
    assert advice.columns["encoder"].tolist() == ["one_hot+target", "one_hot", "ordinal"]
    names = make_preprocessor(advice.encoder).fit(X, y).get_feature_names_out()
    assert sum(name.startswith("town_") for name in names) <= 24 + 1
