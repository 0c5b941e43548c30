"""Rule sets: the leaves of a small cost-sensitive tree, each with the evidence for it."""

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from functools import cache
from pathlib import Path

import pandas as pd

from metafeatures.encoders.evidence import shipped_folder
from metafeatures.encoders.names import ANY_LEARNER, LEARNERS, LEVELS, METRICS, check_name
from metafeatures.errors import InputError
from metafeatures.learners.cost_tree import CostTree

FORMAT_VERSION = 1
RULES_FILE = "rules.json"


@dataclass(frozen=True)
class Rule:
    """When to use an encoder, and what speaks for it among the tables that it was learned from."""

    condition: str
    encoder: str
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
    complements: dict[str, list[str]]
    """For each encoder, the others in the order in which they are worth trying beside it."""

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
    """The rules that ship with the package for a family of learners."""
    check_name("learner family", learner, LEARNERS)
    check_name("level", level, LEVELS)
    check_name("metric", metric, METRICS)
    return load_rules(shipped_folder())[f"{learner} {level} {metric}"]


def save_rules(folder: Path, rule_sets: Mapping[str, RuleSet]) -> None:
    """Write rule sets, each under the name ``LEARNER LEVEL METRIC``."""
    data = {name: {**asdict(each), "tree": each.tree.to_data()} for name, each in rule_sets.items()}
    text = json.dumps({"format": FORMAT_VERSION, "rule_sets": data}, indent=1)
    (folder / RULES_FILE).write_bytes(f"{text}\n".encode())
    load_rules.cache_clear()


@cache
def load_rules(folder: Path) -> dict[str, RuleSet]:
    stored = json.loads((folder / RULES_FILE).read_bytes())
    if stored["format"] != FORMAT_VERSION:
        raise InputError(f"{folder} has rules of format {stored['format']}, not {FORMAT_VERSION}.")
    return {
        name: RuleSet(
            data["features"],
            CostTree.from_data(data["tree"]),
            [Rule(**rule) for rule in data["rules"]],
            data["complements"],
        )
        for name, data in stored["rule_sets"].items()
    }
