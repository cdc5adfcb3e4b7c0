"""What the CREST benchmarks share: building a site's daily features, training and scoring."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

import duckdb
import pandas as pd

from tests.sites import dbt, make_site
from wardcast.settings import Settings
from wardcast.site import Site
from wardcast.stages.cohorts import feature_names, for_scoring, read_cohort
from wardcast.stages.warehouse import Warehouse
from wardcast.tasks.cdi import TASK
from wardcast_models.cohort import Cohort
from wardcast_models.risk_model import RiskModel

_BATCH_ROWS = 40_000


def build_features(
    folder: Path, data: Path, source: str = "contract", also: Sequence[str] = ()
) -> Site:
    site = make_site(folder, data, source)
    dbt(site, "run", "--select", "+cdi_models", *also, "--exclude", "cdi_models")
    return site


@contextmanager
def opened(site: Site) -> Iterator[Warehouse]:
    with duckdb.connect(site.warehouse) as connection:
        yield Warehouse(connection)


def cohort_of(warehouse: Warehouse, rows: pd.DataFrame) -> Cohort:
    return read_cohort(warehouse, TASK, rows, feature_names(warehouse, TASK))


def train(cohort: Cohort, settings: Settings) -> tuple[dict[str, RiskModel], pd.Series]:
    """The task's models, and the cross-validated AUROC of each."""
    models = {}
    for listed in TASK.models:
        model = models[listed.name] = listed.learner.from_settings(settings).fit(cohort)
        cohort = cohort.with_score(listed.name, model.predict(cohort)["risk"])
    return models, cohort.scores.apply(lambda risk: TASK.merit(cohort.rows, risk))


def score(
    warehouse: Warehouse, models: Mapping[str, RiskModel], rows: pd.DataFrame
) -> pd.DataFrame:
    """Each model's risks for the rows of patients whom it has never seen."""
    risks = []
    for start in range(0, len(rows), _BATCH_ROWS):
        cohort = cohort_of(warehouse, for_scoring(rows[start : start + _BATCH_ROWS], folds={}))
        for name, model in models.items():
            cohort = cohort.with_score(name, model.predict(cohort)["risk"])
        risks.append(cohort.scores)
    return pd.concat(risks, ignore_index=True)
