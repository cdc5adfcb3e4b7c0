"""LandmarkCox with clustered errors against other Cox solvers without them, on simulated rows.

Event times are continuous and untied within a landmark, so that lifelines, which has only Efron's
rule for ties, fits the same model. scikit-survival has no strata, so it is compared on an
unstratified model of as many rows and terms.
"""

import argparse
import time
from collections.abc import Callable

import numpy as np
import pandas as pd
from lifelines import CoxPHFitter
from sksurv.linear_model import CoxPHSurvivalAnalysis
from sksurv.util import Surv
from statsmodels.duration.hazard_regression import PHReg

from wardcast_models import LandmarkCox

LANDMARKS = np.arange(48.0, 241.0, 8.0)
HORIZON = 24.0


def simulate(patients: int, covariates: list[str]) -> pd.DataFrame:
    """A stack of ICU stays with one cause, in which about 5% of rows have the event."""
    rng = np.random.default_rng(0)
    fixed = rng.normal(size=(patients, len(covariates)))
    effects = rng.normal(scale=0.1, size=len(covariates))
    onset = rng.exponential(500 * np.exp(-fixed @ effects))
    stay = rng.exponential(100, patients)
    end = LANDMARKS[0] + np.minimum(onset, stay)
    patient, at = np.nonzero(end[:, None] > LANDMARKS)
    values = fixed[patient] + rng.normal(scale=0.5, size=(len(patient), len(covariates)))
    return pd.DataFrame(values, columns=covariates).assign(
        id=patient,
        landmark=LANDMARKS[at],
        time=np.minimum(end[patient], LANDMARKS[at] + HORIZON),
        status=((onset < stay)[patient] & (end[patient] <= LANDMARKS[at] + HORIZON)).astype(int),
    )


def timed(work: Callable[[], object], repeats: int) -> tuple[float, np.ndarray]:
    """The shortest time in seconds, and the result."""
    seconds = []
    for _ in range(repeats):
        started = time.perf_counter()
        result = work()
        seconds.append(time.perf_counter() - started)
    return min(seconds), np.asarray(result)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--small", action="store_true", help="a quick run that shows it works")
    patients, count = (400, 3) if parser.parse_args().small else (6300, 40)
    covariates = [f"x{index}" for index in range(count)]
    stack = simulate(patients, covariates)
    u = ((stack["landmark"] - LANDMARKS[0]) / np.ptp(LANDMARKS)).to_numpy()[:, None]
    design = np.hstack([stack[covariates].to_numpy() * u**power for power in range(3)])
    terms = pd.DataFrame(design).add_prefix("term")
    outcome = stack[["landmark", "time", "status"]]
    ahead = stack["time"] - stack["landmark"]
    expanded, unstratified = terms.join(outcome), stack.join(terms).assign(landmark=0, time=ahead)

    def ours(baseline: str = "stratified") -> LandmarkCox:
        return LandmarkCox(baseline).fit(stack, covariates, horizon=HORIZON)

    seconds, coef = timed(lambda: ours().summary["coef"], 3)
    pooled = LandmarkCox(degree=0).fit(unstratified, list(terms.columns), horizon=HORIZON)
    peers = {
        "lifelines": (
            lambda: CoxPHFitter().fit(expanded, "time", "status", strata="landmark").params_,
            coef,
        ),
        "scikit-survival": (
            lambda: (
                CoxPHSurvivalAnalysis().fit(design, Surv.from_arrays(stack.status, ahead)).coef_
            ),
            pooled.summary["coef"].to_numpy(),
        ),
        "statsmodels": (
            lambda: PHReg(stack.time, design, stack.status, strata=stack.landmark).fit().params,
            coef,
        ),
    }
    print(f"{len(stack):,} simulated rows, {design.shape[1]} terms, {stack.status.sum():,} events")
    print(f"{'fit':<28}{'seconds':>9}{'times ours':>12}{'largest difference':>20}")
    print(f"{'LandmarkCox, stratified':<28}{seconds:>9.3f}")
    print(f"{'LandmarkCox, single':<28}{timed(lambda: ours('single').summary['coef'], 3)[0]:>9.3f}")
    for name, (work, expected) in peers.items():
        taken, theirs = timed(work, 1)
        difference = np.abs(theirs - expected).max()
        print(f"{name:<28}{taken:>9.3f}{taken / seconds:>12.1f}{difference:>20.1e}")
        if not difference < 1e-3:
            raise SystemExit(f"The coefficients of {name} differ from ours.")
    model = ours()
    print(f"{'LandmarkCox, predict':<28}{timed(lambda: model.predict(stack), 3)[0]:>9.3f}")


if __name__ == "__main__":
    main()
