from pathlib import Path

import pandas as pd
import pytest

from tests.sites import query
from wardcast.paths import DBT_PROJECT


@pytest.fixture(params=["mimic3_site", "mimic4_site"])
def demo(request):
    return request.getfixturevalue(request.param)


def read(site, name):
    path = next(
        path
        for path in Path(site.own_vars()["data_path"]).rglob("*.csv.gz")
        if path.name.lower() == f"{name}.csv.gz"
    )
    return pd.read_csv(path, dtype=str)


def test_mimic3_has_four_c_difficile_events(mimic3_site):
    events = query(
        mimic3_site,
        "select patient_id, onset, date_diff('day', admitted_at, collected_at) + 1 as day "
        "from marts.cdi_events left join intermediate.int_admissions "
        "using (patient_id, admission_id) order by patient_id",
    )
    assert events.patient_id.tolist() == ["10043", "10094", "10102", "41976"]
    assert events.day.tolist() == [10, 4, 2, 1]
    assert (events.onset == "hospital").tolist() == [True, True, False, False]


def test_mimic4_has_nine_c_difficile_events(mimic4_site):
    events = query(
        mimic4_site,
        "select e.*, collected_at < admitted_at as is_early from marts.cdi_events e "
        "left join intermediate.int_admissions using (admission_id)",
    )
    assert len(events) == 9
    assert sorted(events[events.onset == "hospital"].patient_id) == ["10020306", "10029291"]
    assert events.admission_id.isna().sum() == 1
    assert events.is_early.sum() == 1
    results = query(
        mimic4_site,
        "select result, count(distinct specimen_id) as n from staging.stg_microbiology "
        "where test like 'cdiff%' and set_aside is null group by all",
    )
    assert dict(results.values) == {"positive": 9, "cancelled": 8, "negative": 38}


def test_nothing_is_trained_and_the_status_says_why(demo):
    status = query(demo, "from marts.model_status", published=True)
    assert set(status.task) == {"icu", "cdi"}
    assert not status.is_trained.any()
    assert status.reason.str.contains("min_training_events").all()
    assert query(demo, "from marts.icu_risk", published=True).empty
    assert len(query(demo, "from features.icu_landmarks", published=True)) > 500


def test_every_row_of_the_large_files_is_counted(demo):
    quality = query(demo, "from marts.data_quality where status <> 'note'", published=True)
    source = demo.own_vars()["source"]
    totals = quality.groupby("source_table").row_count.sum()
    listed = pd.read_csv(DBT_PROJECT / "dictionaries" / "mimic_items.csv", dtype=str).itemid
    for file, table in [
        ("prescriptions", "medications"),
        ("microbiologyevents", "microbiology"),
        ("transfers", "unit_stays"),
    ]:
        assert totals[table] == len(read(demo, file))
    assert totals[f"{source}.chartevents"] == len(read(demo, "chartevents"))
    labs = read(demo, "labevents")
    assert totals[f"{source}.labevents"] == len(labs)
    unlisted = labs.itemid[~labs.itemid.isin(listed)].value_counts()
    found = quality[quality.source_table == f"{source}.labevents"].set_index("finding").row_count
    assert found[f"unmapped item: {unlisted.index[0]} Anion Gap"] == unlisted.iloc[0]


def test_values_arrive_in_the_dictionarys_units(demo):
    medians = dict(
        query(demo, "select concept, median(value) from features.concept_values group by 1").values
    )
    usual = {
        "temperature": (36.5, 37.5),
        "fio2": (35, 55),
        "gcs_total": (9, 15),
        "paco2": (35, 45),
        "ionised_calcium": (1, 1.3),
        "wbc": (7, 12),
    }
    assert {
        name for name, (low, high) in usual.items() if not low <= medians[name] <= high
    } == set()
    concepts = set(query(demo, "from dictionaries.concepts").concept)
    # The demos have no reading of these, or only one of the two has.
    assert concepts - medians.keys() <= {"etco2", "troponin_i"}
    assert query(demo, "from marts.data_quality where finding like 'unmapped unit%'").empty
    assert query(demo, "select max(age) from intermediate.int_admissions").iloc[0, 0] < 100
