"""Both labels against a simulator that plants onsets and never searches for them."""

import pandas as pd
import pytest

from tests.sites import dbt, make_site, query
from wardcast.simulator import Hospital, simulate


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("simulated")
    hospital = Hospital(admissions=2500, monitors=False, readings_per_day=10, cdi_rate_ratio=8)
    simulate(folder / "data", hospital)
    site = make_site(folder / "site", folder / "data")
    dbt(site, "run", "--select", "+icu_infections", "+cdi_events")
    return site, folder / "data" / "truth"


@pytest.mark.parametrize("label", ["icu_infections", "cdi_events"])
def test_label_equals_the_truth_row_for_row(built, label):
    site, truth_folder = built
    truth = pd.read_parquet(truth_folder / f"{label}.parquet")
    columns = list(truth.columns)
    found = query(site, f"select {', '.join(columns)} from marts.{label}")
    assert len(truth) > 50
    pd.testing.assert_frame_equal(
        found.sort_values(columns, ignore_index=True),
        truth.sort_values(columns, ignore_index=True),
        check_dtype=False,
    )
