"""The coefficients and hazard ratios of one fit, in each covariate's own unit."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from wardcast_models.survival.landmark_cox import Z_95
from wardcast_models.survival.preparation import Column
from wardcast_models.survival.stack import Floats
from wardcast_models.survival.training import Training


def effect_tables(
    training: Training, cause_names: Mapping[int, str], hours: Floats
) -> dict[str, pd.DataFrame]:
    """`coefficients`, and `hazard_ratios` at the landmarks `hours`."""
    columns = training.model.columns
    coefficients, ratios = [], []
    for fit, ridge in zip(training.fits, training.ridges, strict=True):
        stack, cause = fit.likelihood.stack, cause_names[fit.likelihood.cause]
        robust = fit.robust_covariance()
        # The last entry of each list is for a single baseline's own terms.
        scale = np.array([*(column.scale for column in columns), 1.0])[stack.columns]
        names = np.array([*(column.name for column in columns), None])[stack.columns]
        table = {
            "cause": cause,
            "term": stack.terms,
            "covariate": names,
            "coef": fit.coef / scale,
            "se": np.sqrt(fit.covariance.diagonal()) / scale,
            "se_robust": np.sqrt(robust.diagonal().clip(0)) / scale,
            "penalty": ridge,
            "u_zero_hour": stack.landmarks[0],
            "u_one_hour": stack.landmarks[-1],
        }
        coefficients.append(pd.DataFrame(table))

        basis = stack.basis[training.model.positions(hours)]
        for index, column in enumerate(columns):
            terms = np.flatnonzero(stack.columns == index)
            step, per = _step(column)
            contrast = basis * step / column.scale
            effect = contrast @ fit.coef[terms]
            variance = (contrast @ robust[np.ix_(terms, terms)] * contrast).sum(axis=1)
            margin = Z_95 * np.sqrt(variance.clip(0))
            table = {
                "cause": cause,
                "covariate": column.name,
                "landmark_hour": hours,
                "hazard_ratio": np.exp(effect),
                "lower": np.exp(effect - margin),
                "upper": np.exp(effect + margin),
                "step": step,
                "per": per,
            }
            ratios.append(pd.DataFrame(table))
    return {
        "coefficients": pd.concat(coefficients, ignore_index=True),
        "hazard_ratios": pd.concat(ratios, ignore_index=True),
    }


def _step(column: Column) -> tuple[float, str]:
    """The change that a hazard ratio is for: for a measurement, a round step near its spread."""
    if column.kind == "log2":
        return 1.0, "doubling"
    if column.kind != "linear":
        return 1.0, "yes against no"
    steps = 10.0 ** np.floor(np.log10(column.scale)) * np.array([1, 2, 5, 10])
    step = float(steps[np.abs(np.log(steps / column.scale)).argmin()])
    return step, f"+{step:g}"
