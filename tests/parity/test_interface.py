"""`MFE` beside pymfe's class: arguments, names, order and shapes of results."""

import inspect

import numpy as np
import pandas as pd
import pytest
import sklearn
from packaging.version import Version
from pymfe.mfe import MFE as PEER
from sklearn.tree import DecisionTreeClassifier

from metafeatures import MFE, load_example

pytestmark = pytest.mark.filterwarnings("ignore")

PUBLIC_METHODS = [name for name in vars(PEER) if name[0] != "_" and callable(getattr(PEER, name))]
RNG = np.random.default_rng(0)
X = RNG.normal(size=(70, 4))
Y = (X[:, 0] + RNG.normal(size=70) > 0.5).astype(int)
MIXED = [
    [*row[:2], "uvw"[i % 3], int(row[2] > 0), row[3] > 0.3] for i, row in enumerate(X.tolist())
]
CHEAP = {"groups": ["general", "statistical", "info-theory"]}
CHEAP["features"] = ["nr_cat", "mean", "cov", "attr_ent", "freq_class"]


def assert_same(ours, theirs):
    assert list(ours[0]) == list(theirs[0])
    for name, our, their in zip(ours[0], ours[1], theirs[1], strict=True):
        np.testing.assert_allclose(our, np.asarray(their, float), 1e-6, 1e-9, err_msg=name)


def both(call, **settings):
    return [call(kind(**{"random_state": 1} | settings)) for kind in (MFE, PEER)]


@pytest.mark.parametrize("method", ["__init__", *PUBLIC_METHODS])
def test_signatures(method):
    def signature(kind):
        parameters = inspect.signature(getattr(kind, method)).parameters.values()
        return [(p.name, p.kind, p.default) for p in parameters]

    assert signature(MFE) == signature(PEER)


@pytest.mark.parametrize("supervised", [True, False])
@pytest.mark.parametrize("groups", ["default", "all", "relative", ["Itemset", "general"]])
def test_names_without_computing(groups, supervised):
    summary = ["mean", "histogram", "nansd"]
    ours = MFE(groups=groups, summary=summary).extract_metafeature_names(supervised)
    peer = PEER(groups=groups, summary=summary).fit(X[:, :2], Y if supervised else None)
    assert list(ours) == peer.extract()[0]


@pytest.mark.parametrize("groups", [None, "general", "relative", "default", ["all"]])
def test_valid_names(groups):
    assert sorted(MFE.valid_metafeatures(groups)) == sorted(PEER.valid_metafeatures(groups))
    assert MFE.valid_groups() == PEER.valid_groups()
    assert sorted(MFE.valid_summary()) == sorted(PEER.valid_summary())


@pytest.mark.parametrize(
    "arguments",
    [
        {},
        {"transform_cat": "one-hot"},
        {"transform_cat": "one-hot-full", "rescale": "standard"},
        {"transform_cat": None, "rescale": "min-max", "rescale_args": {"feature_range": (1, 3)}},
        {"transform_num": False, "rescale": "robust"},
        {"check_bool": True},
        {"cat_cols": [2, 3]},
        {"ddof": 0},
    ],
)
def test_arguments_of_fit(arguments):
    assert_same(*both(lambda m: m.fit(MIXED, Y, **arguments).extract(), summary=None, **CHEAP))


@pytest.mark.parametrize(
    "settings",
    [
        {"score": "balanced-accuracy", "num_cv_folds": 4},
        {"score": "f1", "shuffle_cv_folds": True},
        {"lm_sample_frac": 0.7},
        {"hypparam_model_dt": {"max_depth": 2, "criterion": "entropy"}},
    ],
)
def test_arguments_of_the_constructor(settings):
    groups = ["landmarking", "model-based"]
    features = set(MFE.valid_metafeatures(groups))
    if Version(sklearn.__version__) < Version("1.9"):  # It divided the covariance differently.
        features.remove("linear_discr")
    settings = {"groups": groups, "features": sorted(features), **settings}
    assert_same(*both(lambda m: m.fit(X, Y).extract(), **settings))


def test_arguments_of_extract_reach_the_measure_and_the_summary_but_not_its_twin():
    arguments = {"sd": {"ddof": 0}, "histogram": {"bins": 12}, "powersum": {"p": [1, 3]}}
    settings = {"features": "sd", "summary": ["sd", "nansd", "histogram", "powersum"]}
    assert_same(*both(lambda m: m.fit(X, Y).extract(**arguments), **settings))


@pytest.mark.parametrize("timing", [None, "avg", "total_summ"])
def test_types_of_result(timing):
    ours, theirs = both(lambda m: m.fit(X, Y), measure_time=timing, summary="histogram", **CHEAP)
    assert len(ours.extract()) == len(theirs.extract())
    assert list(ours.extract(out_type=dict)) == list(theirs.extract(out_type=dict))
    our, their = (m.extract(out_type=pd.DataFrame) for m in (ours, theirs))
    assert (list(our.index), list(our)) == (list(their.index), list(their))
    if timing:
        assert (our.loc["time"] > 0).tolist() == [name[-1] not in "123456789" for name in our]
    assert ours.time_total == pytest.approx(ours.time_precomp + ours.time_extract)


@pytest.mark.parametrize("seed", [0, 5])
def test_confidence_intervals(seed):
    def run(mfe):
        return mfe.fit(X, Y).extract_with_confidence(sample_num=6, confidence=[0.9, 0.5])

    ours, theirs = both(run, features=["mean", "class_ent", "nodes"], random_state=seed)
    assert_same(ours, theirs)
    np.testing.assert_allclose(ours[2], theirs[2], rtol=1e-6)


