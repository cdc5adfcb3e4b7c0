"""What a Spark site refuses, and what a DuckDB site never loads. None of these starts Spark."""

import subprocess
import sys

import pytest

from tests.sites import wardcast
from wardcast.errors import WardcastError
from wardcast.loading.tables import Column, Table
from wardcast.settings import default_settings
from wardcast.site import Site
from wardcast.spark.config import SparkConfig
from wardcast.spark.inputs import origins


@pytest.fixture
def site(tmp_path):
    wardcast("init", tmp_path / "site", "--data", tmp_path, "--engine", "spark")
    return Site.at(tmp_path / "site")


def test_a_new_site_listens_on_loopback_alone_and_keeps_its_tables_inside(site):
    config = SparkConfig.of(site)
    assert (config.master, config.storage) == ("local[*]", f"file:{site.folder}/spark")
    assert config.properties["spark.driver.bindAddress"] == "127.0.0.1"
    assert config.properties["spark.ui.enabled"] == "false"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("master: yarn", "needs `storage`"),
        ("storage: /data/[old]", "for a pattern"),
        ("mastr: local", "none of master, storage"),
        ("tables: [a]", "NAME: VALUE"),
        ("properties: {secret: 'hunter2", "not a YAML mapping"),
        ("properties: {spark.sql.session.timeZone: CET}", "timeZone = UTC"),
        ("properties: {spark.sql.catalogImplementation: hive}", "in-memory"),
    ],
)
def test_a_bad_spark_file_is_refused(site, text, message):
    site.spark_file.write_text(text)
    with pytest.raises(WardcastError, match=message) as refusal:
        SparkConfig.of(site)
    assert "hunter2" not in str(refusal.value)


@pytest.mark.parametrize("options", [("--source", "mimic4"), ("--set", "monitor_path=waves")])
def test_other_sources_need_a_duckdb_site(tmp_path, options):
    init = ("init", tmp_path / "site", "--data", tmp_path, "--engine", "spark")
    assert "a DuckDB site" in wardcast(*init, *options, succeeds=False)
    assert not (tmp_path / "site").exists()


def test_check_says_what_to_run_instead(site):
    assert "--select +data_quality" in wardcast("check", site.folder, succeeds=False)


def test_the_driver_loads_text_files_only_while_they_are_small(tmp_path, monkeypatch):
    table = Table("contract", "patients", "raw", "patients", (Column("patient_id"),), "patients")
    settings = default_settings() | {"data_path": str(tmp_path)}
    (tmp_path / "patients.csv").write_text("patient_id\n007\n")
    assert origins([table], {}, settings) == {}
    monkeypatch.setattr("wardcast.spark.inputs._MOST_DRIVER_BYTES", 10)
    with pytest.raises(WardcastError, match="only Parquet"):
        origins([table], {}, settings)
    with pytest.raises(WardcastError, match="lists patient, which is none of patients"):
        origins([table], {"patient": "lake.patients"}, settings)


def test_a_duckdb_site_s_code_imports_no_spark():
    modules = "wardcast.cli, wardcast.plugin, wardcast.stages.scoring, wardcast.operations.forget"
    code = f"import sys, {modules}, wardcast_features; print('pyspark' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"
