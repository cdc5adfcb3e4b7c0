"""One trained site through a series of runs. Each test goes on from where the last one ended."""

import shutil
import subprocess
import sys

import pandas as pd
import pytest

from tests.crashes import LAST_MODEL_DONE, kill_run, until_half_published, whole_publication
from tests.sites import copy_site, dbt, query
from wardcast.publishing.files import DATABASE

SCORES = "select stay_id, scored_at, model, risk from learning.judged_scores order by all"
UPDATED_IN_PLACE = ["marts.cdi_risk", "marts.icu_risk", "marts.risk_reasons", "features.cdi_static"]
ISSUED = "from marts.issued_scores order by all"


@pytest.fixture(scope="module")
def site(trained_site, tmp_path_factory):
    folder = tmp_path_factory.mktemp("daily")
    shutil.copytree(trained_site.folder.parent / "data", folder / "data")
    return copy_site(trained_site, folder / "site", data=folder / "data")


def change_table(site, name, change):
    path = site.folder.parent / "data" / f"{name}.parquet"
    change(pd.read_parquet(path)).to_parquet(path, index=False)


def test_a_correction_rescores_its_patient_despite_a_killed_run_and_an_open_reader(site):
    before, issued = query(site, SCORES), query(site, ISSUED, published=True)
    (patient,) = query(
        site, "select patient_id from features.icu_landmarks order by landmark_at limit 1"
    )["patient_id"]
    change_table(
        site,
        "observations",
        lambda rows: rows.assign(
            value=rows.value.mask(rows.patient_id == patient, rows.value * 0.9)
        ),
    )
    shown = site.published.resolve()
    assert kill_run(site, LAST_MODEL_DONE, until_half_published(site))
    assert site.published.resolve() == shown
    whole_publication(site)

    unchanged_file = (site.published / "patient_splits.parquet").stat().st_ino
    reading = (
        f"import duckdb; c = duckdb.connect({str(site.published / DATABASE)!r}, read_only=True); "
        "print(flush=True); input(); print(c.sql('select count(*) from marts.icu_risk').fetchall())"
    )
    with subprocess.Popen(
        [sys.executable, "-c", reading], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as reader:
        reader.stdout.readline()
        output = dbt(site, "run")
        assert reader.communicate("\n")[0].startswith("[(")

    assert "Training" not in output
    assert list(site.publications.iterdir()) == [site.published.resolve()] != [shown]
    after = query(site, SCORES)
    changed = after.loc[(after["risk"] - before["risk"]).abs() > 0, "stay_id"]
    own = query(site, f"from learning.scoring_times where patient_id = '{patient}'")["stay_id"]
    assert len(changed) > 0
    assert set(changed) <= set(own)
    pd.testing.assert_frame_equal(query(site, ISSUED, published=True), issued)
    assert (site.published / "patient_splits.parquet").stat().st_ino == unchanged_file


def test_a_lost_case_changes_the_scores_of_others_on_its_unit(site):
    before = query(site, SCORES)
    pressure = "from features.cdi_static order by admission_id, scored_at"
    pressed = query(site, pressure)
    cases = query(site, "from marts.cdi_events order by collected_at limit 12")
    change_table(
        site, "microbiology", lambda rows: rows[~rows["specimen_id"].isin(cases["specimen_id"])]
    )
    dbt(site, "run")
    moved = query(site, pressure).compare(pressed)["unit_cdi_cases"].dropna().index
    assert not pressed.loc[moved, "patient_id"].isin(cases["patient_id"]).all()
    assert not query(site, SCORES).equals(before)
    actions = query(site, "from refresh.plan").set_index("model")["action"]
    assert {actions[f"model.wardcast.cdi_{name}"] for name in ("scores", "risk")} == {"update"}


def test_a_run_with_nothing_new_builds_and_publishes_nothing(site):
    shown = site.published.resolve()
    assert "Nothing new to publish" in dbt(site, "run")
    assert site.published.resolve() == shown
    assert set(query(site, "from refresh.plan")["action"]) == {"keep"}


def test_a_feed_that_lost_most_of_a_table_is_not_published(site):
    shown, path = site.published.resolve(), site.folder.parent / "data" / "devices.parquet"
    whole = path.read_bytes()
    change_table(site, "devices", lambda rows: rows.head(len(rows) // 3))
    assert "The feed's devices has" in dbt(site, "run", succeeds=False)
    assert site.published.resolve() == shown
    path.write_bytes(whole)


def test_models_and_issued_scores_outlive_empty_clean_and_full_refresh(site):
    scores, issued = query(site, SCORES), query(site, ISSUED, published=True)
    updated = {table: query(site, f"from {table} order by all") for table in UPDATED_IN_PLACE}
    shown = site.published.resolve()
    dbt(site, "run", "--empty")
    assert site.published.resolve() == shown
    dbt(site, "clean")
    assert "Training" not in dbt(site, "run", "--full-refresh")
    pd.testing.assert_frame_equal(query(site, SCORES), scores, atol=1e-6)
    for table, rows in updated.items():
        pd.testing.assert_frame_equal(query(site, f"from {table} order by all"), rows, atol=1e-6)
    pd.testing.assert_frame_equal(query(site, ISSUED, published=True), issued)
    statuses = query(site, "from marts.run_history", published=True)["status"]
    assert {"published", "unchanged", "failed"} <= set(statuses)


def test_a_changed_dictionary_rebuilds_what_reads_it_and_stops_a_model_that_it_misleads(site):
    shown = site.published.resolve()
    (site.dictionaries / "concepts.csv").write_text(
        "concept,label,kind,unit,minimum,maximum,carry_hours\nwbc,White cells,lab,10^9/L,0,600,1\n"
    )
    output = " ".join(dbt(site, "run", succeeds=False).split())
    assert "cannot score: the concept wbc was in 10^9/L, carried for 72 h" in output
    assert "Traceback" not in output
    assert site.published.resolve() == shown
    actions = query(site, "from refresh.plan").set_index("model")["action"]
    assert actions["model.wardcast.concept_values"] == "track"
    assert actions["model.wardcast.stg_notes"] == "update"
    carried = (
        "select distinct valid_until - known_at from features.concept_values where concept = 'wbc'"
    )
    assert query(site, carried).iloc[:, 0].tolist() == [pd.Timedelta(hours=1)]


def test_a_second_run_is_refused_while_one_holds_the_site(site):
    lock = site.lock()
    try:
        assert "Another run is using the site" in dbt(site, "run", succeeds=False)
    finally:
        lock.release()
