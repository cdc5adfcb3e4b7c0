import pandas as pd
import pytest

from wardcast.simulator import Hospital, simulate


class Simulated:
    """A simulated hospital, with each Parquet file as a frame under the file's name."""

    def __init__(self, folder, **settings):
        self.folder = folder
        self.summary = simulate(folder, Hospital(**settings))
        for path in folder.rglob("*.parquet"):
            setattr(self, path.stem, pd.read_parquet(path))


@pytest.fixture(scope="session")
def simulated(tmp_path_factory):
    return lambda **settings: Simulated(tmp_path_factory.mktemp("hospital"), **settings)


@pytest.fixture(scope="session")
def large(simulated):
    return simulated(
        admissions=12_000, icu_share=0.6, monitors=False, readings_per_day=10, cdi_rate_ratio=8
    )


@pytest.fixture(scope="session")
def monitored(simulated):
    return simulated(admissions=150, icu_share=1, adjudicated=True)
