"""A patient-level bootstrap of the AUROC, beside a loop over scikit-learn's on the same draws."""

import argparse
import time

import numpy as np
import pandas as pd
from scipy.special import expit
from sklearn.metrics import roc_auc_score

from wardcast_models.evaluation.bootstrap import Bootstrap
from wardcast_models.evaluation.sample import Sample


def simulate(patients: int) -> pd.DataFrame:
    """About four scores a patient, of which 2% to 3% are followed by an infection."""
    random = np.random.default_rng(0)
    patient = np.repeat(np.arange(patients), random.integers(1, 8, patients))
    risk = expit(random.normal(-4, 0.7, patients)[patient] + random.normal(0, 0.5, len(patient)))
    event = random.random(len(risk)) < risk
    return pd.DataFrame({"patient": patient, "event": event, "risk": risk})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--small", action="store_true", help="a smoke run")
    patients, replicates = (2_000, 100) if parser.parse_args().small else (30_000, 1_000)
    rows = simulate(patients)

    started = time.perf_counter()
    bootstrap = Bootstrap(patients, replicates)
    ours = bootstrap.draws(Sample.of(rows, bootstrap).ranking.auroc)[0, 0, 1:]
    our_seconds = time.perf_counter() - started

    # Only our time includes drawing the patients.
    patient, event, risk = (rows[name].to_numpy() for name in ("patient", "event", "risk"))
    counts = np.ascontiguousarray(bootstrap.draws(lambda drawn: drawn).T[1:])
    started = time.perf_counter()
    theirs = [roc_auc_score(event, risk, sample_weight=drawn[patient]) for drawn in counts]
    their_seconds = time.perf_counter() - started

    np.testing.assert_allclose(ours, theirs, rtol=0, atol=1e-12)
    print(f"{len(rows):,} simulated rows, {patients:,} patients, {replicates:,} replicates")
    print(f"{'scikit-learn loop':<20}{their_seconds:8.3f} s")
    print(f"{'wardcast':<20}{our_seconds:8.3f} s   {their_seconds / our_seconds:.0f} times as fast")
    print(f"{'largest difference':<20}{np.abs(ours - theirs).max():8.0e}")


if __name__ == "__main__":
    main()
