"""CREST's daily features and learners on real data: the 2019 challenge (Reyna et al., PhysioNet).

It has no C. difficile, so the outcome is sepsis onset within 24 h. Every stay starts at a
midnight, which makes the daily rows the landmarks at 24 and 48 h; later ones are left out because
the length of a record gives its outcome away.
"""

import argparse
import tempfile
from pathlib import Path

import pandas as pd
from sklearn.metrics import roc_auc_score

from benchmarks.crest_sites import build_features, cohort_of, opened, score, train
from tests.shared_data import ROOT
from wardcast_features.views import labelled_rows
from wardcast_models.evaluation.discrimination import auroc_global


def daily(landmarks: pd.DataFrame) -> pd.DataFrame:
    rows = landmarks[landmarks["time"].isin([24, 48])].reset_index(drop=True)
    return rows.assign(stay_id=rows["admission_id"], weight=1.0)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=ROOT / "challenge-2019")
    parser.add_argument("--small", action="store_true", help="train on a tenth of the rows")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        site = build_features(
            Path(scratch, "site"), options.data, "challenge2019", also=["+icu_scoring_rows"]
        )
        with opened(site) as warehouse:
            training, test = (
                daily(labelled_rows(warehouse.backend, "icu", split)) for split in ("train", "test")
            )
            training = training[:: 10 if options.small else 1].reset_index(drop=True)
            models, cross_validated = train(cohort_of(warehouse, training), warehouse.settings)
            risks = score(warehouse, models, test)
    for name, rows in (("Training", training), ("Test", test)):
        print(f"{name}: {len(rows)} patient-days, {rows['event'].sum()} with sepsis onset")
    event, time = test["event"].to_numpy(), test["time"].to_numpy()
    table = {
        "cross_validated_auroc": cross_validated,
        "test_auroc": risks.apply(lambda risk: roc_auc_score(event, risk)),
        "test_auroc_within_day": risks.apply(lambda r: auroc_global(event, r.to_numpy(), time)),
        "predicted_over_observed": risks.sum() / event.sum(),
    }
    print(pd.DataFrame(table).round(3).to_string())


if __name__ == "__main__":
    main()
