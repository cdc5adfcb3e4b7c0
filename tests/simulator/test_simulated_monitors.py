import pandas as pd
import pytest

HOUR = pd.Timedelta(hours=1)


@pytest.fixture(scope="module")
def plain(simulated):
    return simulated(admissions=150, icu_share=1, adjudicated=True, vital_pattern=False)


@pytest.fixture(scope="module")
def heart_rate(monitored, plain):
    """What the pattern adds to each minute of the patients who have one."""
    rows = monitored.monitor_vitals[["patient_id", "observed_at"]].assign(
        added=monitored.monitor_vitals.heart_rate - plain.monitor_vitals.heart_rate
    )
    return rows[rows.patient_id.isin(monitored.vital_patterns.patient_id)]


def test_switching_the_pattern_off_changes_nothing_else(monitored, plain, heart_rate):
    for path in monitored.folder.rglob("*.parquet"):
        twin = plain.folder / path.relative_to(monitored.folder)
        same = path.read_bytes() == twin.read_bytes()
        assert same == (path.stem not in ("monitor_vitals", "vital_patterns"))
    assert plain.vital_patterns.empty
    changed = monitored.monitor_vitals.loc[
        monitored.monitor_vitals.compare(plain.monitor_vitals).index
    ]
    rows = changed.reset_index().merge(monitored.vital_patterns, how="left")
    inside = rows.observed_at.between(rows.started_at, rows.stopped_at)
    assert inside.groupby(rows["index"]).any().all()


def test_short_bins_show_the_pattern_and_hourly_means_do_not(monitored, heart_rate):
    rows = heart_rate.merge(monitored.vital_patterns)
    rows = rows[rows.observed_at.between(rows.started_at, rows.stopped_at)]

    def typical_shift(minutes):
        bins = rows.groupby(["patient_id", rows.observed_at.dt.floor(f"{minutes}min")]).added
        return bins.mean()[bins.count() == minutes].abs().median()

    assert typical_shift(60) < 0.1
    assert typical_shift(9) > 4


def test_every_window_in_the_day_before_onset_holds_part_of_the_pattern(monitored):
    rows = monitored.icu_infections.merge(monitored.vital_patterns)
    assert len(rows) > len(monitored.icu_infections) / 2
    assert (rows.started_at + HOUR < rows.onset_at - 24 * HOUR).all()
    assert (rows.stopped_at - HOUR > rows.onset_at - 24 * HOUR).all()
    assert not monitored.vital_patterns.precedes_infection.all()


def test_monitors_agree_with_the_chart_apart_from_gaps_and_artefacts(monitored):
    charted = monitored.observations.query("concept == 'heart_rate'")
    both = charted.merge(monitored.monitor_vitals[["patient_id", "observed_at", "heart_rate"]])
    assert (both.value - both.heart_rate).abs().median() <= 3
    minutes = monitored.monitor_vitals
    assert 0 < (minutes.heart_rate == 0).mean() < 0.01
    assert 0 < minutes.heart_rate.isna().mean() < 0.05
    assert (minutes.heart_rate > 200).any()
    step = minutes.groupby("patient_id").observed_at.diff().dropna()
    assert 0.99 < (step == HOUR / 60).mean() < 1
