"""Maximising the penalised partial likelihood, or saying which column prevents it."""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import cho_solve, lapack

from wardcast_models.survival.likelihood import PartialLikelihood, Point
from wardcast_models.survival.stack import Floats

_ITERATIONS = 60
_HALVINGS = 20
_SMALLEST_PIVOT = 1e-11
_LARGEST_RISE = 10.0  # of any row's log-hazard in one step, so that no step leaps onto a plateau


class FitError(ValueError):
    """The data give the model no finite, unique estimate."""


@dataclass(frozen=True)
class CauseFit:
    """The estimate for one cause, on the stack's centred covariates."""

    likelihood: PartialLikelihood
    coef: Floats
    point: Point
    covariance: Floats
    iterations: int

    def robust_covariance(self) -> Floats:
        return self.covariance @ self.likelihood.score_covariance(self.point) @ self.covariance


# A step too far overflows, which shows in its likelihood, and is then halved.
@np.errstate(over="ignore", invalid="ignore", divide="ignore")
def maximise(
    likelihood: PartialLikelihood,
    ridge: Floats,
    start: Floats | None = None,
    tolerance: float = 1e-15,
) -> CauseFit:
    """Newton's method, until the squared length of a step in standard errors is `tolerance`."""
    stack = likelihood.stack
    coef = np.zeros(len(ridge)) if start is None else start
    predictor = stack.linear_predictor(coef)
    point = likelihood.at(predictor)
    factor, dependent = _factorise(point, ridge)
    if dependent is not None:
        if start is not None:
            return maximise(likelihood, ridge, None, tolerance)
        raise _not_identified(likelihood, point, dependent)
    spread, previous = np.sqrt(point.information.diagonal() + ridge), np.inf

    for iteration in range(_ITERATIONS):
        gradient = point.score - ridge * coef
        step = cho_solve((factor, True), gradient)
        decrement = gradient @ step
        # Near a maximum the decrement is squared by each step; towards infinity it only shrinks.
        if 0.1 * previous < decrement < 1e-8:
            raise _diverged(likelihood, step * spread, "has no finite estimate")
        if decrement < tolerance:
            covariance = cho_solve((factor, True), np.eye(len(coef)))
            return CauseFit(likelihood, coef, point, covariance, iteration)
        previous = decrement

        objective = point.loglik - ridge @ coef**2 / 2
        change = stack.linear_predictor(step)
        longest = _LARGEST_RISE / max(change.max(), _LARGEST_RISE)
        for length in longest / 2.0 ** np.arange(_HALVINGS):
            point = likelihood.at(predictor + length * change)
            factor, dependent = _factorise(point, ridge)
            gain = point.loglik - ridge @ (coef + length * step) ** 2 / 2 - objective
            if dependent is None and -1e-11 * (1 + abs(objective)) < gain < np.inf:
                coef, predictor = coef + length * step, predictor + length * change
                break
        else:
            break
    raise _diverged(likelihood, coef * spread, "did not converge")


def _factorise(point: Point, ridge: Floats) -> tuple[Floats, int | None]:
    """The Cholesky factor, and the first term, if any, that adds nothing to those before it."""
    factor, failed_at = lapack.dpotrf(point.information + np.diag(ridge), lower=True)
    sound = factor.diagonal() ** 2 > _SMALLEST_PIVOT * point.second_moment
    if failed_at:
        sound[failed_at - 1] = False
    return factor, None if sound.all() else int(sound.argmin())


def _not_identified(likelihood: PartialLikelihood, point: Point, term: int) -> FitError:
    stack, information = likelihood.stack, point.information
    opening = f"For cause {likelihood.cause}, {stack.terms[term]!r}"
    if stack.columns[term] == len(stack.names):
        cure = "It is the landmark's own effect, which baseline='stratified' does without."
    elif stack.powers[term] > 0:
        cure = (
            "Its column varies at too few of the landmarks that have events: lower the degree, "
            "drop the column or set a penalty."
        )
    else:
        cure = "Drop the column or set a penalty."
    if information[term, term] <= _SMALLEST_PIVOT * point.second_moment[term]:
        return FitError(f"{opening} is constant among the rows at risk at each event. {cure}")
    weights = np.linalg.solve(information[:term, :term], information[:term, term])
    others = _largest(stack.terms, weights * np.sqrt(information.diagonal()[:term]), 1e-4)
    return FitError(f"{opening} is collinear with {others}. {cure}")


def _diverged(likelihood: PartialLikelihood, movement: Floats, finding: str) -> FitError:
    terms = _largest(likelihood.stack.terms, movement, 0.2)
    return FitError(
        f"For cause {likelihood.cause}, the effect of {terms} {finding}. The usual reasons are "
        "separation (the column splits events from non-events perfectly, overall or at some "
        "landmarks) and extreme values. Set a penalty, lower the degree, or clip or drop it."
    )


def _largest(terms: list[str], weights: Floats, share: float) -> str:
    """The names of the few terms whose weight is at least `share` of the largest."""
    size = np.abs(weights)
    leading = np.argsort(-size)[:5]
    return ", ".join(repr(terms[term]) for term in leading if size[term] >= share * size.max())
