"""One hospital, built on both engines, gives the same tables."""

from pathlib import Path

import duckdb
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

MODELS = Path(__file__).parents[2] / "dbt_project" / "models"
COMPARED = ["staging/stg_*", "features/**/*"] + [
    f"marts/{folder}/*" for folder in ("labels", "quality", "surveillance")
]
TABLES = sorted(
    f"{pattern.split('/')[0]}.{model.stem}"
    for pattern in COMPARED
    for model in MODELS.glob(f"{pattern}.sql")
    # Adjudicated onsets would replace the derived label, so this hospital has none.
    if model.stem != "stg_infection_onsets"
)


@pytest.mark.parametrize("table", TABLES)
def test_a_table_is_the_same_on_both_engines(table, duckdb_site, read_spark):
    with duckdb.connect(duckdb_site.warehouse, read_only=True) as connection:
        expected = connection.table(table).to_arrow_table().to_pandas(types_mapper=pd.ArrowDtype)
    found = read_spark(table).to_pandas(types_mapper=pd.ArrowDtype)
    assert len(expected) > 0
    assert list(found) == list(expected)

    inexact = [name for name in expected if expected[name].dtype.kind == "f"]
    exact = [name for name in expected if name not in inexact]
    found, expected = (
        rows.sort_values(exact + inexact, ignore_index=True) for rows in (found, expected)
    )
    assert_frame_equal(found[exact], expected[exact], check_dtype=False, check_exact=True)
    assert_frame_equal(found[inexact], expected[inexact], check_dtype=False, rtol=1e-9, atol=1e-12)
