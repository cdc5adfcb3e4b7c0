"""The features of a Spark site's publication, read from their folders by any Spark session."""

import os
from collections.abc import Mapping
from typing import Any, Self

import ibis
import pyarrow as pa
from pyspark.errors import AnalysisException
from pyspark.sql import SparkSession

from wardcast_features.errors import FeatureStoreError
from wardcast_features.spark import LOOPBACK, QUIET, SparkBackend


class PublishedSpark(SparkBackend):
    _locations: Mapping[str, str]
    _tables: dict[str, ibis.Table]

    def of(self, spark: SparkSession | None, locations: Mapping[str, str], site: pa.Table) -> Self:
        # A session of its own leaves the caller's time zone and temporary views alone.
        backend = self.connect((spark or _session_in_use()).newSession())
        backend.from_arrow(site).createOrReplaceTempView("site")
        backend._locations, backend._tables = locations, {}
        return backend

    def table(self, name: str, /, *, database: Any = None) -> ibis.Table:
        if name not in self._tables:
            if database == "features":
                self._attach(name)
            self._tables[name] = super().table(name)
        return self._tables[name]

    def disconnect(self) -> None:
        """Spark takes long to start, and the session may be the caller's."""

    def _attach(self, name: str) -> None:
        try:
            rows = self._session.read.parquet(self._locations[name])
        except AnalysisException:
            raise FeatureStoreError(
                f"Spark cannot read {self._locations[name]}. Give FeatureStore a session that can "
                "reach it. If the site has been moved, or has forgotten a patient, run it again."
            ) from None
        rows.createOrReplaceTempView(name)


def _session_in_use() -> SparkSession:
    if spark := SparkSession.getActiveSession():
        return spark
    os.environ.setdefault("SPARK_LOCAL_IP", "127.0.0.1")
    return SparkSession.builder.master("local[*]").config(map=QUIET | LOOPBACK).getOrCreate()
