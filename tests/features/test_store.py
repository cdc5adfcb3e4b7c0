import shutil
import subprocess
import sys
from datetime import datetime

import duckdb
import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

from wardcast_features import FeatureStore, FeatureStoreError
from wardcast_features.views import TASK_VIEWS

HOUR = pd.Timedelta(hours=1)


def publish(site, warehouse, name, change="select 1"):
    """Swap `published` to a changed copy of a warehouse, as a refresh does."""
    (site / name).mkdir()
    with duckdb.connect(shutil.copy(warehouse, site / name / "wardcast.duckdb")) as database:
        database.execute(change)
    (site / "link").symlink_to(name)
    (site / "link").replace(site / "published")
    return site


@pytest.fixture(scope="module")
def store(hospital, tmp_path_factory):
    readings = """insert into features.concept_values by name
        select patient_id, 'wbc' as concept, value, observed_at, known_at,
            known_at + interval 72 hour as valid_until
        from (values
            ('7', 5, timestamp '2024-03-01 06:00', timestamp '2024-03-01 08:00'),
            ('7', 9, '2024-03-02 05:00', '2024-03-02 08:00'),
            ('7', 7, '2024-03-02 06:00', '2024-03-02 08:00'),
            ('7', 6, '2024-03-02 06:00', '2024-03-02 08:00'),
            ('007', 1, '2024-03-01 06:00', '2024-03-01 08:00')
        ) as added(patient_id, value, observed_at, known_at)"""
    site = tmp_path_factory.mktemp("store")
    return FeatureStore(publish(site, hospital.warehouse, "first", readings))


def read(store, table):
    return store.table(table).to_pandas()


def wbc(store, patient_ids, times):
    requests = pd.DataFrame({"patient_id": patient_ids, "event_timestamp": times})
    return store.historical_features(requests, ["wbc"])["wbc"].fillna(-1).tolist()


def test_the_catalog_describes_exactly_what_the_models_read(store):
    backend = store.table("catalog").get_backend()
    catalog = store.list_features()
    for task, views in TASK_VIEWS.items():
        for name, view in views.feature_sets.items():
            listed = catalog[(catalog["task"] == task) & (catalog["feature_set"] == name)]
            assert sorted(listed["feature"]) == sorted(view.columns(backend))
    undescribed = catalog[catalog[["meaning", "time_window"]].isna().any(axis=1)]
    assert list(undescribed.index) == [], "add these to dictionaries/features.csv"
    assert not catalog[["label", "unit", "time_window"]].stack().str.contains("{").any()
    assert catalog.index.is_unique


def test_describing_a_feature(store):
    described = store.describe("crp__lag_2")
    assert described["label"] == "C-reactive protein, 2 days ago"
    assert (described["unit"], described["table_name"]) == ("mg/L", "cdi_aligned")
    measured = read(store, "cdi_aligned").query("concept == 'crp'")["lag_2"].count()
    assert described["completeness"] == pytest.approx(measured / len(read(store, "cdi_static")))
    assert [store.describe(name)["feature_set"] for name in ("wbc", "icu:wbc", "age")] == [
        "latest",
        "covariates",
        "static",
    ]


def test_a_reading_stands_from_its_release_to_its_limit(store):
    times = ["03-01 07:59", "03-01 08:00", "03-02 08:00", "03-05 08:00", "03-05 08:01"]
    assert wbc(store, "7", pd.to_datetime([f"2024-{time}" for time in times])) == [-1, 5, 7, 7, -1]


def test_readings_at_landmarks_equal_the_icu_covariates(store):
    rows = read(store, "icu_scoring_rows").sample(frac=1, random_state=0)
    concepts = list(store.list_features().query("feature_set == 'latest'").index)
    requests = rows[["patient_id"]].assign(event_timestamp=rows["landmark_at"])
    found = store.historical_features(requests, [*concepts, "icu:wbc", "heart_rate_mean_24h"])
    pd.testing.assert_frame_equal(found[concepts], rows[concepts], check_exact=True)
    assert found["icu:wbc"].equals(rows["wbc"]) and rows["wbc"].count() > 100
    assert found["heart_rate_mean_24h"].equals(rows["heart_rate_mean_24h"])


