"""Every ICU model on the 2019 challenge (Reyna et al., PhysioNet), pooled and between hospitals.

Its outcome is sepsis onset, which stands in for ICU-acquired infection.
"""

import argparse
import tempfile
from collections.abc import Mapping
from pathlib import Path

import pandas as pd
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from xgboost import XGBClassifier

from benchmarks.network_gain import SMALL
from tests.shared_data import ROOT
from tests.sites import dbt, query, wardcast
from wardcast.loading.challenge import join_files
from wardcast.site import Site
from wardcast_features import FeatureStore
from wardcast_models.evaluation.evidence import evaluate

HOSPITALS = {"A": "p0", "B": "p1"}
METRICS = ["auroc_global", "predicted_over_observed", "calibration_slope"]
SMALL_PATIENTS = 1_500


def write_hospitals(source: Path, folder: Path, most_patients: int | None) -> None:
    """Unpack each hospital's patients into a folder of its own."""
    folder.mkdir()
    records = pd.concat(
        pd.read_csv(file, sep="|", dtype=str, keep_default_na=False)
        for file in join_files(source, folder)
    )
    for hospital, prefix in HOSPITALS.items():
        (folder / hospital).mkdir()
        own = records[records["patient_id"].str.startswith(prefix)]
        chosen = own["patient_id"].isin(sorted(own["patient_id"].unique())[:most_patients])
        for patient, rows in own[chosen].groupby("patient_id"):
            file = folder / hospital / f"{patient}.psv"
            rows.drop(columns="patient_id").to_csv(file, sep="|", index=False)


def new_site(folder: Path, data: Path, settings: Mapping[str, object]) -> Site:
    chosen = [f"--set={name}={value}" for name, value in settings.items()]
    wardcast("init", folder, "--source", "challenge2019", "--data", data, *chosen)
    return Site.at(folder)


def show(title: str, estimates: pd.DataFrame, keys: list[str]) -> None:
    text = [f"{r.estimate:.3f} ({r.lower:.3f} to {r.upper:.3f})" for r in estimates.itertuples()]
    table = estimates.assign(text=text).pivot(index=keys, columns="metric", values="text")
    print(
        f"\n{title}\n{table[[name for name in METRICS if name in table]].to_string()}", flush=True
    )


def pooled(site: Site) -> None:
    dbt(site, "run")
    found = query(site, "from marts.model_performance where task = 'icu'", published=True)
    champion = found.loc[found["is_champion"], "model"].iloc[0]
    show(f"Both hospitals. The champion is {champion}.", found, ["split", "model"])
    gains = query(
        site,
        """from marts.model_differences where task = 'icu' and period = 'all'
        and metric = 'auroc_global' and (baseline_model = 'lmcr' or model = 'ensemble')""",
        published=True,
    )
    show("Paired gains", gains, ["split", "model", "baseline_model"])


def against_plain_xgboost(site: Site) -> None:
    """The peer gets our features, rows and folds, but the plain outcome and usual settings."""
    features, event, rows = FeatureStore(site.folder).training_matrix("icu")
    peer = XGBClassifier(
        n_estimators=250, max_depth=4, learning_rate=0.05, subsample=0.8, colsample_bytree=0.5
    )
    risk = cross_val_predict(
        peer,
        features.assign(time=rows["time"]),
        event,
        cv=PredefinedSplit(rows["fold"]),
        method="predict_proba",
    )[:, 1]
    plain = rows.assign(model="plain_xgboost", risk=risk, time_point=rows["time"], censored=False)
    found = evaluate(pd.concat([score(site).query("split == 'train'"), plain], join="inner"))
    found = found.query("metric == 'auroc_global' and time_point.isna()")
    alone = found.query("analysis == 'overall' and model == 'plain_xgboost'")
    show("Plain XGBoost in cross-validation", alone, ["model"])
    show("Paired gains over it", found.query("baseline_model == 'plain_xgboost'"), ["model"])


def score(site: Site) -> pd.DataFrame:
    """The settled rows of the site's ICU cohort, once for each model of the version in use."""
    dbt(site, "run", "--select", "+judged_scores")
    return query(
        site,
        """select judged.patient_id, judged.model, judged.risk, splits.split, judged.is_champion,
            landmarks.landmark_hour as time_point, landmarks.outcome = 'infection' as event,
            landmarks.outcome = 'censored' as censored, judged.stay_id,
            landmarks.exit_hour as exit_time
        from learning.judged_scores as judged
        join features.patient_splits as splits using (patient_id)
        join features.icu_scoring_rows as landmarks
            on judged.stay_id = landmarks.icu_stay_id and judged.scored_at = landmarks.landmark_at
        where judged.task = 'icu'
            and landmarks.outcome_in_cohort and landmarks.outcome_is_settled""",
    )


def between_hospitals(sites: dict[str, Site], scratch: Path) -> None:
    for hospital, site in sites.items():
        score(site)
        wardcast("models", "export", "icu-1", scratch / f"{hospital}.zip", "--site", site.folder)
    for origin, target in (("A", "B"), ("B", "A")):
        site = sites[target]
        wardcast("models", "import", scratch / f"{origin}.zip", "--site", site.folder)
        wardcast("models", "promote", "icu-2", "--site", site.folder)
        imported = score(site)
        wardcast("models", "recalibrate", "icu", "--site", site.folder)
        # Training patients recalibrate the risks, so only test patients can show what that did.
        stages = {
            "1 as imported, all patients": imported,
            "2 as imported, test patients": imported.query("split == 'test'"),
            "3 recalibrated, test patients": score(site).query("split == 'test'"),
        }
        found = pd.concat(
            evaluate(rows).query("analysis == 'overall'").assign(stage=stage)
            for stage, rows in stages.items()
        )
        champion = imported.loc[imported["is_champion"], "model"].iloc[0]
        title = f"Trained on {origin}, where the champion is {champion}, and judged on {target}"
        show(title, found, ["model", "stage"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=ROOT / "challenge-2019")
    parser.add_argument("--only", choices=["pooled", "between"])
    parser.add_argument("--small", action="store_true")
    options = parser.parse_args()
    settings = {**SMALL, "folds": 3, "min_training_events": 10} if options.small else {}
    print("Sepsis onset in the 2019 challenge: estimate (95% interval)")
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        data = scratch / "data"
        write_hospitals(options.data, data, SMALL_PATIENTS if options.small else None)
        if options.only != "between":
            both = new_site(scratch / "both", data, settings)
            pooled(both)
            against_plain_xgboost(both)
        if options.only != "pooled":
            sites = {each: new_site(scratch / each, data / each, settings) for each in HOSPITALS}
            between_hospitals(sites, scratch)


if __name__ == "__main__":
    main()