def test_measures_of_a_fitted_tree():
    tree = DecisionTreeClassifier(max_depth=4, random_state=0).fit(X, Y)
    assert_same(*both(lambda m: m.extract_from_model(tree), groups="model-based"))


@pytest.mark.parametrize("groups", ["general", ["relative", "statistical"], "default"])
def test_parse_by_group(groups):
    result = MFE(measure_time="total").fit(X, Y).extract()
    result = (result[0], np.nan_to_num(result[1]).tolist(), result[2])
    assert MFE.parse_by_group(groups, result) == PEER.parse_by_group(groups, result)


def test_description(capsys):
    settings = {"sort_by_group": True, "sort_by_mtf": True, "include_references": True}
    (ours, text), (theirs, _) = (
        kind.metafeature_description(["itemset", "concept"], print_table=False, **settings)
        for kind in (MFE, PEER)
    )
    assert ours[0] == theirs[0]
    assert [row[:2] for row in ours] == [row[:2] for row in theirs]
    assert MFE.metafeature_description(["itemset", "concept"], **settings) is None
    assert capsys.readouterr().out == text + "\n"


@pytest.mark.parametrize(
    ("misuse", "error"),
    [
        (lambda kind: kind(groups="nope"), ValueError),
        (lambda kind: kind(groups=[]), ValueError),
        (lambda kind: kind(summary="nope"), ValueError),
        (lambda kind: kind(score="nope"), ValueError),
        (lambda kind: kind(measure_time="nope"), ValueError),
        (lambda kind: kind(lm_sample_frac=0.2), ValueError),
        (lambda kind: kind(random_state=1.5), ValueError),
        (lambda kind: kind().fit(X, Y[:5]), ValueError),
        (lambda kind: kind().fit(X, Y, rescale="nope"), ValueError),
        (lambda kind: kind().fit(X, Y, transform_cat="nope"), ValueError),
        (lambda kind: kind().fit(X, Y, cat_cols="nope"), ValueError),
        (lambda kind: kind().extract(), TypeError),
        (lambda kind: kind("general").fit(X, Y).extract(out_type=list), TypeError),
        (lambda kind: kind().extract_from_model(object()), TypeError),
        (lambda kind: kind().extract_from_model(DecisionTreeClassifier()), RuntimeError),
        (lambda kind: kind("general").extract_from_model(DecisionTreeClassifier()), ValueError),
    ],
)
def test_misuse_raises_what_pymfe_raises(misuse, error):
    for kind in (MFE, PEER):
        with pytest.raises(error):
            misuse(kind)


class TestWherePymfesInterfaceIsFaulty:
    def test_warnings(self):
        with pytest.warns(UserWarning, match="'cor' is not in the chosen groups"):
            mfe = MFE("general", ["cor", "cat_to_num", "num_to_cat"])
        with pytest.warns(RuntimeWarning, match="num_to_cat gives NaN"):
            mfe.fit(X, Y).extract()
        with pytest.warns(UserWarning, match="no argument 'nope'"):
            MFE(features="nr_inst").fit(X).extract(nr_inst={"nope": 1})

    def test_dataframes_are_taken(self):
        mfe = MFE(features=["nr_cat", "nr_class"])
        assert mfe.fit(*load_example()).extract()[1] == [3, 3]
        named = ["age", "soil", "variety", "pruned"]
        assert mfe.fit(*load_example(), cat_cols=named).extract()[1] == [4, 3]

    def test_arguments_are_never_overridden_by_shared_work(self):
        ours = MFE("complexity", "density").fit(X, Y)
        ours.extract()
        theirs = PEER("complexity", "density").fit(X, Y, precomp_groups=None)
        assert_same(*(m.extract(density={"radius_frac": 0.5}) for m in (ours, theirs)))

    def test_a_second_extraction_equals_the_first(self):
        mfe = MFE("itemset").fit(X, Y)
        assert mfe.extract() == mfe.extract()

    @pytest.mark.parametrize("labels", [Y.tolist(), Y + 0.5, Y.astype(str)])
    def test_any_labels_will_do(self, labels):
        assert_same(MFE().fit(X, labels).extract(), MFE().fit(X, Y).extract())

    def test_the_bootstrap_keeps_all_settings(self):
        mfe = MFE(["general", "relative"], ["nr_cat", "one_nn"], num_cv_folds=3, random_state=1)
        found = mfe.fit(MIXED, Y, cat_cols=[2, 3]).extract_with_confidence(
            3, arguments_extract={"out_type": dict}
        )
        assert found["mtf_names"] == ["nr_cat", "one_nn.mean.relative", "one_nn.sd.relative"]
        assert found["mtf_vals"] == mfe.extract()[1]
        assert found["confidence"][0].tolist() == [2, 2]

    @pytest.mark.parametrize("score", ["kappa", "auc"])
    def test_every_score_works(self, score):
        assert np.isfinite(MFE("landmarking", score=score).fit(X, Y).extract()[1]).all()

    def test_gaps_and_other_metrics_do_not_stop_complexity(self):
        gappy = np.where(RNG.random(X.shape) < 0.1, np.nan, X)
        mfe = MFE(["complexity", "concept"], summary="mean").fit(gappy, Y, metric="euclidean")
        assert np.isfinite(mfe.extract(cohesiveness={"cohesiveness_alpha": 2})[1]).all()
