"""Reading a publication."""

import math
from functools import cached_property
from typing import Any

from duckdb import DuckDBPyConnection

Row = dict[str, Any]


class Published:
    def __init__(self, connection: DuckDBPyConnection) -> None:
        self._connection = connection
        self.site = self.rows(
            "select *, epoch_ms(timezone(timezone, as_of)) as as_of_epoch_ms from marts.site"
        )[0]

    def rows(self, query: str, **parameters: object) -> list[Row]:
        result = self._connection.execute(query, parameters)
        names = [column[0] for column in result.description]
        return [dict(zip(names, map(_finite, row), strict=True)) for row in result.fetchall()]

    def first(self, query: str, **parameters: object) -> Row:
        """The first row, or an empty one."""
        return next(iter(self.rows(query, **parameters)), {})

    def feature_label(self, feature: str) -> str:
        return self._feature_labels.get(feature, feature.replace("_", " "))

    @cached_property
    def _feature_labels(self) -> dict[str, str]:
        catalog = self.rows("select feature, label from features.catalog order by feature_set")
        return {"cnn": "Vital-sign network score"} | {
            row["feature"]: row["label"] for row in catalog
        }


def _finite(value: object) -> object:
    # JSON has no NaN or infinity.
    return None if isinstance(value, float) and not math.isfinite(value) else value
