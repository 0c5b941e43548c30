"""Simple models, and what each looks like around a row."""

from collections.abc import Callable
from typing import NamedTuple, Protocol

import numpy as np
from sklearn.linear_model import Lasso, LinearRegression
from sklearn.tree import DecisionTreeRegressor

from metafeatures.arrays import Integers, Matrix, Vector
from metafeatures.metabags.mars import MARSRegressor
from metafeatures.metabags.rowwise import row_dot, squared_distances
from metafeatures.shared.kernels import kernel


class View(NamedTuple):
    predictions: Matrix
    """For each row, a column for each shift of it."""
    local: dict[str, Vector]


class Landmarker(Protocol):
    """It is fitted when made, to standardised inputs and target."""

    def view(self, X: Matrix, shifts: Matrix) -> View:
        """``shifts`` has a row for each copy to predict, and the first is all zeros."""


def predict_shifted(predict: Callable[[Matrix], Vector], X: Matrix, shifts: Matrix) -> Matrix:
    # A row's copies stay side by side: they take much the same paths through a tree.
    copies = (X[:, None, :] + shifts).reshape(-1, X.shape[1])
    return np.asarray(predict(copies), dtype=float).reshape(len(X), len(shifts))


class LassoLandmarker:
    def __init__(self, X: Matrix, y: Vector) -> None:
        # On a constant target, the lasso's tolerance is 0, and it warns that it did not converge.
        model = Lasso(alpha=0.01, tol=1e-3, max_iter=10_000) if np.ptp(y) else LinearRegression()
        self.model = model.fit(X, y)

    def view(self, X: Matrix, shifts: Matrix) -> View:
        plain = row_dot(X, self.model.coef_) + self.model.intercept_
        return View(plain[:, None] + row_dot(shifts, self.model.coef_), {})


class CartLandmarker:
    def __init__(self, X: Matrix, y: Vector) -> None:
        self.model = DecisionTreeRegressor(min_samples_leaf=10, random_state=0).fit(X, y)

    def view(self, X: Matrix, shifts: Matrix) -> View:
        tree, leaves = self.model.tree_, self.model.apply(X)
        local = {
            "leaf_depth": tree.compute_node_depths()[leaves] - 1,
            "leaf_rows": tree.n_node_samples[leaves],
            "leaf_variance": np.maximum(tree.impurity[leaves], 0),
        }
        return View(predict_shifted(self.model.predict, X, shifts), local)


class MarsLandmarker:
    """A column's knots and range cut it into intervals. Values are means over the columns used."""

    def __init__(self, X: Matrix, y: Vector) -> None:
        self.model = MARSRegressor().fit(X, y)
        self.intervals: dict[int, tuple[Vector, Vector]] = {}
        for column, knots in self.model.knots_.items():
            values = np.unique(X[:, column])
            # A knot is one of the values, but for rounding.
            on_values = values[np.abs(values - knots[:, None]).argmin(axis=1)]
            edges = np.unique([values[0], *on_values, values[-1]])
            self.intervals[column] = edges, np.histogram(X[:, column], edges)[0] / len(X)

    def view(self, X: Matrix, shifts: Matrix) -> View:
        sums = np.zeros((3, len(X)))
        for column, (edges, masses) in self.intervals.items():
            values = X[:, column]
            interval = np.searchsorted(edges[1:-1], values, side="right")
            low, high = edges[interval], edges[interval + 1]
            sums += np.minimum(values - low, high - values), high - low, masses[interval]
        names = "edge_distance", "interval_width", "interval_mass"
        local = dict(zip(names, sums / max(1, len(self.intervals)), strict=True))
        return View(self.model.predict_shifted(X, shifts), local)


class NeighbourLandmarker:
    def __init__(self, X: Matrix, y: Vector) -> None:
        self.points_by_column, self.targets = np.ascontiguousarray(X.T), y

    def view(self, X: Matrix, shifts: Matrix) -> View:
        pulls = 2 * np.einsum("jp,sj->ps", self.points_by_column, shifts, order="C")
        reach = 2 * float(np.linalg.norm(shifts, axis=1).max())
        nearest, distances = _nearest(X, self.points_by_column, pulls, reach)
        return View(self.targets[nearest], {"distance": distances})


LANDMARKERS: dict[str, Callable[[Matrix, Vector], Landmarker]] = {
    "lasso": LassoLandmarker,
    "cart": CartLandmarker,
    "mars": MarsLandmarker,
    "neighbour": NeighbourLandmarker,
}


@kernel
def _nearest(
    X: Matrix, points_by_column: Matrix, pulls: Matrix, reach: float
) -> tuple[Integers, Vector]:
    """The point nearest to each shift of each row, and the row's own least distance.

    One pass serves all shifts. A shift takes ``pulls`` off the squared distances, give or take a
    constant, and no point that is ``reach`` further off than the nearest can overtake it.
    """
    nearest, distances = np.zeros((len(X), pulls.shape[1]), np.int64), np.empty(len(X))
    for row in range(len(X)):
        squares = squared_distances(X[row : row + 1], points_by_column)[0]
        least, closest = np.full(pulls.shape[1], np.inf), np.inf
        bound = np.inf
        for point in range(len(squares)):
            if squares[point] > bound:
                continue
            if squares[point] < closest:
                closest = squares[point]
                bound = (np.sqrt(closest) + reach) ** 2
            for shift in range(len(least)):
                if squares[point] - pulls[point, shift] < least[shift]:
                    least[shift], nearest[row, shift] = squares[point] - pulls[point, shift], point
        distances[row] = np.sqrt(closest)
    return nearest, distances
