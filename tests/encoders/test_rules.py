from itertools import product

import numpy as np
import pandas as pd
import pytest

from metafeatures import Dataset, InputError
from metafeatures.encoders import encoder_rules
from metafeatures.encoders.evidence import Examples, shipped_evidence
from metafeatures.encoders.learning import learn_rules, mean_interval, rule_examples
from metafeatures.encoders.names import ADVISED, LEARNERS, LEVELS, METRICS
from metafeatures.encoders.profiles import profile
from metafeatures.encoders.rules import RULES_FILE, load_rules, save_rules


def planted(effect, seed=0):
    """One-hot leads by `effect` up to 20 levels, and target by twice that beyond."""
    rng = np.random.default_rng(seed)
    levels = np.repeat([5.0, 20.0, 30.0, 90.0], 25)
    features = pd.DataFrame({"noise": rng.random(100), "levels": levels}).rename_axis("task")
    scores = rng.normal(0.7, 0.002, (100, len(ADVISED)))
    scores[:, :2] += effect * np.column_stack([levels <= 20, 2 * (levels > 20)])
    return Examples(features, scores, np.ones(100), np.arange(100))


def test_a_planted_rule_is_found_with_its_evidence_and_survives_saving(tmp_path):
    examples = planted(0.05)
    save_rules(tmp_path, {"mine": learn_rules(examples, examples)})
    rules = load_rules(tmp_path)["mine"]
    few, many = rules.rules
    assert (few.condition, few.encoder, few.rival) == ("levels <= 25", "one_hot", "target")
    assert (many.condition, many.encoder, many.support) == ("levels > 25", "target", 50)
    assert 0.048 < few.low < few.gain < few.high < 0.052
    assert few.stability > 0.95
    assert rules.fire(pd.DataFrame({"levels": [99, 3]})) == [many, few]
    assert rules.complements["target"][0] == "one_hot"


def test_rules_from_noise_show_as_unstable():
    found = [learn_rules(planted(0, seed), planted(0, seed)).rules for seed in range(3)]
    assert np.mean([rule.stability for rules in found for rule in rules]) < 0.7


def test_an_encoder_that_is_best_everywhere_is_the_only_rule():
    examples = planted(0)
    examples.scores[:, 3] += 0.05
    (rule,) = learn_rules(examples, examples).rules
    assert (rule.condition, rule.encoder, rule.support) == ("always", ADVISED[3], 100)
    assert rule.gain == pytest.approx(0.05, abs=0.001)


def test_copies_of_a_source_do_not_narrow_an_interval():
    values, sources = np.random.default_rng(0).normal(size=100), np.arange(100)
    mean, low, high = mean_interval(values, sources)
    assert high - low == pytest.approx(2 * 1.96 * values.std() / 10, rel=0.1)
    assert mean_interval(values.repeat(5), sources.repeat(5)) == pytest.approx((mean, low, high))


def test_shipped_rules_are_short_and_supported():
    for setting in product(LEARNERS, LEVELS, METRICS):
        rules = encoder_rules(*setting).to_frame()
        assert len(rules) <= 8
        assert rules["support"].min() >= 5


@pytest.mark.parametrize("level", LEVELS)
def test_shipped_rules_are_those_that_the_shipped_scores_give(level):
    examples = (
        rule_examples(shipped_evidence(), each, "boosting", "auc") for each in (level, "dataset")
    )
    assert learn_rules(*examples).rules == encoder_rules("boosting", level).rules


def test_rules_of_another_format_are_refused(tmp_path):
    (tmp_path / RULES_FILE).write_text('{"format": 2}')
    with pytest.raises(InputError, match="format 2"):
        load_rules(tmp_path)


def test_profiles_leave_out_columns_of_two_levels():
    X = pd.DataFrame({"two": list("xyxyxy"), "gaps": ["u", "u", "v", "v", None, None]})
    data = Dataset(X.assign(four=list("ppqqrs"), n=range(6)), list("aaaabb"))
    columns, (table,) = profile(data, "column"), profile(data, "dataset").to_dict("records")
    assert columns["cardinality"].to_dict() == {"gaps": 2, "four": 4}
    assert columns["unseen_rate"].to_dict() == {"gaps": 0, "four": 1 / 3}
    assert (table["cardinality.min"], table["cardinality.mean"]) == (2, 3)
    assert (table["categorical_share"], table["freq_class.max"]) == (3 / 4, 2 / 3)
