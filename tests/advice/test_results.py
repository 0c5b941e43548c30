"""Results that a user brings: their layouts, their faults, and what the advisor makes of them."""

from itertools import combinations
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import metafeatures as mf
from metafeatures.advice.model import complete_regrets
from metafeatures.cli import main

N = 60
NAMES = [f"{i:03}" for i in range(N - 1)] + ["NA"]


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def features():
    rng = np.random.default_rng(0)
    return pd.DataFrame({"x": rng.uniform(-1, 1, N), "junk": rng.normal(size=N)}, NAMES)


@pytest.fixture
def errors(features):
    """`left` is best where x < 0, and `right` elsewhere."""
    means = {"left": 0.3 + 0.1 * features.x, "right": 0.3 - 0.1 * features.x, "task": 0.6}
    return pd.DataFrame(means) + np.random.default_rng(1).normal(0, 0.005, (N, 3))


def runs_of(errors, **more):
    runs = errors.rename_axis("dataset").reset_index().melt("dataset", var_name="algorithm")
    return runs.assign(**more)


def as_file(table, **options):
    table.to_csv("scores.csv", **options)
    return "scores.csv"


LAYOUTS = {
    "wide": lambda errors: errors,
    "names in a column": lambda errors: errors.rename_axis("problem").reset_index(),
    "wide file": as_file,
    "with row numbers": lambda errors: as_file(errors.rename_axis("dataset").reset_index()),
    "long": runs_of,
    "long, in other words": lambda errors: runs_of(errors).set_axis(["who", "what", "how"], axis=1),
    "long file": lambda errors: as_file(runs_of(errors).iloc[::-1, [1, 0, 2]], index=False),
    "stacked": lambda errors: errors.stack().rename_axis(["dataset", "algorithm"]),
    "repeated": lambda e: pd.concat([runs_of(e - 0.1, seed=1), runs_of(e + 0.1, seed=2)]),
    "repeated and wide": lambda e: pd.concat([(e - 1).assign(fold=0), (e + 1).assign(fold=1)]),
}


@pytest.mark.parametrize("layout", LAYOUTS.values(), ids=LAYOUTS)
def test_every_layout_gives_the_same_scores(errors, features, layout):
    features.iloc[::-1].to_csv("features.csv")
    meta = mf.Advisor.from_results(layout(errors), features="features.csv").meta
    assert meta.scores.shape == errors.shape
    assert meta.scores.loc[NAMES, errors.columns].to_numpy() == pytest.approx(errors.to_numpy())
    assert meta.values.loc[NAMES].to_numpy() == pytest.approx(features.to_numpy())


def test_the_direction_decides_and_survives_saving(errors, features):
    mf.Advisor.from_results(errors, features=features, minimize=True).save("saved")
    advisor = mf.Advisor.load("saved")
    row = {"x": 0.7, "junk": None}
    for form in (row, pd.Series(row), pd.DataFrame([row]), [0.7, np.nan]):
        assert list(advisor.recommend(form).index) == ["right", "left", "task"]
    assert advisor.recommend(features=row).expected_gap["left"] == pytest.approx(0.14, abs=0.04)
    assert mf.Advisor.from_results(errors, features=features).recommend(row).index[0] == "task"
    with pytest.warns(UserWarning, match="A higher test_error counts as better"):
        mf.Advisor.from_results(errors, features=features, metric="test_error")
    with pytest.raises(mf.InputError, match="lack 'junk'"):
        advisor.recommend(features={"x": 1})


def test_the_evaluation_is_what_the_held_out_picks_add_up_to(errors, features):
    errors["fourth"] = 0.5
    advisor = mf.Advisor.from_results(errors, features=features, minimize=True)
    figures, picks = advisor.evaluate(), advisor.held_out()
    regrets = errors.sub(errors.min(axis=1), axis=0)
    assert picks.best.tolist() == errors.idxmin(axis=1).tolist()
    assert picks.regret.tolist() == [regrets.loc[name, pick] for name, pick in picks.pick.items()]
    first = figures.loc[1]
    assert first.regret == pytest.approx(picks.regret.mean())
    assert first.regret_high < first.fixed_low < first.fixed_high < first.random_low
    assert first.random_regret == pytest.approx(regrets.to_numpy().mean())
    threes = [regrets[list(three)].min(axis=1).mean() for three in combinations(errors, 3)]
    assert figures.random_regret[3] == pytest.approx(np.mean(threes))
    assert figures.attrs["choosers"]["oracle"]["score"] == pytest.approx(errors.min(axis=1).mean())
    assert "The advice beats a fixed choice" in str(figures)


def test_useless_features_are_called_so(errors, features):
    advisor = mf.Advisor.from_results(errors, features=features[["junk"]], minimize=True)
    assert "no better than a fixed choice" in advisor.evaluate().attrs["verdict"]
    assert "nothing ever beats task" in str(
        mf.Advisor.from_results(errors, features=features).evaluate()
    )


