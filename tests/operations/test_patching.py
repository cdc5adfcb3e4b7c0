"""A database that is patched from the last publication holds what a new one would."""

import random

import duckdb
import pytest

from wardcast.publishing import files
from wardcast.publishing.descriptions import PublishedTable
from wardcast.publishing.files import DATABASE, write_database
from wardcast.publishing.patching import RowHashes


@pytest.fixture
def warehouse():
    return duckdb.connect(config={"threads": 1}).execute(
        """
        create schema marts;
        create table marts.readings as
        select nullif('p' || (i * 7 % 200), 'p0') as patient_id, i % 11 as value
        from range(2000) t(i);
        create table marts.site as select 0 as day;
        create table marts.alerts (patient_id varchar)
        """
    )


def publish(warehouse, shown, folder):
    """Returns how many rows have been patched since the database was new."""
    tables = [
        PublishedTable("marts", name, "About it.", dict.fromkeys(columns, "A column."))
        for name in ("readings", "site", "alerts")
        for columns in [warehouse.sql(f"from marts.{name}").columns]
    ]
    folder.mkdir()
    hashes = RowHashes(warehouse, tables)
    patched = hashes.patch_database(shown, folder)
    if not (folder / DATABASE).exists():
        write_database(warehouse, tables, folder)
    hashes.save(folder, patched)
    with duckdb.connect(folder / DATABASE, read_only=True) as published:
        for table in tables:
            rows = f"from {table.relation} order by all"
            assert published.sql(rows).fetchall() == warehouse.sql(rows).fetchall()
        assert published.sql("select distinct comment from duckdb_tables()").fetchall() == [
            ("About it.",)
        ]
        ((tags,),) = published.sql(
            "select tags from duckdb_databases() where not internal"
        ).fetchall()
        assert tags["storage_version"].startswith("v1.4")
    return patched


def test_days_of_random_changes_are_patched_until_it_is_time_for_a_new_file(warehouse, tmp_path):
    choose, patched = random.Random(0), []
    changes = [
        "delete from marts.readings where patient_id = {patient}",
        "update marts.readings set value = value + 1 where patient_id = {patient}",
        "update marts.readings set value = value + 1 where patient_id is null",
        "update marts.readings set patient_id = 'p1' where patient_id = {patient}",
        "insert into marts.readings from marts.readings where patient_id = {patient}",
        "insert into marts.alerts values ({patient})",
        "delete from marts.alerts",
    ]
    for day in range(12):
        warehouse.execute(f"update marts.site set day = {day}")
        for change in choose.choices(changes, k=6):
            warehouse.execute(change.format(patient=f"'p{choose.randrange(200)}'"))
        patched.append(publish(warehouse, tmp_path / f"[{day - 1}]", tmp_path / f"[{day}]"))
    assert patched[0] == 0 < patched[1] < patched[2]
    assert 0 in patched[3:]


@pytest.mark.parametrize("change", ["add note varchar", "alter value type double"])
def test_a_changed_column_makes_a_new_file(warehouse, tmp_path, change):
    publish(warehouse, tmp_path, tmp_path / "first")
    warehouse.execute(f"alter table marts.readings {change}; update marts.site set day = 1")
    assert publish(warehouse, tmp_path / "first", tmp_path / "second") == 0


def test_what_someone_wrote_into_the_published_file_is_not_carried_on(warehouse, tmp_path):
    publish(warehouse, tmp_path, tmp_path / "first")
    with duckdb.connect(tmp_path / "first" / DATABASE) as published:
        published.execute("update marts.readings set value = -1 where patient_id = 'p3'")
    warehouse.execute("update marts.site set day = 1")
    assert publish(warehouse, tmp_path / "first", tmp_path / "second") == 0


def test_a_large_table_is_stored_by_patient(warehouse, tmp_path, monkeypatch):
    monkeypatch.setattr(files, "_SORTED_FROM_ROWS", 1000)
    publish(warehouse, tmp_path, tmp_path / "first")
    with duckdb.connect(tmp_path / "first" / DATABASE, read_only=True) as published:
        stored = published.sql("select patient_id from marts.readings").df()["patient_id"]
    assert stored.dropna().is_monotonic_increasing
