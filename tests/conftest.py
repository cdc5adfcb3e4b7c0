"""Sites that are built once and shared by the tests that read them."""

import os
import shutil

import pytest
from filelock import FileLock

from tests.shared_data import shared_data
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


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """A file's tests share a worker. So do all of Spark's, or one would wait for the site."""
    for item in items:
        folder = item.path.parent.name
        group = folder if folder == "spark" else f"{folder}.{item.path.stem}"
        item.add_marker(pytest.mark.xdist_group(group))


@pytest.fixture(scope="session")
def trained_site(tmp_path_factory):
    """Simulated, with every model trained. Its feed is in the folder `data` beside it."""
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


def _built_demo(tmp_path_factory, source, data):
    site = make_site(tmp_path_factory.mktemp(source) / "site", shared_data(data), source)
    dbt(site, "build")
    return site


@pytest.fixture(scope="session")
def mimic3_site(tmp_path_factory):
    return _built_demo(tmp_path_factory, "mimic3", "mimic-iii-demo")


@pytest.fixture(scope="session")
def mimic4_site(tmp_path_factory):
    return _built_demo(tmp_path_factory, "mimic4", "mimic-iv-demo")
