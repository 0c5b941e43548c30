"""The outputs that say most about a table in plain words, and the words.

None depends on the columns' units, so each can be compared between any two tables.
"""

from collections.abc import Callable
from typing import NamedTuple

from metafeatures.reports.plots import number, percent


class Trait(NamedTuple):
    """An output, with what to say when it is unusually low or high."""

    output: str
    title: str
    meaning: str
    low: str
    high: str
    show: Callable[[float], str] = number


# fmt: off
SHAPE = (
    Trait("nr_inst", "Rows measured", "A sample, if the table is long.",
          "Few rows", "Many rows"),
    Trait("nr_attr", "Columns", "Not counting the target or identifiers.",
          "Few columns", "Many columns"),
    Trait("inst_to_attr", "Rows per column", "With few, a model easily fits noise.",
          "Few rows for so many columns", "Plenty of rows for each column"),
    Trait("nr_cat", "Categorical", "Columns that most learners need encoded.",
          "Few categorical columns", "Many categorical columns"),
    Trait("cardinality.mean", "Levels", "In the average categorical column.",
          "Categories have few levels", "Categories have many levels"),
    Trait("missing_cell_share", "Missing cells", "Most learners need these filled.",
          "Few gaps", "Many gaps", percent),
)
COLUMNS = (
    Trait("cor.mean", "Correlation", "Between two columns on average, from 0 to 1.",
          "The columns are nearly uncorrelated", "The columns repeat one another"),
    Trait("skewness.mean", "Skewness", "Of the average column; 0 is symmetric.",
          "Columns are symmetric or skewed left", "Columns have long tails of high values"),
    Trait("kurtosis.mean", "Tail weight", "The average column's kurtosis; 0 is a bell curve.",
          "Columns have short tails", "Columns have extreme values or rare levels"),
    Trait("sparsity.mean", "Repeated values", "0 if every value differs, 1 if none does.",
          "Values hardly ever repeat", "Columns take few distinct values"),
)
TARGET = (
    Trait("nr_class", "Classes", "The distinct values of the target.",
          "Few classes", "Many classes"),
    Trait("c1", "Class balance", "1 if the classes are of equal size.",
          "The classes are very unequal", "The classes are evenly balanced"),
    Trait("target_distinct_share", "Distinct targets", "Per row; low for counts and ratings.",
          "The target takes few distinct values", "The target is continuous", percent),
    Trait("target_skewness", "Target skewness", "0 is symmetric.",
          "The target is symmetric or skewed left", "The target has a long tail of high values"),
    Trait("target_outlier_share", "Target outliers", "Rows beyond the whiskers of a box plot.",
          "The target has few outliers", "The target has many outliers", percent),
)
DIFFICULTY = (
    Trait("best_node.mean", "Best split", "Its accuracy; in a regression, R² / (2 - R²).",
          "No single split predicts well", "A single split scores highly"),
    Trait("linear_discr.mean", "Linear model", "Its accuracy, which unequal classes flatter.",
          "A linear model is often wrong", "A linear model is seldom wrong", percent),
    Trait("n3.mean", "Mixed neighbours", "Rows whose nearest row is of another class.",
          "Similar rows share a class", "Similar rows often differ in class", percent),
    Trait("reg_c1", "Strongest column", "Its rank correlation with the target, from 0 to 1.",
          "No column follows the target closely", "One column nearly gives the target away"),
    Trait("reg_c2", "Average column", "Its rank correlation with the target, from 0 to 1.",
          "Most columns say little alone", "Most columns follow the target"),
    Trait("linear_regr.mean", "Linear model", "R² / (2 - R²) of least squares; 1 is perfect.",
          "A linear model explains little", "A linear model explains most of the target"),
)
# fmt: on

TOPICS = {
    "Size and make-up": SHAPE,
    "The columns": COLUMNS,
    "The target": TARGET,
    "How hard it is to predict": DIFFICULTY,
}
