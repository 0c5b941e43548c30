import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.tree import DecisionTreeClassifier

import metafeatures as mf
from metafeatures.extraction import plan

RNG = np.random.default_rng(0)
DATASETS = [(RNG.normal(size=(20 + i, 2 + i % 2)), np.arange(20 + i) % 2) for i in range(8)]


def test_rows_are_what_extract_gives():
    found = mf.MetaFeatureExtractor("general", seed=2).fit_transform(DATASETS)
    expected = [mf.extract(*pair, measures="general", seed=2) for pair in DATASETS]
    np.testing.assert_array_equal(found, expected)


def test_it_cross_validates_in_a_pipeline():
    model = make_pipeline(mf.MetaFeatureExtractor("nr_attr"), DecisionTreeClassifier())
    assert cross_val_score(model, DATASETS, [0, 1] * 4, cv=2).tolist() == [1, 1]


def test_clone_pickle_and_set_output():
    extractor = mf.MetaFeatureExtractor(["nr_inst", "max"], "min").set_output(transform="pandas")
    fitted = pickle.loads(pickle.dumps(clone(extractor).fit(DATASETS)))
    found = fitted.transform([mf.Dataset([[1, 5]]), pd.DataFrame({"x": [2, 3]})])
    assert found.to_dict("list") == {"nr_inst": [1, 2], "max.min": [1, 3]}
    assert fitted.get_feature_names_out().tolist() == ["nr_inst", "max.min"]


def test_it_keeps_the_measures_that_it_was_fitted_with(monkeypatch):
    monkeypatch.setattr(plan, "curated_measures", lambda: ("nr_inst",))
    fitted = mf.MetaFeatureExtractor().fit(DATASETS)
    monkeypatch.setattr(plan, "curated_measures", lambda: ("nr_attr", "nr_inst"))
    assert fitted.measures_ == {"nr_inst": 1}
    assert fitted.transform(DATASETS[:1]).tolist() == [[20]]


def test_a_bad_dataset_is_an_error_in_workers_too():
    with pytest.raises(mf.InputError, match="Dataset 1 has no values: The table is empty"):
        mf.MetaFeatureExtractor("nr_inst", n_jobs=1).fit_transform([DATASETS[0], ([], [])])


def test_misuse():
    with pytest.raises(NotFittedError):
        mf.MetaFeatureExtractor().transform(DATASETS)
    with pytest.raises(mf.InputError, match="at least one summary"):
        mf.MetaFeatureExtractor("cor", None).fit(DATASETS)
    for single in (DATASETS[0], DATASETS[0][0], pd.DataFrame(DATASETS[0][0])):
        with pytest.raises(mf.InputError, match="just one"):
            mf.MetaFeatureExtractor("nr_inst").fit_transform(single)
