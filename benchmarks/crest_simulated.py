"""C. difficile models on simulated hospitals, beside the true risk.

Each hospital's models score every patient-day of the next hospital, so that they are judged on
five times as many cases as their own test patients would give. By default the infection rate is
tripled, which gives the cases of a hospital three times as large for less work.
"""

import argparse
import tempfile
from pathlib import Path

import pandas as pd
from sklearn.metrics import roc_auc_score

from benchmarks.crest_sites import build_features, cohort_of, opened, score, train
from wardcast.simulator import Hospital, simulate
from wardcast.site import Site
from wardcast.stages.cohorts import training_rows
from wardcast.tasks.cdi import TASK
from wardcast_features.views import labelled_rows
from wardcast_models.sampling import count_cases


def judge(trained_at: Site, judged_at: Site, truth: pd.DataFrame) -> pd.DataFrame:
    with opened(trained_at) as warehouse:
        training = training_rows(warehouse, TASK)
        models, cross_validated = train(cohort_of(warehouse, training), warehouse.settings)
    with opened(judged_at) as warehouse:
        splits = [labelled_rows(warehouse.backend, "cdi", split) for split in ("train", "test")]
        rows = pd.concat(splits).merge(truth[["admission_id", "scored_at", "risk"]])
        risks = score(warehouse, models, rows).assign(true_risk=rows["risk"])
    print(
        f"trained on {count_cases(training)} cases, judged on {count_cases(rows)} in {len(rows)} "
        f"patient-days ({rows['event'].mean():.2%} with an event); "
        f"champion {cross_validated.idxmax()}"
    )
    return pd.DataFrame(
        {
            "auroc": risks.apply(lambda risk: roc_auc_score(rows["event"], risk)),
            "predicted_over_observed": risks.sum() / rows["event"].sum(),
        }
    ).join(cross_validated.rename("cross_validated_auroc"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, nargs="+", default=[9101, 9102])
    parser.add_argument("--admissions", type=int, default=30_000)
    parser.add_argument("--rate-ratio", type=float, default=3)
    parser.add_argument("--small", action="store_true")
    options = parser.parse_args()
    if options.small:
        options.seeds, options.admissions, options.rate_ratio = [1, 2], 1_500, 10
    if len(set(options.seeds)) < 2:
        parser.error("give at least two different seeds")
    with tempfile.TemporaryDirectory() as scratch:
        sites, truths = {}, {}
        for seed in options.seeds:
            data = Path(scratch, f"data_{seed}")
            hospital = Hospital(
                options.admissions,
                seed,
                readings_per_day=10,
                monitors=False,
                cdi_rate_ratio=options.rate_ratio,
            )
            simulate(data, hospital)
            sites[seed] = build_features(Path(scratch, f"site_{seed}"), data)
            truths[seed] = pd.read_parquet(data / "truth" / "cdi_risk.parquet")
        for seed, other in zip(options.seeds, [*options.seeds[1:], options.seeds[0]], strict=True):
            print(f"\nSimulated, seed {seed} scoring seed {other}: ", end="")
            print(judge(sites[seed], sites[other], truths[other]).round(3).to_string(), flush=True)


if __name__ == "__main__":
    main()
