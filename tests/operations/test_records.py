import grp
import json
import os
import zipfile

import duckdb
import pandas as pd
import pytest

from tests.sites import copy_site, dbt, make_site, query, wardcast
from wardcast.publishing.access import set_access

REGISTRY = ("versions", "files", "patients", "activations", "issued_scores", "issued_alerts")


@pytest.fixture
def site(trained_site, tmp_path):
    return copy_site(trained_site, tmp_path / "site")


def tables_that_mention(database, text):
    with duckdb.connect(database, read_only=True) as connection:
        tables = connection.sql("select schema_name || '.' || table_name from duckdb_tables()")
        return [
            table
            for (table,) in tables.fetchall()
            for columns in [connection.sql(f"from {table}")]
            for name, kind in zip(columns.columns, columns.types, strict=True)
            if kind == "VARCHAR"
            and connection.execute(
                f'from {table} where contains("{name}", ?) limit 1', [text]
            ).fetchall()
        ]


def test_a_backup_restores_the_registry_whole_into_a_new_site(site, tmp_path):
    wardcast("backup", tmp_path / "backup.zip", "--site", site.folder)
    assert (tmp_path / "backup.zip").stat().st_mode & 0o077 == 0
    new = make_site(tmp_path / "new", tmp_path)
    wardcast("restore", tmp_path / "backup.zip", "--site", new.folder)
    for table in REGISTRY:
        rows = f"from registry.{table} order by all"
        pd.testing.assert_frame_equal(query(new, rows), query(site, rows))
    assert len(query(new, "from registry.issued_scores")) > 1000

    again = wardcast("restore", tmp_path / "backup.zip", "--site", new.folder, succeeds=False)
    assert "--replace" in again
    again = wardcast("backup", tmp_path / "backup.zip", "--site", new.folder, succeeds=False)
    assert "already exists" in again


def test_a_damaged_or_newer_backup_is_refused(tmp_path):
    site = make_site(tmp_path / "site", tmp_path)
    (tmp_path / "cut.zip").write_bytes(b"PK\x03\x04")
    with zipfile.ZipFile(tmp_path / "newer.zip", "w") as archive:
        archive.writestr("manifest.json", json.dumps({"kind": "backup", "format_version": 99}))
    for name, message in [("cut.zip", "not a whole wardcast backup"), ("newer.zip", "Upgrade")]:
        assert message in wardcast(
            "restore", tmp_path / name, "--site", site.folder, succeeds=False
        )


def test_a_forgotten_patient_is_nowhere_and_no_feed_or_backup_brings_them_back(site, tmp_path):
    worklist = "from marts.worklist where icu_risk is not null order by patient_id"
    inpatients = query(site, worklist, published=True)
    patient, admission = inpatients.loc[0, ["patient_id", "admission_id"]]
    wardcast("backup", tmp_path / "before.zip", "--site", site.folder)
    assert "registry.issued_scores" in tables_that_mention(site.warehouse, patient)

    def assert_gone():
        for text in (patient, admission):
            assert tables_that_mention(site.warehouse, text) == []
            assert tables_that_mention(site.published / "wardcast.duckdb", text) == []
            for path in site.folder.rglob("*"):
                assert not path.is_file() or text.encode() not in path.read_bytes(), path.name
        assert patient not in set(pd.read_parquet(site.published / "icu_risk.parquet").patient_id)
        assert len(query(site, worklist, published=True)) == len(inpatients) - 1

    with duckdb.connect(site.warehouse) as connection:
        connection.execute(
            "insert into intermediate.int_drug_names (drug) values (?)", [f"ask {patient}"]
        )
    wardcast("forget", patient, "--site", site.folder)
    assert_gone()
    site.warehouse.unlink()
    assert "no longer holds their models" in dbt(site, "run", succeeds=False)
    wardcast("restore", tmp_path / "before.zip", "--site", site.folder)
    dbt(site, "run")
    assert_gone()


def open_to_others(site):
    paths = [site.folder, *site.folder.iterdir(), *site.published.resolve().rglob("*")]
    return {path for path in paths if not path.is_symlink() and path.stat().st_mode & 0o077}


def test_a_site_is_private_until_a_group_is_named_and_then_only_its_publication_opens(site):
    assert open_to_others(site) == set()
    publication = site.published.resolve()
    set_access(site, publication, grp.getgrgid(os.getegid()).gr_name)
    assert open_to_others(site) == {site.folder, site.publications, *publication.rglob("*")}
    assert site.folder.stat().st_mode & 0o077 == 0o010
    assert (publication / "wardcast.duckdb").stat().st_mode & 0o077 == 0o040