def test_missing_runs_are_passed_over_and_counted(errors, features):
    holes = errors.mask(np.arange(3 * N).reshape(N, 3) % 7 == 0).assign(never=np.nan)
    holes.iloc[1] = [0.1, np.nan, np.nan, np.nan]
    with pytest.warns(UserWarning, match="Left out .*('001'|'never')"):
        advisor = mf.Advisor.from_results(holes, features=features, minimize=True)
    figures, picks = advisor.evaluate(), advisor.held_out()
    assert figures.attrs["missing_runs"] == 26
    assert "26 of 177 runs are missing" in figures.attrs["verdict"]
    assert figures.closed[1] > 0.7
    assert all(np.isfinite(holes.loc[name, pick]) for name, pick in picks.pick.items())


def test_a_missing_run_is_filled_from_the_algorithm_that_it_follows(made_up):
    swing = np.random.default_rng(0).uniform(0.1, 1, 80)
    twin = np.where(np.arange(80) % 4, -swing, np.nan)
    meta = made_up({"best": np.zeros(80), "a": -swing, "twin": twin}, {"x": swing})
    assert complete_regrets(meta)[:, 2] == pytest.approx(swing, abs=0.15)


def test_a_category_is_one_feature(errors, features):
    kinds = features.assign(x=np.where(features.x > 0, "tall", "short"))
    mf.Advisor.from_results(errors, features=kinds, minimize=True).save("saved")
    advisor = mf.Advisor.load("saved")
    assert advisor.importance().accepted.to_dict() == {"x": True, "junk": False}
    assert advisor.recommend(features={"x": "short", "junk": 0}).index[0] == "left"
    assert np.isfinite(advisor.recommend(features={"x": "new", "junk": 0}).expected_gap).all()


def test_families_are_held_out_together(errors, features):
    families = {name: i // 3 for i, name in enumerate(NAMES)}
    picks = mf.Advisor.from_results(errors, features=features, families=families).held_out()
    assert picks.groupby("family").fold.nunique().tolist() == [1] * 20


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda e: e.rename({"007": "7"}), "Only in the scores: '7'. Only in the features: '007'"),
        (lambda e: e.assign(left="timeout"), "'000' under 'left' is 'timeout'"),
        (lambda e: e.assign(left=np.inf), "finite penalty"),
        (lambda e: e[["left"]], "No dataset has the scores of two"),
        (lambda e: e.iloc[:0], "is empty"),
        (lambda e: runs_of(e, seconds=1.0), "--metric. There are: 'value', 'seconds'"),
        (lambda e: pd.concat([runs_of(e, of="auc"), runs_of(e, of="f1")]), "differ in 'of'"),
        (lambda e: e.set_axis(["a", "a", "b"], axis=1), "share a name: 'a'"),
        (lambda e: ".", "no ASlib scenario"),
    ],
)
def test_bad_scores_are_refused(errors, features, spoil, message):
    with pytest.raises(mf.InputError, match=message):
        mf.Advisor.from_results(spoil(errors), features=features)


def test_bad_features_are_refused(errors, features):
    for given, message in [
        (None, "features, their tables, or both"),
        (pd.concat([features, features[:1]]), "More than once in the features: '000'"),
        (features.assign(x=[*range(N - 1), "oops"]), "'x' holds numbers, but also 'oops'"),
    ]:
        with pytest.raises(mf.InputError, match=message):
            mf.Advisor.from_results(errors, features=given)


def test_tables_without_a_target_and_own_features_together(capsys):
    """The file of scores lies among the tables, and names them without folder or ending."""
    rng, widths = np.random.default_rng(0), [2, 8] * 6
    Path("tables").mkdir()
    for number, width in enumerate(widths):
        table = pd.DataFrame(rng.normal(size=(30, width))).add_prefix("x")
        table.to_csv(f"tables/t{number}.csv", index=False)
    names = pd.Index([f"t{number}" for number in range(12)], name="dataset")
    pd.DataFrame({"dbscan": 10 - np.array(widths), "kmeans": widths}, names).to_csv("tables/s.csv")
    pd.DataFrame({"age": rng.random(12)}, names).to_csv("own.csv")
    Path("new.csv").write_text("age\n0.5\n")
    build = "build-advisor tables --scores tables/s.csv --features own.csv --measures nr_attr -j 1"
    assert main(f"{build} -o out".split()) == 0
    assert "The advice beats a fixed choice" in capsys.readouterr().out
    assert Path("out/study.html").exists()
    ask = "recommend tables/t1.csv --advisor out --format csv"
    assert main(f"{ask} --features new.csv".split()) == 0
    assert capsys.readouterr().out.splitlines()[1].startswith("kmeans,")
    assert main(ask.split()) == 2
    assert "needs the features 'age'" in capsys.readouterr().err


def test_an_advisor_that_version_0_1_saved_still_loads(draw_table):
    advisor = mf.Advisor.load(Path(__file__).parent / "saved-by-0.1")
    assert advisor.meta.scores.shape == (6, 2)
    assert not advisor.meta.minimize
    X, y = draw_table(True, seed=0)
    assert advisor.recommend(X, y).estimator["knn"].fit(X, y).score(X, y) > 0.7
    assert len(advisor.held_out()) == 6
