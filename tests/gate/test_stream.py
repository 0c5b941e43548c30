import numpy as np
import pytest

from metafeatures.errors import InputError
from metafeatures.selection.accepted import Evidence
from metafeatures.validation import AddedValue, Investing, stream_select


def test_foster_stine_by_hand():
    account = Investing().open()
    assert account.alpha == pytest.approx(0.005 / 1.005)
    account = account.after(False)
    assert (account.wealth, account.alpha) == pytest.approx((0.045, 0.045 / 11.045))
    account = account.after(True).after(True)
    assert (account.wealth, account.alpha) == pytest.approx((0.145, 0.01))
    assert account.after(False).wealth == pytest.approx(0.145 - 1 / 99)


def test_zhou_by_hand():
    account = Investing("zhou").open()
    assert account.alpha == 0.25
    account = account.after(True)
    assert (account.wealth, account.alpha) == (0.75, 0.1875)
    assert account.after(False).wealth == 0.5625


def test_bonferroni_counts_only_the_tracks_that_were_tested():
    tracks = {"a": AddedValue(0.01, 0.02, 3), "b": AddedValue(0.5, 0.5, 3), "c": AddedValue()}
    assert Evidence(tracks).p_value == 0.04
    assert Evidence({}).p_value == 1


def test_noise_is_charged_and_a_twin_is_not():
    a, b, noise, error = np.random.default_rng(0).normal(size=(4, 300))
    result = stream_select({"a": a, "twin": 2 * a, "noise": noise, "b": b}, a + b + error)
    assert result.accepted == ["a", "b"]
    assert [step.wealth for step in result.steps] == pytest.approx([0.1, 0.1, 0.09, 0.14])


def test_a_better_candidate_prunes_its_proxy():
    true, blur, error = np.random.default_rng(0).normal(size=(3, 300))
    candidates, y = {"proxy": true + blur, "true": true}, true + error
    result = stream_select(candidates, y)
    assert result.accepted == ["true"]
    assert [(s.verdict, s.wealth) for s in result.steps[1:]] == [
        ("accepted", pytest.approx(0.15)),
        ("pruned", pytest.approx(0.15)),
    ]
    assert stream_select(candidates, y, prune_above=None).accepted == ["proxy", "true"]


@pytest.mark.parametrize("costly", ["ab", "ac"])
def test_of_two_redundant_members_the_costlier_goes(costly):
    a, b, c, d, error = np.random.default_rng(0).normal(size=(5, 300))
    candidates = {"ab": np.c_[a, b], "ac": np.c_[a, c], "bcd": np.c_[b, c, d]}
    accepted = stream_select(candidates, a + b + c + d + error, costs={costly: 1}).accepted
    assert set(accepted) == set(candidates) - {costly}


def test_bad_settings_are_named():
    with pytest.raises(InputError, match="Did you mean 'zhou'"):
        Investing("zou")
    with pytest.raises(InputError, match="max_alpha"):
        Investing(max_alpha=0)
    with pytest.raises(InputError, match="prune_above"):
        stream_select({}, [1, 2, 3], prune_above=2)
    with pytest.raises(InputError, match="map each name"):
        stream_select([[1, 2, 3]], [1, 2, 3])
    with pytest.raises(InputError, match="'short' has 2 rows"):
        stream_select({"short": [1, 2]}, [1, 2, 3])
