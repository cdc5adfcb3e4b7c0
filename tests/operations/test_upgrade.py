"""A built site, run by a later release that is installed somewhere else."""

import os
import shutil
import subprocess
import sys
from importlib.resources import files

import pandas as pd

from tests.sites import copy_site, dbt, query
from wardcast.paths import DBT_PROJECT

KEPT = ("versions", "files", "patients", "activations", "issued_scores", "issued_alerts")
SCORES = "select stay_id, scored_at, model, risk from learning.judged_scores order by all"


def install_later_release(folder):
    """Laid out as a wheel is, with a new version, Python module and per-patient SQL model."""
    for package in ("wardcast", "wardcast_features", "wardcast_models"):
        shutil.copytree(files(package), folder / package)
    project = folder / "wardcast" / "dbt_project"
    shutil.copytree(DBT_PROJECT, project, dirs_exist_ok=True)
    (folder / "wardcast-99.0.dist-info").mkdir()
    (folder / "wardcast-99.0.dist-info" / "METADATA").write_text("Name: wardcast\nVersion: 99.0\n")
    with (folder / "wardcast" / "report" / "words.py").open("a") as module:
        module.write('\nTASKS["cdi"] = "Renamed in the release"\n')
    model = project / "models" / "features" / "cdi" / "cdi_days.sql"
    model.write_text(f"select *, 99 as _release from (\n{model.read_text()})")


def test_models_and_issued_scores_outlive_an_upgrade(trained_site, tmp_path, monkeypatch):
    site = copy_site(trained_site, tmp_path / "site")
    install_later_release(tmp_path / "release")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "release"), prepend=os.pathsep)

    subprocess.run([sys.executable, "-m", "wardcast", "relink", site.folder], check=True)
    output = dbt(site, "run")

    assert "Training" not in output
    for table in KEPT:
        rows = f"from registry.{table} order by all"
        pd.testing.assert_frame_equal(query(site, rows), query(trained_site, rows))
    issued = "from marts.issued_scores order by all"
    assert query(site, issued, published=True).equals(query(trained_site, issued, published=True))
    pd.testing.assert_frame_equal(query(site, SCORES), query(trained_site, SCORES), atol=1e-6)
    assert set(query(site, "from features.cdi_days", published=True)["_release"]) == {99}
    assert "Renamed in the release" in (site.published / "index.html").read_text()
