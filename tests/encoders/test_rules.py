from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from metafeatures import Dataset, EncoderSelector, InputError
from metafeatures.data import reference_folder
from metafeatures.encoders import encoder_rules
from metafeatures.encoders.evidence import Evidence, Examples
from metafeatures.encoders.learning import learn_rules, mean_interval, rule_examples
from metafeatures.encoders.names import ADVISED, LEARNERS, LEVELS, METRICS, TRACK
from metafeatures.encoders.profiles import profile
from metafeatures.encoders.rules import RULES_FILE, load_rules, save_rules
from metafeatures.metadataset import load_track


def planted(effect, seed=0):
    """One-hot leads by `effect` up to 20 levels, and target by twice that beyond."""
    rng = np.random.default_rng(seed)
    levels = np.repeat([5.0, 20.0, 30.0, 90.0], 25)
    features = pd.DataFrame({"noise": rng.random(100), "levels": levels}).rename_axis("task")
    scores = rng.normal(0.7, 0.002, (100, len(ADVISED)))
    scores[:, :2] += effect * np.column_stack([levels <= 20, 2 * (levels > 20)])
    return Examples(features, scores, np.arange(100))


def test_a_planted_rule_is_found_with_its_evidence_and_survives_saving(tmp_path):
    examples = planted(0.05)
    save_rules(tmp_path, {"mine": learn_rules(examples)})
    rules = load_rules(tmp_path, "mine")
    few, many = rules.rules
    assert (few.condition, few.encoder, few.rival) == ("levels <= 25", "one_hot", "target")
    assert (many.condition, many.encoder, many.support) == ("levels > 25", "target", 50)
    assert 0.048 < few.low < few.gain < few.high < 0.052
    assert few.stability > 0.95
    assert rules.fire(pd.DataFrame({"levels": [99, 3]})) == [many, few]


def test_the_shortlist_has_the_encoder_that_wins_where_the_rules_own_loses():
    examples = planted(0)
    examples.scores[:, 0] += 0.05
    examples.scores[:, 1] += 0.04  # Second on average, and never best.
    examples.scores[::10, 5] += 0.2
    (rule,) = learn_rules(examples).rules
    assert (rule.encoder, rule.also_tried[0]) == (ADVISED[0], ADVISED[5])


def test_a_pattern_in_too_few_families_is_no_rule():
    examples = planted(0.05)
    families = np.where(examples.features["levels"] <= 20, np.arange(100) % 24, np.arange(100))
    rules = learn_rules(examples._replace(families=families))
    assert "levels <= 25" not in rules.to_frame()["condition"].tolist()


def test_rules_from_noise_show_as_unstable():
    found = [learn_rules(planted(0, seed)).rules for seed in range(3)]
    assert np.mean([rule.stability for rules in found for rule in rules]) < 0.7


def test_an_encoder_that_is_best_everywhere_is_the_only_rule():
    examples = planted(0)
    examples.scores[:, 3] += 0.05
    (rule,) = learn_rules(examples).rules
    assert (rule.condition, rule.encoder, rule.support) == ("always", ADVISED[3], 100)
    assert rule.gain == pytest.approx(0.05, abs=0.001)


def test_copies_of_a_family_do_not_narrow_an_interval():
    values, families = np.random.default_rng(0).normal(size=100), np.arange(100)
    mean, low, high = mean_interval(values, families)
    assert high - low == pytest.approx(2 * 1.96 * values.std() / 10, rel=0.1)
    assert mean_interval(values.repeat(5), families.repeat(5)) == pytest.approx((mean, low, high))


@pytest.fixture(scope="module")
def evidence():
    return Evidence.load(reference_folder() / TRACK, load_track(TRACK))


def test_shipped_rules_are_short_and_each_is_backed_by_25_families():
    for setting in product(LEARNERS, LEVELS, METRICS):
        rules = encoder_rules(*setting)
        assert len(rules.rules) <= 8
        assert min(rules.tree.support[leaf] for leaf, _ in rules.tree.paths()) >= 25
        assert rules.to_frame()["support"].min() >= 25


@pytest.mark.parametrize(("level", "metric"), [("dataset", "auc"), ("column", "closeness")])
def test_shipped_rules_are_those_that_the_shipped_scores_give(evidence, level, metric):
    examples = rule_examples(evidence.examples("boosting", metric), level)
    assert learn_rules(examples).rules == encoder_rules("boosting", level, metric).rules


def test_nothing_is_learned_from_the_audit_split(evidence):
    audit = load_track(TRACK).audit
    assert audit.any()
    assert not audit[evidence.examples("any", "auc").features.index].any()


def test_rules_of_format_1_still_advise(monkeypatch, shops):
    monkeypatch.setenv("METAFEATURES_REFERENCE", str(Path(__file__).with_name("format_1")))
    for n_classes in (2, 0):
        selector = EncoderSelector("linear").fit(*shops(n_classes, n_towns=4))
        assert selector.rules_["condition"][1] == "cardinality_ratio.max <= 0.02759"
        assert selector.trials_.index[0] == "one_hot"


def test_absent_rules_and_those_of_a_later_format_are_refused(tmp_path, monkeypatch):
    monkeypatch.setenv("METAFEATURES_REFERENCE", str(tmp_path))
    with pytest.raises(InputError, match="unset METAFEATURES_REFERENCE"):
        encoder_rules()
    (tmp_path / TRACK).mkdir()
    (tmp_path / TRACK / RULES_FILE).write_text('{"format": 3}')
    with pytest.raises(InputError, match="format"):
        encoder_rules()


def test_profiles_leave_out_columns_of_two_levels():
    X = pd.DataFrame({"two": list("xyxyxy"), "holed": ["u", "u", "v", "v", None, None]})
    data = Dataset(X.assign(four=list("ppqqrs"), n=range(6)), list("aaaabb"))
    columns, (table,) = profile(data, "column"), profile(data, "dataset").to_dict("records")
    assert columns["cardinality"].to_dict() == {"holed": 2, "four": 4}
    assert columns["unseen_rate"].to_dict() == {"holed": 0, "four": 1 / 3}
    assert (table["cardinality.min"], table["cardinality.mean"]) == (2, 3)
    assert (table["categorical_share"], table["freq_class.max"]) == (3 / 4, 2 / 3)