def test_window_features_come_from_the_last_row_of_a_stay_that_goes_on(store):
    days = read(store, "cdi_days").sort_values(["admission_id", "scored_at"])
    days = days.sample(2000, replace=True, random_state=1)
    offsets = np.random.default_rng(1).integers(-30, 60, len(days)) * HOUR
    requests = days[["patient_id"]].assign(event_timestamp=days["scored_at"] + offsets)
    synopsis = read(store, "cdi_synopsis").query("concept == 'heart_rate'")
    ended = read(store, "stays").query("task == 'cdi'").set_index("stay_id")["outcome_ended_at"]
    rows = {(row.patient_id, row.scored_at): row for row in synopsis.itertuples()}
    expected, stale = [], 0
    for patient_id, time in requests.itertuples(index=False):
        row = rows.get((patient_id, time.normalize()))
        has_left = row is not None and ended[row.admission_id] <= time
        stale += has_left
        expected.append(np.nan if row is None or has_left else row.linear_mean)

    found = store.historical_features(requests, ["heart_rate__linear_mean", "crp__min_value"])

    np.testing.assert_array_equal(found["heart_rate__linear_mean"], expected)
    assert stale > 5 and found["heart_rate__linear_mean"].count() > 200


@pytest.mark.parametrize(
    ("task", "table", "names"),
    [
        ("cdi", "cdi_days", ["age", "antibiotic__lag_1", "antibiotic__readings", "unit_cdi_cases"]),
        ("icu", "icu_scoring_rows", ["icu:age", "on_ventilator"]),
    ],
)
def test_no_gap_gives_away_an_infection_that_is_not_yet_known(store, task, table, names):
    rows = read(store, table).dropna(subset="outcome_onset_at")
    rows = rows.drop_duplicates(["patient_id", "outcome_onset_at"]).merge(
        read(store, "stays").query("task == @task"), on=["patient_id", "admission_id"]
    )
    rows["event_timestamp"] = rows["outcome_onset_known_at"] - HOUR / 60
    has_left = rows["outcome_ended_at"] <= rows["event_timestamp"]
    is_pending = rows["event_timestamp"] > rows["outcome_onset_at"]
    rows = rows[is_pending & ~has_left & (rows["started_at"] < rows["outcome_onset_at"])]
    found = store.historical_features(rows[["patient_id", "event_timestamp"]], names)
    assert len(found) and found[names].notna().all(axis=None)


def test_the_callers_rows_come_back_as_they_were(store):
    requests = pd.DataFrame(
        {
            "why": list("abcdef"),
            "patient_id": ["7", "007", "7", "nobody'; --", None, "7"],
            "event_timestamp": ["2024-03-03", *["2024-03-01 09:00"] * 4, None],
        },
        index=[5, 5, 3, 2, 1, 0],
    )
    requests = pd.concat([requests, requests[:1]])
    before = requests.copy()
    found = store.historical_features(requests, ["wbc", "age", "wbc"])
    pd.testing.assert_frame_equal(found.drop(columns=["wbc", "age"]), before)
    pd.testing.assert_frame_equal(requests, before)
    assert found["wbc"].fillna(-1).tolist() == [7, 1, 5, -1, -1, -1, 7]


@pytest.mark.parametrize(
    "times",
    [
        pd.to_datetime(["2024-03-01 12:59Z", "2024-03-01 13:00Z"]),
        pd.to_datetime(["2024-03-01 07:59:59.999999999", "2024-03-01 08:00:00.0"]),
        pd.to_datetime(["2024-03-01 12:59Z", "2024-03-01 13:00Z"]).astype(
            pd.ArrowDtype(pa.timestamp("us", "UTC"))
        ),
        ["2024-03-01T13:59+01:00", "2024-03-01 08:00"],
        ["2024-03-01 07:59", "2024-03-01T13:00:00Z"],
        [pd.Timestamp("2024-03-01 21:59", tz="Asia/Tokyo"), datetime(2024, 3, 1, 8)],
    ],
)
def test_times_are_put_on_the_hospitals_clock(store, times):
    assert wbc(store, "7", times) == [-1, 5]


@pytest.mark.parametrize(
    "ids", [[7, 8], [7.0, None], pd.Categorical([7, 8]), pd.array([7, None]), [7, "x"]]
)
def test_numbers_stand_for_identifiers(store, ids):
    assert wbc(store, ids, "2024-03-01 09:00") == [5, -1]


def test_empty_and_arrow_requests(store):
    empty = pd.DataFrame({"patient_id": [], "event_timestamp": []})
    assert store.historical_features(empty, ["wbc", "age"]).shape == (0, 4)
    table = pa.table({"patient_id": ["7"], "event_timestamp": [datetime(2024, 3, 3)]})
    assert store.historical_features(table, "wbc")["wbc"].tolist() == [7]


@pytest.mark.parametrize(
    ("columns", "features", "message"),
    [
        ({}, ["wbcc"], "no feature 'wbcc'. Did you mean wbc"),
        ({}, ["outcome"], "no feature 'outcome'"),
        ({}, [], "at least one feature"),
        ({"wbc": 1}, ["wbc"], "already have a column 'wbc'"),
        ({"event_timestamp": 1709280000}, ["wbc"], "holds numbers"),
        ({"event_timestamp": "01/03/2024"}, ["wbc"], "not a time in 1 of"),
        ({"patient_id": 7.5}, ["wbc"], "dtype=str"),
    ],
)
def test_bad_requests_name_the_cause(store, columns, features, message):
    requests = pd.DataFrame([{"patient_id": "7", "event_timestamp": "2024-03-01"} | columns])
    with pytest.raises(FeatureStoreError, match=message):
        store.historical_features(requests, features)


