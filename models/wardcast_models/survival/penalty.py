"""Choosing the ridge penalty on the training rows, for about the price of one more fit."""

from itertools import product

import numpy as np
from scipy.linalg import cho_factor, cho_solve

from wardcast_models.survival.likelihood import PartialLikelihood
from wardcast_models.survival.newton import CauseFit, maximise
from wardcast_models.survival.stack import Floats, Stack

_PENALTIES = (10.0, 30.0, 100.0, 300.0, 1e3, 3e3, 1e4)
_TIME_FACTORS = (1.0, 10.0, 100.0)
_PILOT = (100.0, 10.0)


def fit_with_chosen_penalty(stack: Stack, cause: int) -> tuple[CauseFit, Floats]:
    """The fit, and each term's penalty, with the best leave-one-patient-out likelihood.

    That likelihood is estimated as the fitted one less trace(V J), where V is the inverse of the
    penalised information and J the covariance of patients' scores (Takeuchi's criterion). Every
    candidate is judged on the quadratic expansion around one rough pilot fit.
    """
    likelihood = PartialLikelihood(stack, cause)
    pilot = maximise(likelihood, stack.ridge(*_PILOT), tolerance=1.0)
    score, information = pilot.point.score, pilot.point.information
    score_covariance = likelihood.score_covariance(pilot.point)

    def judge(ridge: Floats) -> tuple[float, Floats, Floats]:
        factor = cho_factor(information + np.diag(ridge))
        step = cho_solve(factor, score - ridge * pilot.coef)
        optimism = np.trace(cho_solve(factor, score_covariance))
        return score @ step - step @ information @ step / 2 - optimism, ridge, pilot.coef + step

    candidates = (judge(stack.ridge(*pair)) for pair in product(_PENALTIES, _TIME_FACTORS))
    _, ridge, start = max(candidates, key=lambda candidate: candidate[0])
    return maximise(likelihood, ridge, start, tolerance=1e-4), ridge
