import json
import re
from pathlib import Path

import pytest

from tests.sites import query

ROOT = Path(__file__).parents[2]
QUERIES = re.findall(r"```sql\n(.*?)```", (ROOT / "docs/queries.md").read_text(), re.DOTALL)
ONE_ROW_TABLES = {"site", "icu_signals_format"}


@pytest.fixture(scope="module")
def manifest(trained_site):
    return json.loads((trained_site.folder / "target/manifest.json").read_text())


@pytest.fixture(scope="module")
def tables(trained_site):
    return query(trained_site, "from duckdb_tables()", published=True).set_index("table_name")


@pytest.mark.parametrize("sql", QUERIES, ids=range(1, len(QUERIES) + 1))
def test_each_query_on_the_analysts_page_finds_rows(trained_site, sql):
    assert len(query(trained_site, sql, published=True))


def test_every_published_table_and_column_has_a_comment(trained_site, tables):
    columns = query(trained_site, "from duckdb_columns() where not internal", published=True)
    blank = columns[columns["comment"].fillna("") == ""]
    assert list(tables.index[tables["comment"].fillna("") == ""]) == []
    assert list(blank["table_name"] + "." + blank["column_name"]) == []


def test_every_published_table_has_a_key_test(manifest, tables):
    keyed = {
        node["attached_node"].rpartition(".")[2]
        for node in manifest["nodes"].values()
        if node.get("test_metadata", {}).get("name") == "unique_key"
    }
    assert ", ".join(sorted(set(tables.index) - keyed - ONE_ROW_TABLES)) == ""
    assert set(tables.loc[list(ONE_ROW_TABLES), "estimated_size"]) == {1}


def test_the_exposures_list_the_tables_that_the_report_reads(manifest, tables):
    code = "".join(p.read_text() for p in (ROOT / "orchestration/wardcast/report").rglob("*.py"))
    read = set(re.findall(r'(?:\bmarts\.|\bfeatures\.|self\.rows\(\s*")(\w+)', code))
    exposed = {
        ref["name"] for exposure in manifest["exposures"].values() for ref in exposure["refs"]
    }
    assert exposed == read & set(tables.index)
