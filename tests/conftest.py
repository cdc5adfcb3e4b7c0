"""One simulated site with every model trained, built once and shared by the tests that read it."""

import os
import shutil

import pytest
from filelock import FileLock

from tests.sites import dbt, make_site
from wardcast.simulator import Hospital, simulate
from wardcast.site import Site

QUICK_SETTINGS = {
    "cnn_filters": 8,
    "cnn_bin_minutes": 30,
    "cnn_max_epochs": 2,
    "bootstrap_replicates": 50,
    "folds": 3,
}


@pytest.fixture(scope="session")
def trained_site(tmp_path_factory):
    """Read it only. Its feed is in the folder `data` beside it."""
    root = tmp_path_factory.getbasetemp()
    # Parallel workers each have a folder of their own below the run's.
    folder = (root.parent if "PYTEST_XDIST_WORKER" in os.environ else root) / "trained"
    with FileLock(f"{folder}.lock"):
        if not (folder / "site" / "published").exists():
            shutil.rmtree(folder, ignore_errors=True)
            hospital = Hospital(
                admissions=1300, seed=3, icu_share=0.6, readings_per_day=12, cdi_rate_ratio=12
            )
            simulate(folder / "data", hospital)
            dbt(make_site(folder / "site", folder / "data", **QUICK_SETTINGS), "build")
    return Site.at(folder / "site")
