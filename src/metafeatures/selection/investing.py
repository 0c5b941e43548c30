"""Alpha-investing: the level of each trial, set by the outcomes of those before it."""

from dataclasses import dataclass, replace
from typing import Literal, Self, get_args

from metafeatures.errors import InputError, unknown_name

Rule = Literal["foster-stine", "zhou"]

INITIAL_WEALTH = {"foster-stine": 0.05, "zhou": 0.5}  # Also what an acceptance pays.


@dataclass(frozen=True)
class Investing:
    """The settings of alpha-investing.

    `"foster-stine"` starts with wealth W = 0.05 and, j trials after the last acceptance, stakes
    c = W / (10 + j) on the level c / (1 + c), which `max_alpha` caps. An acceptance earns 0.05
    and a rejection loses the stake, so the marginal false discovery rate is at most 0.05.

    `"zhou"` is the lenient rule of Zhou, Foster, Stine and Ungar (2005), which the Ballet study
    used: W starts at 0.5, trial t pays its level W / 2t, and an acceptance earns 0.5. It has no
    cap but 0.5.
    """

    rule: Rule = "foster-stine"
    max_alpha: float = 0.01

    def __post_init__(self) -> None:
        if self.rule not in get_args(Rule):
            raise unknown_name("investing rule", self.rule, get_args(Rule))
        if not 0 < self.max_alpha <= 1:
            raise InputError(f"max_alpha must be above 0 and at most 1, not {self.max_alpha}.")

    def open(self) -> "Account":
        """The account before any trial."""
        return Account(self, INITIAL_WEALTH[self.rule])


@dataclass(frozen=True)
class Account:
    """The wealth at one point of a stream of trials."""

    investing: Investing
    wealth: float
    n_trials: int = 0
    since_acceptance: int = 0

    @property
    def alpha(self) -> float:
        """The level of the next trial."""
        if self.investing.rule == "zhou":
            return min(self.wealth / (2 * (self.n_trials + 1)), 0.5)
        stake = self.wealth / (10 + self.since_acceptance)
        return min(stake / (1 + stake), self.investing.max_alpha)

    def after(self, accepted: bool) -> Self:
        """The account once the next trial has ended."""
        payout = INITIAL_WEALTH[self.investing.rule]
        if self.investing.rule == "zhou":
            change = payout * accepted - self.alpha
        else:
            change = payout if accepted else -self.alpha / (1 - self.alpha)
        return replace(
            self,
            wealth=self.wealth + change,
            n_trials=self.n_trials + 1,
            since_acceptance=0 if accepted else self.since_acceptance + 1,
        )
