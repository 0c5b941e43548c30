"""A Gaussian process that learns how much each column matters.

See Rasmussen and Williams (2006), Gaussian Processes for Machine Learning, sections 5.4 and 6.5.
scikit-learn's keeps a rows x rows x columns array for the gradient; here it is one matrix product.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import cho_solve, cholesky, lapack
from scipy.optimize import minimize
from scipy.special import log_softmax, softmax

from metafeatures.arrays import Matrix, Vector
from metafeatures.automl.models.base import Fitting, MatrixModel

LOG_NOISE = (-13.0, 4.0)
MAX_LOG_RELEVANCE = 5.0  # Beyond it, rounding spoils the distances.
BLOCK_ROWS = 256
DEFAULTS = {"smoothness": 1.5, "relevance": 1.0, "tuning_rows": 400, "max_rows": 3000, "steps": 15}


class GaussianProcess(MatrixModel):
    """Regression with a Matérn kernel of ``smoothness`` 0.5, 1.5 or 2.5.

    The columns' scales and the noise maximise the marginal likelihood of ``tuning_rows`` rows;
    ``relevance`` is the prior spread of the log scales. Classes are regressed as indicators, and
    become probabilities by a softmax that is fitted to the leave-one-out predictions.
    """

    def _fit(self, fitting: Fitting) -> None:
        self.settings = settings = DEFAULTS | self.settings
        rows = np.random.default_rng(fitting.seed).permutation(len(fitting.y))
        rows = rows[: int(settings["max_rows"])]
        X, y = fitting.X[rows], fitting.y[rows]
        targets = np.equal.outer(y, range(self.n_classes)) if self.n_classes else y[:, None]
        self.origin, self.mean = X.mean(axis=0), targets.mean(axis=0)
        X, centred = X - self.origin, targets - self.mean

        # Repeated rows would have the likelihood rise without end as the noise falls.
        size = int(settings["tuning_rows"])
        distinct = np.unique(np.column_stack([X, y])[: 2 * size], axis=0, return_index=True)[1]
        tuning = np.sort(distinct)[:size]
        self.scales, noise = self._tune(X[tuning], centred[tuning], fitting)

        self.points = X * self.scales
        factor = _factor(np.vstack(list(self._covariances(self.points))), noise)
        self.weights = cho_solve((factor, True), centred, check_finite=False)
        if self.n_classes:
            inverse = lapack.dtrtri(factor, lower=True, overwrite_c=True)[0]
            precision = np.einsum("ij,ij->j", inverse, inverse)
            self.link = _fit_link(centred - self.weights / precision[:, None], targets)

    def _respond(self, X: Matrix) -> NDArray[Any]:
        blocks = self._covariances((X - self.origin) * self.scales)
        latent = np.vstack([block @ self.weights for block in blocks])
        if self.n_classes:
            return np.asarray(softmax(latent * self.link[0] + self.link[1:], axis=1))
        return np.asarray(latent + self.mean)

    def _covariances(self, points: Matrix) -> Any:
        for start in range(0, len(points), BLOCK_ROWS):
            distances = _distances(points[start : start + BLOCK_ROWS], self.points)
            yield _matern(distances, self.settings["smoothness"])[0]

    def _tune(self, X: Matrix, targets: Matrix, fitting: Fitting) -> tuple[Vector, float]:
        unit = 1 / np.sqrt(X.var(axis=0).sum() or 1.0)
        relevance, smoothness = self.settings["relevance"], self.settings["smoothness"]
        reach = MAX_LOG_RELEVANCE / max(relevance, 1)
        weight = 1 / np.sqrt(targets.size)  # Brings the first step to a sensible length.

        def unpack(point: Vector) -> tuple[Vector, float]:
            return unit * np.exp(point[1] + relevance * point[2:]), float(np.exp(point[0]))

        def objective(point: Vector) -> tuple[float, Vector]:
            scales, noise = unpack(point)
            loss, by_scale, by_noise = evidence(X * scales, targets, noise, smoothness)
            gradient = np.r_[by_noise, by_scale.sum(), relevance * by_scale + point[2:]]
            return weight * (loss + point[2:] @ point[2:] / 2), weight * gradient

        def stop_in_time(_: Vector) -> None:
            if fitting.seconds_left < 0:
                raise StopIteration

        found = minimize(
            objective,
            np.r_[-2.0, np.zeros(1 + X.shape[1])],
            jac=True,
            method="L-BFGS-B",
            bounds=[LOG_NOISE, (-5, 3), *[(-reach, reach)] * X.shape[1]],
            callback=stop_in_time,
            options={"maxfun": self.settings["steps"], "ftol": 1e-4},
        )
        return unpack(found.x)


def evidence(
    points: Matrix, targets: Matrix, noise: float, smoothness: float
) -> tuple[float, Vector, float]:
    """The negative log marginal likelihood at the best signal variance, up to a constant.

    Also its derivatives by the log scale of each column, and by the log noise.
    """
    covariance, slope = _matern(_distances(points, points), smoothness, with_slope=True)
    factor = _factor(covariance, noise)
    weights = cho_solve((factor, True), targets, check_finite=False)
    variance = float(np.vdot(weights, targets)) / targets.size + 1e-12
    n_outputs = targets.shape[1]
    loss = targets.size * np.log(variance) / 2 + n_outputs * np.log(factor.diagonal()).sum()

    half = lapack.dpotri(factor, lower=True, overwrite_c=True)[0]
    inverse = half + half.T
    np.fill_diagonal(inverse, half.diagonal())
    residual = n_outputs * inverse - np.dot(weights / variance, weights.T)
    by_noise = noise * np.trace(residual) / 2
    residual *= slope
    by_scale = np.einsum("ij,ij->j", points, residual @ points) - residual.sum(axis=1) @ points**2
    return float(loss), by_scale, float(by_noise)


def _distances(these: Matrix, those: Matrix) -> Matrix:
    squares: Matrix = (-2 * these) @ those.T
    squares += np.einsum("ij,ij->i", these, these)[:, None]
    squares += np.einsum("ij,ij->i", those, those)
    return np.sqrt(np.maximum(squares, 0, out=squares), out=squares)


def _matern(r: Matrix, smoothness: float, *, with_slope: bool = False) -> tuple[Matrix, Any]:
    """The covariance ``k(r)``, and ``-k'(r) / r``."""
    decay = np.exp(-np.minimum(r, 50))
    if smoothness == 0.5:
        return decay, with_slope and np.divide(decay, r, np.zeros_like(r), where=r > 1e-5)
    if smoothness == 1.5:
        return (1 + r) * decay, decay
    return (1 + r * (1 + r / 3)) * decay, with_slope and (1 + r) * decay / 3


def _factor(covariance: Matrix, noise: float) -> Matrix:
    np.fill_diagonal(covariance, 1 + noise)
    factor: Matrix = cholesky(covariance.T, lower=True, overwrite_a=True, check_finite=False)
    return factor


def _fit_link(latent: Matrix, indicators: Matrix) -> Vector:
    """The softmax's slope, then an offset for each class. Targets are softened, as Platt's are."""
    n_rows, n_classes = latent.shape
    soft = (indicators * n_rows + 1 / n_classes) / (n_rows + 1)

    def objective(link: Vector) -> tuple[float, Vector]:
        logs = log_softmax(latent * link[0] + link[1:], axis=1)
        errors = np.exp(logs) - soft
        return -np.vdot(soft, logs), np.r_[np.vdot(errors, latent), errors.sum(axis=0)]

    start, bounds = np.r_[4.0, np.zeros(n_classes)], [(0, None), *[(None, None)] * n_classes]
    return np.asarray(minimize(objective, start, jac=True, bounds=bounds, tol=1e-5).x)
