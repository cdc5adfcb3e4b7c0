"""The analyst's way into a site's published features."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import ibis
import numpy as np
import pandas as pd
from ibis import _
from ibis.backends.sql import SQLBackend

from wardcast_features.errors import FeatureStoreError
from wardcast_features.lookups import latest_readings, scored_features
from wardcast_features.requests import read_requests
from wardcast_features.views import TASK_VIEWS, feature_table, labelled_rows

if TYPE_CHECKING:
    from pyspark.sql import SparkSession


class TrainingMatrix(NamedTuple):
    """Three frames in one order. `rows` has each row's keys, outcome and fold."""

    features: pd.DataFrame
    labels: pd.Series
    rows: pd.DataFrame


class FeatureStore:
    """Reads a site's publication, never its warehouse. Each call sees the newest publication.

    A Spark site's features are read by `spark`, else by the active session, else by a local one.
    """

    def __init__(self, site: str | PathLike[str], spark: "SparkSession | None" = None) -> None:
        self._spark = spark
        self._database = Path(site).expanduser().absolute() / "published" / "wardcast.duckdb"
        self._current_database()

    def list_features(self, task: str | None = None) -> pd.DataFrame:
        """The catalog, or one task's part of it, indexed by the name to ask for."""
        with _closing(self._published()) as backend:
            catalog = _catalog(backend)
        return catalog if task is None else catalog[catalog["task"] == _checked_task(task)]

    def describe(self, feature: str) -> pd.Series:
        """One feature's table, label, meaning, unit, window and completeness."""
        return _look_up(self.list_features(), feature).iloc[0]

    def table(self, name: str) -> ibis.Table:
        """A table of the features schema, for Ibis queries. It stays on today's publication."""
        with _closing(self._published()) as backend:
            names = sorted(_spark_locations(backend) or _table_names(backend))
        if name not in names:
            raise FeatureStoreError(f"There is no table {name!r}. Choose from: {', '.join(names)}.")
        return feature_table(self._connect(), name)

    def historical_features(
        self, requests: pd.DataFrame, features: str | Iterable[str]
    ) -> pd.DataFrame:
        """The requests, with each feature as it was known at `event_timestamp` for `patient_id`."""
        frame = requests.to_pandas() if hasattr(requests, "to_pandas") else pd.DataFrame(requests)
        with _closing(self._connect()) as backend:
            return _with_features(backend, frame, features)

    def latest_features(self, features: str | Iterable[str]) -> pd.DataFrame:
        """One row per patient now in hospital, with each feature at the data's latest moment."""
        with _closing(self._connect()) as backend:
            stays = feature_table(backend, "stays")
            current = stays.filter(_.task == "cdi", _.outcome_ended_at.isnull())
            requests = current.cross_join(backend.table("site", database="marts")).select(
                "patient_id", "admission_id", event_timestamp=_.as_of
            )
            frame = backend.to_pandas(requests.order_by("patient_id"))
            return _with_features(backend, frame, features)

    def training_matrix(
        self, task: str, split: str = "train", features: str | Iterable[str] | None = None
    ) -> TrainingMatrix:
        """A split's settled rows, with the task's features (or those named) as float32."""
        views = TASK_VIEWS[_checked_task(task)].feature_sets
        if split not in ("train", "test"):
            raise FeatureStoreError(f"There is no split {split!r}. Choose train or test.")
        with _closing(self._connect()) as backend:
            catalog = _catalog(backend)
            chosen = catalog[catalog["task"] == task].set_index("feature", drop=False)
            if features is None:
                features = [name for view in views.values() for name in view.columns(backend)]
            chosen = _look_up(chosen, features)
            rows = labelled_rows(backend, task, split)
            frames = [
                views[feature_set].read(backend, rows, names)
                for feature_set, names in _names_by_set(chosen).items()
            ]
        matrix = pd.concat(frames, axis=1, copy=False)
        if not matrix.columns.equals(chosen.index):
            matrix = matrix[list(chosen["feature"])].set_axis(list(chosen.index), axis=1)
        return TrainingMatrix(matrix, rows["event"], rows)

    def _current_database(self) -> Path:
        if not self._database.is_file():
            raise FeatureStoreError(
                f"There is no publication at {self._database}. Give a site's folder, "
                "and run a complete `dbt run` there first."
            )
        # DuckDB shares open databases by path, so the link itself could lead to an old one.
        return self._database.resolve()

    def _published(self) -> SQLBackend:
        return ibis.duckdb.connect(self._current_database(), read_only=True)

    def _connect(self) -> SQLBackend:
        """The engine that holds the publication's features."""
        backend = self._published()
        if not (locations := _spark_locations(backend)):
            return backend
        from wardcast_features.published_spark import PublishedSpark

        with _closing(backend):
            site = backend.to_pyarrow(backend.table("site", database="marts"))
        return PublishedSpark().of(self._spark, locations, site)


