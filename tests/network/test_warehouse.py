"""The SQL bins, their stream, and the published saliency, on one small hospital."""

import duckdb
import ibis
import numpy as np
import pandas as pd
import pytest

from tests.sites import dbt, make_site, query, write_tables
from wardcast_features.signals import WarehouseSignals

ENTRY = pd.Timestamp("2024-03-01 00:07")
AS_OF = ENTRY + pd.Timedelta(days=30, minutes=25)
INFECTED, WELL = [f"sick{n}" for n in range(40)], [f"well{n}" for n in range(40)]
ONSET_HOUR, EXIT_HOUR = 62, 70


def at(minutes):
    return ENTRY + pd.to_timedelta(minutes, "min")


def trained_monitors():
    """The infected have a fast, swinging heart rate from hour 34 to hour 42."""
    rng, minutes = np.random.default_rng(0), np.arange(10, EXIT_HOUR * 60, 10)
    swing = ((minutes > 34 * 60) & (minutes <= 42 * 60)) * (30 + 20 * (-1) ** (minutes // 10))
    return pd.concat(
        pd.DataFrame(
            {
                "patient_id": patient,
                "observed_at": at(minutes),
                "heart_rate": rng.normal(75, 2, len(minutes)) + swing * (patient in INFECTED),
                "spo2": 93,
            }
        )
        for patient in INFECTED + WELL
    )


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("network")
    ids = pd.Series([*INFECTED, *WELL, "edges", "silent", "open"])
    entered = pd.Series(ENTRY, ids.index).mask(ids == "open", ENTRY + pd.Timedelta(days=28))
    left = pd.Series(at(EXIT_HOUR * 60 + 5), ids.index).mask(ids == "open")
    month = 30 * 24 * 60
    monitored = [
        ("edges", 0, 200, None),  # at entry itself, which is in no bin
        ("edges", 1, 60, None),
        ("edges", 10, 70, None),  # on the boundary, which closes the first bin
        ("edges", 10.001, 90, None),
        ("edges", 11, 0, 97),  # a loose lead
        ("edges", EXIT_HOUR * 60 + 1, 99, None),  # in a bin that the stay did not see out
        ("open", month + 20, 81, None),
        ("open", month + 21, 82, None),  # in the bin that is still open
    ]
    charted = [
        ("heart_rate", 111, 5, 5),  # the monitor has this bin
        ("spo2", 91, 5, 5),
        ("heart_rate", 112, 5, 35),  # released late
        ("lactate", 2.5, 5, 125),
    ]
    by_hand = pd.DataFrame(monitored, columns=["patient_id", "observed_at", "heart_rate", "spo2"])
    data = write_tables(
        folder / "data",
        patients=pd.DataFrame({"patient_id": ids}),
        admissions=pd.DataFrame(
            {"admission_id": ids, "patient_id": ids, "admitted_at": entered, "discharged_at": left}
        ),
        unit_stays=pd.DataFrame(
            {"admission_id": ids, "unit": "A", "is_icu": True, "entered_at": entered}
        ).assign(left_at=left),
        monitor_vitals=pd.concat(
            [trained_monitors(), by_hand.assign(observed_at=at(by_hand["observed_at"]))]
        ),
        observations=pd.DataFrame(
            [("edges", name, value, at(seen), at(known)) for name, value, seen, known in charted],
            columns=["patient_id", "concept", "value", "observed_at", "available_at"],
        ),
        infection_onsets=pd.DataFrame({"patient_id": INFECTED, "onset_at": at(ONSET_HOUR * 60)}),
    )
    site = make_site(
        folder / "site",
        data,
        as_of=str(AS_OF),
        folds=3,
        min_training_events=10,
        cnn_bin_minutes=10,
        cnn_concepts=["heart_rate", "spo2", "lactate"],
        cnn_filters=32,
        cnn_max_epochs=6,
    )
    dbt(site, "run", "--select", "+wardcast.marts.saliency")
    return site


def test_bins_hold_what_became_known_in_them_once_they_have_closed(site):
    found = query(
        site,
        """select patient_id, bin_index, heart_rate, spo2, lactate from features.icu_signals
        where patient_id in ('edges', 'silent', 'open') order by all""",
    )
    assert found.replace({np.nan: None}).to_numpy().tolist() == [
        ["edges", 0, 65, 91, None],
        ["edges", 1, 90, 97, None],
        ["edges", 3, 112, None, None],
        ["edges", 12, None, None, 2.5],
        ["open", 289, 81, None, None],
    ]


def test_the_stream_gives_each_wanted_stay_that_has_signals(site, monkeypatch):
    monkeypatch.setattr("wardcast_features.signals._STAYS_PER_BIN_MINUTE", 1)
    with duckdb.connect(site.warehouse, read_only=True) as connection:
        backend = ibis.duckdb.from_connection(connection)
        signals = WarehouseSignals(
            backend.table("icu_signals", database="features"),
            backend.table("icu_signals_format", database="features"),
        )
        wanted = [f"{name}-1" for name in [*WELL, "edges"]]
        stays = dict(signals.stays([*wanted, "silent-1", "it's-1"]))
        assert not list(signals.stays(["silent-1"]))
    assert (signals.bin_minutes, signals.channels) == (10, ("heart_rate", "spo2", "lactate"))
    assert set(stays) == set(wanted)
    np.testing.assert_array_equal(stays["edges-1"][0, :5], [65, 90, np.nan, 112, np.nan])
    given = trained_monitors().query("patient_id == 'well7'")["heart_rate"]
    np.testing.assert_allclose(stays["well7-1"][0], given, atol=1e-4)


def test_a_stay_without_signals_gets_a_risk_and_is_marked(site):
    found = query(
        site,
        """select risk, own.has_signals, cnn_score, salient_start_at, salient_conditions
        from learning.icu_scores join marts.icu_salient_intervals as own
            on stay_id = icu_stay_id and scored_at = landmark_at
        where icu_stay_id = 'silent-1' and model = 'deep_lmcr'""",
    )
    assert len(found) == 3
    assert found["risk"].between(0, 1).all()
    assert not found["has_signals"].any()
    assert found.iloc[:, 2:].isna().all(axis=None)


def test_the_salient_interval_is_the_swing_with_its_class_in_words(site):
    found = query(site, "from marts.icu_salient_intervals where patient_id like 'sick%'")
    found = found[found["landmark_at"] == at(48 * 60)]
    assert len(found) == len(INFECTED)
    assert (found["salient_end_at"] - found["salient_start_at"] == pd.Timedelta(hours=8)).all()
    assert found["salient_start_at"].between(at(30 * 60), at(38 * 60)).all()
    assert set(found["salient_conditions"]) == {"tachycardia, desaturation"}


def test_the_findings_are_published(site):
    tests = query(site, "from marts.icu_salient_class_tests").set_index("placement")
    assert set(tests["network"]) == {"cnn"}
    assert tests.loc["salient", "permutation_p_value"] < 0.01
    shares = query(site, "from marts.icu_salient_classes").groupby("placement")
    np.testing.assert_allclose(shares[["infected_share", "other_share"]].sum(), 1)

    scores = query(site, "from marts.icu_cnn_score_distribution where landmark_hour = 48")
    medians = scores.set_index("outcome")["score_p50"]
    assert medians["infection"] > medians["discharge"]
    correlations = query(site, "from marts.icu_cnn_score_correlations").set_index("concept")
    assert correlations.loc["heart_rate", "correlation"] > 0.5
    assert query(site, "from marts.icu_network_comparison").dtypes["estimate"] == np.float64


def test_examples_have_maps_but_no_identifier_or_date(site):
    examples = query(site, "from marts.icu_saliency_examples")
    assert all(dtype.kind in "bif" for dtype in examples.dtypes)
    windows = examples.groupby("example")
    assert windows["precedes_infection"].all().tolist() == [True] * 3 + [False] * 3
    assert (windows["is_salient"].sum() == 48).all()
    assert examples["saliency"].between(0, 1).all()
    assert examples["hours_before_landmark"].between(0, 24).all()
