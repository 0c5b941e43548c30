"""Which learner to use on a new table, judged from its meta-features."""

from metafeatures.advice.advisor import Advisor
from metafeatures.advice.reference import recommend

__all__ = ["Advisor", "recommend"]