@contextmanager
def _closing(backend: SQLBackend) -> Iterator[SQLBackend]:
    try:
        yield backend
    finally:
        backend.disconnect()


def _table_names(published: SQLBackend) -> list[str]:
    query = "select table_name from duckdb_tables() where schema_name = 'features'"
    return [name for (name,) in published.con.sql(query).fetchall()]


def _spark_locations(published: SQLBackend) -> dict[str, str]:
    if "spark_tables" not in _table_names(published):
        return {}
    return dict(published.con.sql("select name, location from features.spark_tables").fetchall())


def _checked_task(task: str) -> str:
    if task not in TASK_VIEWS:
        raise FeatureStoreError(f"There is no task {task!r}. Choose {' or '.join(TASK_VIEWS)}.")
    return task


def _catalog(backend: SQLBackend) -> pd.DataFrame:
    """A name in several sets means the latest reading, else cdi's; the others are TASK:NAME."""
    catalog = backend.to_pandas(feature_table(backend, "catalog"))
    catalog = catalog.sort_values(["task", "feature_set", "feature"], na_position="first")
    names = catalog["feature"].mask(catalog["feature"].duplicated(), _qualified(catalog))
    return catalog.set_index(names.rename("name"))


def _qualified(catalog: pd.DataFrame) -> pd.Series:
    return catalog["task"].fillna("latest") + ":" + catalog["feature"]


def _look_up(catalog: pd.DataFrame, features: str | Iterable[str]) -> pd.DataFrame:
    """The catalog's rows for the names, in their order and indexed by them."""
    names = list(dict.fromkeys([features] if isinstance(features, str) else features))
    if not names:
        raise FeatureStoreError("Name at least one feature. list_features() shows them all.")
    known = pd.concat([catalog, catalog.set_index(_qualified(catalog))])
    known = known[~known.index.duplicated()]
    for name in names:
        if name not in known.index:
            near = get_close_matches(str(name).lower(), catalog.index)
            hint = f"Did you mean {' or '.join(near)}? " if near else ""
            raise FeatureStoreError(
                f"There is no feature {name!r}. {hint}list_features() shows them all."
            )
    return known.loc[names]


def _names_by_set(chosen: pd.DataFrame) -> dict[str, list[str]]:
    groups = chosen.groupby("feature_set", sort=False)["feature"]
    return {str(feature_set): list(names.unique()) for feature_set, names in groups}


def _with_features(
    backend: SQLBackend, frame: pd.DataFrame, features: str | Iterable[str]
) -> pd.DataFrame:
    chosen = _look_up(_catalog(backend), features)
    if taken := [name for name in chosen.index if name in frame.columns]:
        raise FeatureStoreError(
            f"The requests already have a column {taken[0]!r}. Rename it or drop it."
        )
    timezone = backend.to_pandas(backend.table("site", database="marts"))["timezone"].iloc[0]
    requests = read_requests(frame, timezone)
    columns = dict.fromkeys(chosen.index, np.full(len(frame), np.nan))
    if len(requests.moments):
        for task, own in chosen.groupby(chosen["task"].fillna("latest")):
            names = _names_by_set(own)
            if task == "latest":
                found = latest_readings(backend, requests, names["latest"])
            else:
                found = scored_features(backend, requests, str(task), names)
            columns |= {name: found[feature] for name, feature in own["feature"].items()}
    return pd.concat([frame, pd.DataFrame(columns, index=frame.index)], axis=1)
