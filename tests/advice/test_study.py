import io
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import metafeatures as mf
from metafeatures.cli import main

HOSTILE = "<script>$\\oops$"


@pytest.fixture(scope="module")
def advisor():
    """The datasets fill three quadrants of x and y. Each of those has its own best algorithm."""
    rng = np.random.default_rng(0)
    features = pd.DataFrame(rng.uniform(-1, 1, (200, 3)), columns=["x", "y", "junk"])
    features = features[(features.x < 0) | (features.y < 0)]
    scores = pd.DataFrame({"east": features.x, HOSTILE: features.y, "base": 0.0})
    return mf.Advisor.from_results(scores + rng.normal(0, 0.1, scores.shape), features=features)


def test_the_map_shows_the_footprints_the_hole_and_the_new_dataset(advisor):
    space = mf.Study(advisor, features={"x": 0.95, "y": 0.95, "junk": 0}).space
    assert space.labels == ["high x", "high y"]
    assert (space.own > 0.8).all()
    empty = space.empty(10)
    assert empty[7:, 7:].all()
    assert not empty[3:5, 3:5].any()
    east = space.footprint("east")
    assert np.nanmean(east[8:]) > 0.9
    assert np.nanmean(east[:5]) < 0.1
    assert np.isnan(east[9:, 9:]).all()


def test_the_map_makes_no_pattern_out_of_noise():
    rng = np.random.default_rng(0)
    scores, features = (pd.DataFrame(rng.normal(size=(60, width))) for width in (2, 80))
    space = mf.Study(mf.Advisor.from_results(scores, features=features)).space
    assert np.abs(np.corrcoef(space.points.T, scores[0] - scores[1])[2, :2]).max() < 0.4


def test_the_command_writes_one_safe_page(advisor, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    advisor.save("mine")
    Path("new.csv").write_text("name,x,y,junk\nnew,0.8,-0.8,0\n")
    assert main(["report", "--advisor", "mine", "--features", "new.csv"]) == 0
    page = Path("mine-report.html").read_text("utf-8")
    assert "Try <strong>east</strong> first" in page
    assert advisor.evaluate().attrs["verdict"] in page
    assert page.count('<circle class="own"') == 4
    assert "&lt;script&gt;" in page
    assert "<script" not in page
    assert "://" not in page


def test_the_figures_hold_the_results_and_can_be_saved(advisor):
    pytest.importorskip("matplotlib")
    figures = mf.Study(advisor).figures()
    drawn = figures["importance"].axes[0].collections[1].get_offsets()[:, 0]
    assert drawn.tolist() == advisor.importance().importance.tolist()
    for figure in figures.values():
        figure.savefig(io.BytesIO(), format="png", dpi=30)


def test_constant_features_and_tied_scores_still_make_a_page(tmp_path):
    advisor = mf.Advisor.from_results(np.ones((5, 2)), features=np.ones((5, 1)))
    mf.Study(advisor).write(tmp_path / "page.html")
    assert "nothing ever beats" in (tmp_path / "page.html").read_text("utf-8")
