import subprocess
import sys

import pytest

from tests.sites import dbt, query, wardcast, write_tables
from wardcast.settings import check_settings, default_settings
from wardcast.site import Site

ONE_STAY = {
    "patients": "patient_id\n007",
    "admissions": "admission_id,patient_id,admitted_at\na,007,2024-01-01 00:00",
    "unit_stays": "admission_id,unit,is_icu,entered_at\na,ICU,true,2024-01-01 00:00",
}


@pytest.fixture
def data(tmp_path):
    return write_tables(tmp_path / "data", **ONE_STAY)


def test_a_site_is_private_and_holds_only_the_settings_given(tmp_path, data):
    wardcast("init", tmp_path / "site", "--data", data, "--set", "timezone=Europe/Amsterdam")
    site = Site.at(tmp_path / "site")
    assert site.folder.stat().st_mode & 0o777 == 0o700
    assert site.own_vars() == {
        "source": "contract",
        "data_path": str(data),
        "timezone": "Europe/Amsterdam",
    }


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ("icu_horizon_hour=12", "Did you mean icu_horizon_hours?"),
        ("icu_horizon_hours=0", "whole number, 1 or more"),
        ("icu_horizon_hours=24; drop table x", "whole number"),
        ("timezone=Mars", "time zone"),
        ("retrain=maybe", "true or false"),
        ("as_of=yesterday", "a time without an offset"),
        ("as_of=2024-02-30", "a time without an offset"),
        ("test_share=20", "from 0 to 1"),
        ("icu_last_landmark_hour=24", "cannot be before"),
        ("cnn_labels=[a]", "'forecast' or 'paper'"),
        ("retrain", "NAME=VALUE"),
    ],
)
def test_a_bad_setting_is_refused_before_anything_is_made(tmp_path, data, setting, message):
    output = wardcast("init", tmp_path / "site", "--data", data, "--set", setting, succeeds=False)
    assert message in output
    assert not (tmp_path / "site").exists()


@pytest.mark.parametrize("source", ["contract", "mimic3", "mimic4", "challenge2019"])
def test_the_defaults_pass_their_own_checks(source):
    settings = default_settings(source)
    check_settings(settings)
    assert settings["shifted_dates"] == (source != "contract")


def test_an_existing_site_is_not_overwritten(tmp_path, data):
    wardcast("init", tmp_path / "site", "--data", data, "--set", "seed=5")
    assert "already holds" in wardcast("init", tmp_path / "site", "--data", data, succeeds=False)
    assert Site.at(tmp_path / "site").own_vars()["seed"] == 5


def test_missing_data_is_named(tmp_path):
    output = wardcast("init", tmp_path / "site", "--data", tmp_path / "typo", succeeds=False)
    assert "typo" in output


def test_a_lost_link_is_an_error_that_relink_cures_whatever_the_paths_hold(tmp_path):
    data = write_tables(tmp_path / "St Mary's {{ feed }} [1]", **ONE_STAY)
    wardcast("init", tmp_path / "St Mary's site", "--data", data, "--set", "as_of=2024-01-03 00:00")
    site = Site.at(tmp_path / "St Mary's site")
    link = site.folder / "dbt_packages" / "wardcast"
    link.unlink()
    link.symlink_to(tmp_path / "gone")
    assert "wardcast relink" in dbt(site, "run", succeeds=False)

    wardcast("relink", site.folder)
    dbt(site, "run")
    rows = query(site, "select patient_id, outcome from features.icu_landmarks", published=True)
    assert rows.to_numpy().tolist() == [["007", "censored"]]
    status = query(site, "from marts.model_status", published=True)
    assert not status["is_trained"].any()
    assert status["reason"].str.contains("Too few events").all()
    assert query(site, "from marts.icu_risk", published=True).empty


@pytest.mark.parametrize("module", ["wardcast.cli", "wardcast_features"])
def test_light_imports_stay_light(module):
    code = f"import sys, {module}; print(*{{'torch', 'dbt', 'xgboost'}} & sys.modules.keys())"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == ""
