"""Peak memory of training the C. difficile models on 500,000 patient-days.

A simulated hospital has few concepts, so every feature that it leaves empty is filled with noise,
as if the whole dictionary were measured. No row is sampled away before the models see the cohort.
"""

import argparse
import resource
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np

from benchmarks.crest_sites import build_features, cohort_of, opened, train
from wardcast.simulator import Hospital, simulate
from wardcast.site import Site
from wardcast_features.views import labelled_rows
from wardcast_models.sampling import count_cases

_TRAINING_DAYS_PER_ADMISSION = 4.2


def measure(site: Site, patient_days: int) -> None:
    with opened(site) as warehouse:
        rows = labelled_rows(warehouse.backend, "cdi", "train")[:patient_days].assign(weight=1.0)
        cohort = cohort_of(warehouse, rows)
        rng = np.random.default_rng(0)
        for frame in cohort.features.values():
            for position in np.flatnonzero(~(frame.max() > frame.min())):
                frame.iloc[:, position] = rng.random(len(frame), np.float32)
        started = time.process_time()
        _, auroc = train(cohort, warehouse.settings)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20
    columns = sum(frame.shape[1] for frame in cohort.features.values())
    print("patient_days  cases  features  training_cpu_s  peak_gib")
    print(
        f"{len(rows):12} {count_cases(rows):6} {columns:9} "
        f"{time.process_time() - started:15.0f} {peak:9.2f}"
    )
    print("Simulated, cross-validated AUROC:", auroc.round(3).to_dict())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--small", action="store_true")
    patient_days = 20_000 if parser.parse_args().small else 500_000
    with tempfile.TemporaryDirectory() as scratch:
        data = Path(scratch, "data")
        admissions = round(patient_days / _TRAINING_DAYS_PER_ADMISSION)
        hospital = Hospital(admissions, 9201, census=400, readings_per_day=10, monitors=False)
        # A process each, so that the simulator's memory does not count as training's.
        with ProcessPoolExecutor(1, max_tasks_per_child=1) as processes:
            processes.submit(simulate, data, hospital).result()
            site = build_features(Path(scratch, "site"), data)
            processes.submit(measure, site, patient_days).result()


if __name__ == "__main__":
    main()
