"""Rule sets: the leaves of a small cost-sensitive tree, each with the evidence for it."""

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from metafeatures.data import reference_folder
from metafeatures.encoders.evidence import missing_from_reference
from metafeatures.encoders.names import (
    ANY_LEARNER,
    LEARNERS,
    LEVELS,
    METRICS,
    REGRESSION_METRIC,
    TRACK,
    check_name,
)
from metafeatures.errors import InputError, require_format
from metafeatures.learners.cost_tree import CostTree

FORMAT_VERSION = 2
RULES_FILE = "rules.json"


@dataclass(frozen=True)
class Rule:
    """When to use an encoder, and what speaks for it among the tables that it was learned from."""

    condition: str
    encoder: str
    also_tried: list[str]
    """The encoders that do best on those tables where the rule's own does badly."""
    support: int
    """How many tables meet the condition."""
    rival: str
    """The best single encoder or, if that is the rule's own, the next best on its tables."""
    gain: float
    """The mean score above the rival's on those tables; ``low`` to ``high`` is its 95% interval."""
    low: float
    high: float
    stability: float
    """How often rules learned from resampled tables give the same advice on those tables."""


@dataclass(frozen=True, eq=False)
class RuleSet:
    """Exactly one rule fires for any table or column."""

    features: list[str]
    tree: CostTree
    rules: list[Rule]
    """One for each leaf, from left to right."""

    def fire(self, profiles: pd.DataFrame) -> list[Rule]:
        """The rule for each row of meta-features."""
        by_leaf = dict(zip((leaf for leaf, _ in self.tree.paths()), self.rules, strict=True))
        return [by_leaf[leaf] for leaf in self.tree.leaves(profiles[self.features])]

    def to_frame(self) -> pd.DataFrame:
        """A row for each rule, numbered from 1."""
        numbers = pd.RangeIndex(1, len(self.rules) + 1, name="rule")
        return pd.DataFrame(map(asdict, self.rules), numbers)


def encoder_rules(
    learner: str = ANY_LEARNER, level: str = "dataset", metric: str = "auc"
) -> RuleSet:
    """The reference's rules for a kind of learner. Those for ``"closeness"`` are for regression."""
    check_name("kind of learner", learner, LEARNERS)
    check_name("level", level, LEVELS)
    check_name("metric", metric, METRICS)
    return load_rules(reference_folder() / TRACK, f"{learner} {level} {metric}")


def save_rules(folder: Path, rule_sets: Mapping[str, RuleSet]) -> None:
    """Write rule sets, each under the name ``LEARNER LEVEL METRIC``."""
    data = {name: {**asdict(each), "tree": each.tree.to_data()} for name, each in rule_sets.items()}
    text = json.dumps({"format": FORMAT_VERSION, "rule_sets": data}, indent=1)
    (folder / RULES_FILE).write_bytes(f"{text}\n".encode())


def load_rules(folder: Path, name: str) -> RuleSet:
    if not (folder / RULES_FILE).exists():
        raise missing_from_reference(folder / RULES_FILE)
    try:
        stored = json.loads((folder / RULES_FILE).read_bytes())
        if stored["format"] == 1:
            data = _from_format_1(stored["rule_sets"], name)
        else:
            require_format(stored["format"], FORMAT_VERSION)
            data = stored["rule_sets"][name]
        rules = [Rule(**rule) for rule in data["rules"]]
        return RuleSet(data["features"], CostTree.from_data(data["tree"]), rules)
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise InputError(f"Cannot read the encoder rules in {folder}: {error}.") from error


def _from_format_1(rule_sets: Mapping[str, Any], name: str) -> Any:
    """Its rules for AUC served regression too, and its shortlists went by encoder."""
    data = rule_sets[name.replace(REGRESSION_METRIC, "auc")]
    for rule in data["rules"]:
        rule["also_tried"] = data["complements"][rule["encoder"]][:2]
    data["tree"] = {key.replace("gaps", "missing"): part for key, part in data["tree"].items()}
    return data
