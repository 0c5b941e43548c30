"""What `width.py` grows tenfold, and how fast each definition lets its cost grow.

A cost is a sum of products of n rows, d columns, w columns once levels are 0/1 columns, k classes,
v levels in a column, and `log` of the rows. Its growth is that of its fastest term.
"""

import math
from typing import NamedTuple

import calls
from tables import Shape

from metafeatures import MetaBagsRegressor

USUAL = Shape(rows=2_000, numeric=12, text=4, classes=4, levels=8)
TENFOLD = {
    "Rows": USUAL._replace(rows=10 * USUAL.rows),
    "Columns": USUAL._replace(numeric=10 * USUAL.numeric, text=10 * USUAL.text),
    "Classes": USUAL._replace(classes=10 * USUAL.classes),
    "Levels": USUAL._replace(levels=10 * USUAL.levels),
}
METABAGS = calls.fitting(lambda _: MetaBagsRegressor(), rows=lambda n_rows: n_rows // 10)
POWERS = {"": 1, "²": 2, "³": 3}


class Need(NamedTuple):
    prepare: calls.Prepare
    time: str
    memory: str


def group(name: str, time: str, memory: str, *, regression: bool = False) -> tuple[str, Need]:
    label = f"extract {name}" + (", regression" if regression and name == "landmarking" else "")
    return label, Need(calls.extraction(name, regression=regression, max_rows=None), time, memory)


def call(label: str, time: str, memory: str) -> tuple[str, Need]:
    return label, Need(calls.ON_TABLES[label], time, memory)


NEEDS = dict(
    [
        call("read_table", "n d", "n d"),
        call("Dataset", "n d + n log", "n d"),
        group("general", "n log d", "n d"),
        group("missing", "n d + n log", "n d"),
        group("target", "n d + n log", "n d", regression=True),
        group("categorical", "n log d + n d²", "n d"),
        group("info-theory", "n log d + d v k + v²", "n d"),
        group("statistical", "n log w + n w² + k w³", "n w + w²"),
        group("model-based", "n log w", "n w"),
        group("landmarking", "n² w + n w k + w³", "n w + w²"),
        group("landmarking", "n² w + w³", "n w + w²", regression=True),
        group("itemset", "n d² + n log + w²", "n d + w²"),
        group("clustering", "n² w + k² w", "n w"),
        group("concept", "n² w", "n w"),
        group("complexity", "n² w + n³ + n k w² + k² w³", "n w + n² + n k + w²"),
        group("regression", "n² w + n w²", "n w", regression=True),
        call("extract_from_tree", "n + k", "n + k"),
        call("recommend", "n² w + n k d² + w³", "n w + w²"),
        call("EncoderSelector", "n log w + n d k + n d²", "n w + n d k"),
        call("predict_encoder_scores", "n log d + n d² + d³", "n d + d²"),
        call("FeaturePipeline of 5 Feature", "n v", "n v"),
        call("select_features", "n log k + n v²", "n k + n v"),
        ("MetaBagsRegressor, a tenth of the rows", Need(METABAGS, "n² w + n w²", "n² + n w + w²")),
        call("added_value", "n log d + n d²", "n d"),
        call("stream_select", "n log d", "n d"),
    ]
)


def allowed_growth(cost: str, grown: Shape) -> float:
    """The factor by which `cost` may grow from the usual table to this one."""
    before, after = _sizes(USUAL), _sizes(grown)

    def growth(factor: str) -> float:
        size = factor.rstrip("²³")
        return (after[size] / before[size]) ** POWERS[factor.removeprefix(size)]

    return max(math.prod(map(growth, term.split())) for term in cost.split("+"))


def _sizes(shape: Shape) -> dict[str, float]:
    return {
        "n": shape.rows,
        "log": math.log(shape.rows),
        "d": shape.numeric + shape.text,
        "w": shape.numeric + shape.text * (shape.levels - 1) + 1,
        "k": shape.classes,
        "v": shape.levels,
    }
