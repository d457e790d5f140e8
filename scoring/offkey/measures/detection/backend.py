"""The mathematics of the back end. Classes are numbered, and the one after the targets is out of set.

Log-likelihoods have a row for each class and a column for each segment, since NumPy is several times faster at
summing over a short first axis than over a short last one.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from offkey.measures.detection.cost import OUT_OF_SET_SHARE

Matrix = NDArray[np.float64]
Classes = NDArray[np.intp]

_BETA_PENALTY = 1e-6
_LEAST_EIGENVALUE = 1e-11
_MOST_STEPS = 100
_CLOSE_ENOUGH = 1e-9


class Singular(Exception):
    def __init__(self, columns: list[int]) -> None:
        self.columns = columns
        """Those that, within each class, are constant or follow from each other. None, if the rows are too few."""


class Gaussian(NamedTuple):
    weights: Matrix
    offsets: Matrix

    def apply(self, scores: Matrix) -> Matrix:
        return self.weights @ scores.T + self.offsets[:, None]


class Mixture(NamedTuple):
    alpha: Matrix
    """A weight for each subsystem."""
    beta: Matrix
    """An offset for each class."""

    def apply(self, subsystems: Matrix) -> Matrix:
        fused: Matrix = np.einsum("k,kcs->cs", self.alpha, subsystems) + self.beta[:, None]
        return fused


def fit_gaussian(scores: Matrix, classes: Classes, count: int) -> Gaussian:
    """A mean for each class and one covariance for all. Every class must have a segment."""
    if len(scores) < scores.shape[1] + count:
        raise Singular([])
    # Scaled, so that neither overflow nor the test for singularity depends on the columns' units.
    sizes = np.maximum(np.abs(scores).max(axis=0), 1e-100)
    scaled = scores / sizes
    means = np.stack([scaled[classes == each].mean(axis=0) for each in range(count)])
    centred = scaled - means[classes]
    covariance = centred.T @ centred / len(scores)
    spreads = np.sqrt(covariance.diagonal())
    if (constant := np.flatnonzero(spreads < 1e-12)).size:
        raise Singular(constant[:1].tolist())
    values, vectors = np.linalg.eigh(covariance / np.outer(spreads, spreads))
    if values[0] < _LEAST_EIGENVALUE:
        raise Singular(np.flatnonzero(np.abs(vectors[:, 0]) > 1e-4).tolist())
    weights = (means / spreads @ vectors / values) @ vectors.T / spreads
    return Gaussian(weights / sizes, -0.5 * (weights * means).sum(axis=1))


def fit_mixture(subsystems: Matrix, classes: Classes, start: Mixture | None = None) -> Mixture:
    """Multiclass logistic regression with equal weight for each class, by Newton's method.

    The objective is convex, so `start` changes only how soon it is done.
    """
    size, count, _ = subsystems.shape
    weights = _class_weights(classes)
    # Relative to the true class, which changes no posterior and leaves the gradient a plain expectation.
    margins = subsystems - subsystems[:, classes, np.arange(len(classes))][:, None]

    def objective(point: Matrix) -> tuple[float, Matrix]:
        alpha, beta = point[:size], point[size:]
        posteriors, log_sums = _softmax(Mixture(alpha, beta).apply(margins))
        return float(weights @ (log_sums - beta[classes]) + _BETA_PENALTY / 2 * beta @ beta), posteriors

    point = np.concatenate(start) if start else np.zeros(size + count)
    value, posteriors = objective(point)
    for _ in range(_MOST_STEPS):
        gradient, hessian = _derivatives(margins, posteriors, weights, point[size:])
        # Least squares, because two subsystems that say the same leave the Hessian singular.
        step = np.linalg.lstsq(hessian, gradient, rcond=1e-14)[0]
        if gradient @ step < _CLOSE_ENOUGH:
            point = point - step
            break
        while (tried := objective(point - step))[0] > value and np.abs(step).max() > 1e-12:
            step = step / 2
        point, (value, posteriors) = point - step, tried
    return Mixture(point[:size], point[size:])


def _derivatives(margins: Matrix, posteriors: Matrix, weights: Matrix, beta: Matrix) -> tuple[Matrix, Matrix]:
    size, count, _ = margins.shape
    weighted = posteriors * weights
    expected = np.concatenate([np.einsum("kcs,cs->ks", margins, posteriors), posteriors])
    gradient = expected @ weights
    gradient[size:] += _BETA_PENALTY * beta - 1 / count
    # Class by class, so that no product outgrows the processor's cache.
    among, across = np.zeros((size, size)), np.empty((size, count))
    for each in range(count):
        shares = margins[:, each] * weighted[each]
        across[:, each] = shares.sum(axis=1)
        among += shares @ margins[:, each].T
    hessian = np.block([[among, across], [across.T, np.diag(weighted.sum(axis=1) + _BETA_PENALTY)]])
    return gradient, hessian - (expected * weights) @ expected.T


def detection_llrs(likelihoods: Matrix, targets: int) -> Matrix:
    """Each target against the other classes, weighted as in Cavg."""
    outside = OUT_OF_SET_SHARE if len(likelihoods) > targets else 0
    priors = np.array([*[(1 - outside) / (targets - 1)] * targets, outside][: len(likelihoods)])
    weighted = likelihoods + np.log(priors)[:, None]
    return np.stack([likelihoods[each] - _softmax(np.delete(weighted, each, 0))[1] for each in range(targets)])


def multiclass_cllr(likelihoods: Matrix, classes: Classes) -> float:
    """In bits."""
    losses = _softmax(likelihoods)[1] - likelihoods[classes, np.arange(len(classes))]
    return float(_class_weights(classes) @ losses / np.log(2))


def _class_weights(classes: Classes) -> Matrix:
    sizes = np.bincount(classes)
    weights: Matrix = 1 / (np.count_nonzero(sizes) * sizes[classes])
    return weights


def _softmax(likelihoods: Matrix) -> tuple[Matrix, Matrix]:
    """The posteriors, and the logarithm of what they were divided by."""
    tops = likelihoods.max(axis=0)
    # The floor keeps clear of subnormal numbers, which are very slow.
    powers = np.exp(np.maximum(likelihoods - tops, -200))
    sums = powers.sum(axis=0)
    powers /= sums
    return powers, tops + np.log(sums)