def test_other_mistakes_name_the_cure(store, tmp_path):
    for mistake, message in [
        (lambda: FeatureStore(tmp_path), "dbt run"),
        (lambda: store.historical_features({"patient_id": ["7"]}, "wbc"), "event_timestamp"),
        (lambda: store.training_matrix("sepsis"), "icu or cdi"),
        (lambda: store.training_matrix("icu", "validation"), "train or test"),
        (lambda: store.table("wbc"), "concept_values"),
    ]:
        with pytest.raises(FeatureStoreError, match=message):
            mistake()


def test_latest_features_cover_everyone_in_hospital(store, hospital):
    admissions = pd.read_parquet(hospital.data / "admissions.parquet")
    present = admissions[admissions["discharged_at"].isna()]["patient_id"]
    readings = read(store, "concept_values").query("concept == 'heart_rate'")
    last = readings.sort_values(["known_at", "value"]).groupby("patient_id")["value"].last()

    found = store.latest_features(["heart_rate", "days_in_hospital"]).set_index("patient_id")

    assert list(found.index) == sorted(present)
    assert found["heart_rate"].equals(last.reindex(found.index))
    assert found["days_in_hospital"].count() > len(found) / 2


def test_training_matrices_hold_the_tables_values(store):
    features, labels, rows = store.training_matrix("cdi")
    keys = pd.MultiIndex.from_frame(rows[["admission_id", "scored_at"]])
    for table in ("cdi_aligned", "cdi_synopsis"):
        long = read(store, table).drop(columns="patient_id")
        wide = long.pivot(index=["admission_id", "scored_at"], columns="concept").reindex(keys)
        for (column, concept), values in wide.items():
            given = values.notna().to_numpy()
            found = features[f"{concept}__{column}"]
            np.testing.assert_array_equal(found[given], values[given].astype(np.float32))
            absent = {"missing_day_share": 1}.get(column, 0 if "readings" in column else np.nan)
            np.testing.assert_array_equal(found[~given], 0 if "creases" in column else absent)
    assert set(features.dtypes) == {np.dtype("float32")}
    assert labels.equals(rows["outcome"] == "cdi") and labels.any()
    assert "censored" not in set(rows["outcome"])


@pytest.mark.parametrize(
    ("task", "names"), [("icu", ["wbc", "age"]), ("cdi", ["wbc__lag_2", "age", "crp__lag_1"])]
)
def test_splits_share_no_patient_and_features_can_be_chosen(store, task, names):
    train, test = (store.training_matrix(task, split, names) for split in ("train", "test"))
    assert set(train.rows["patient_id"]).isdisjoint(test.rows["patient_id"]) and len(test.rows)
    pd.testing.assert_frame_equal(train.features, store.training_matrix(task).features[names])


def test_a_training_matrix_takes_the_names_that_the_catalog_lists(store):
    names = list(store.list_features("icu").index)
    features = store.training_matrix("icu", features=names).features
    assert list(features.columns) == names
    assert features["icu:wbc"].equals(store.training_matrix("icu").features["wbc"])


def test_icu_history_starts_with_the_first_note_that_gives_it(store):
    backend = store.table("catalog").get_backend()
    history = backend.table("int_note_history", database="intermediate").to_pandas()
    rows = read(store, "icu_scoring_rows")
    for feature, noted in history.groupby("feature"):
        known_at = noted.set_index("patient_id")["known_at"].reindex(rows["patient_id"])
        np.testing.assert_array_equal(rows[feature], known_at.to_numpy() <= rows["landmark_at"])
    assert 0 < rows["history_of_diabetes"].mean() < 1


def test_a_new_publication_is_seen_while_the_old_one_is_open(hospital, tmp_path):
    store = FeatureStore(publish(tmp_path, hospital.warehouse, "first"))
    held = store.table("concept_values")
    before = store.latest_features("heart_rate")["heart_rate"]

    publish(
        tmp_path, hospital.warehouse, "next", "update features.concept_values set value = value + 1"
    )
    shutil.rmtree(tmp_path / "first")

    assert store.latest_features("heart_rate")["heart_rate"].equals(before + 1)
    assert held.count().execute() > 0


def test_importing_the_store_loads_nothing_heavy():
    check = "import sys, wardcast_features; print({'torch', 'dbt', 'wardcast'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", check], text=True).strip() == "set()"
