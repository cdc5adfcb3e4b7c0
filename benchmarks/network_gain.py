"""What the network benchmarks share: a site's landmarks, and the three models fitted on them."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import pandas as pd

from benchmarks.crest_sites import opened
from tests.sites import dbt, make_site
from wardcast.stages.cohorts import for_scoring, read_cohort, training_rows
from wardcast.stages.warehouse import Warehouse
from wardcast.tasks.icu import TASK
from wardcast_features.signals import WarehouseSignals
from wardcast_features.views import TASK_VIEWS, labelled_rows
from wardcast_models.evaluation.evidence import evaluate

SMALL = {"cnn_filters": 8, "cnn_max_epochs": 1}


@contextmanager
def landmarks(folder: Path, data: Path, source: str, **settings: object) -> Iterator[Warehouse]:
    site = make_site(folder, data, source, **settings)
    dbt(site, "run", "--select", "+icu_models", "--exclude", "icu_models")
    with opened(site) as warehouse:
        yield warehouse


def predict(warehouse: Warehouse, without: Sequence[str] = ()) -> pd.DataFrame:
    """Every settled row, with its `split`, once for each model. The network skips `without`."""
    backend = warehouse.backend
    features = {"covariates": TASK_VIEWS["icu"].feature_sets["covariates"].columns(backend)}
    table = warehouse.table("features", "icu_signals")
    signals = WarehouseSignals(
        table.select([name for name in table.columns if name not in without]),
        warehouse.table("features", "icu_signals_format"),
    )
    training = training_rows(warehouse, TASK)
    rows = pd.concat(
        [
            training.assign(split="cross_validation"),
            labelled_rows(backend, "icu", "test").assign(split="test"),
        ],
        ignore_index=True,
    )
    folds = dict(zip(training["patient_id"], training["fold"], strict=True))
    learning, scoring = (
        replace(read_cohort(warehouse, TASK, part, features), signals=signals)
        for part in (training, for_scoring(rows, folds))
    )
    predictions = []
    for name in ("lmcr", "cnn", "deep_lmcr"):
        model = TASK.listed(name).learner.from_settings(warehouse.settings).fit(learning)
        prediction = model.predict(scoring)
        scoring = scoring.with_score(name, prediction["risk"])
        learning = learning.with_score(name, prediction["risk"][: len(training)])
        predictions.append(rows.join(prediction).assign(model=name))
    return pd.concat(predictions, ignore_index=True).dropna(subset="risk")


def report(predictions: pd.DataFrame, pairs: Sequence[tuple[str, str]]) -> None:
    """Print each model's AUROC_global, and the paired gain of each (model, baseline)."""
    scores = predictions.assign(
        time_point=predictions["time"], censored=predictions["outcome"] == "censored"
    )
    for split, rows in scores.groupby("split"):
        found = evaluate(rows).query("metric == 'auroc_global'")
        for row in found.itertuples():
            if row.analysis == "overall":
                name = row.model
            elif (row.model, row.baseline_model) in pairs:
                name = f"{row.model} - {row.baseline_model}"
            else:
                continue
            print(f"  {split:17}{name:32}{row.estimate:7.3f} ({row.lower:.3f} to {row.upper:.3f})")
