"""Whether it has central air conditioning."""

from metafeatures import Feature

feature = Feature("Central Air", lambda answer: answer == "Y")
