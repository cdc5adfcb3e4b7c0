import socket
from datetime import datetime

import duckdb
import numpy as np
import pandas as pd
import pytest

from tests.shared_data import shared_data
from wardcast.errors import WardcastError
from wardcast.loading import monitors

START = "08:00:00 02/01/2150"


@pytest.fixture(autouse=True)
def no_network(monkeypatch):
    monkeypatch.setattr(socket.socket, "connect", lambda *_: pytest.fail("a network call"))


def write_record(folder, name, signals, frequency="0.0166666666667", start=START):
    """Written by hand, so that wfdb's reader is not checked against its own writer."""
    folder.mkdir(parents=True, exist_ok=True)
    samples = np.array(list(signals.values()), dtype="<i2").T
    (folder / f"{name}.dat").write_bytes(samples.tobytes())
    lines = [f"{name} {len(signals)} {frequency} {len(samples)} {start}"]
    lines += [f"{name}.dat 16 1/x 16 0 0 0 0 {signal}" for signal in signals]
    (folder / f"{name}.hea").write_text("\n".join(lines) + "\n")


def load(folder):
    connection = duckdb.connect()
    monitors.load(connection, "minutes", {"monitor_path": str(folder)})
    return connection.sql("from minutes order by patient_id, observed_at")


def test_placeholders_are_dropped_and_the_line_comes_before_the_cuff(tmp_path):
    signals = {
        "HR": [80, 0, -32768, 0],
        "ABP Sys": [120, 0, 0, 130],
        "ABP Dias": [70, 0, 0, 0],
        "ABP Mean": [88, 0, 0, 0],
        "NBPSys": [100, 110, -32768, -32768],
        "NBPDias": [60, 80, -32768, 70],
        "NBPMean": [73, 90, -32768, -32768],
        "%SpO2": [97, 0, 0, 95],
    }
    write_record(tmp_path / "p00" / "p000020", "3544749n", signals)
    assert [row[:-1] for row in load(tmp_path).fetchall()] == [
        ("20", datetime(2150, 1, 2, 8, 0), 80, 88, 50, 97, None),
        ("20", datetime(2150, 1, 2, 8, 1), None, 90, 30, None, None),
        ("20", datetime(2150, 1, 2, 8, 3), None, None, None, 95, None),
    ]


def test_seconds_are_averaged_into_minutes_that_see_nothing_later(tmp_path):
    rates = np.random.default_rng(0).integers(0, 4, 500) * 40
    write_record(tmp_path / "007", "seconds", {"HR": rates}, frequency="1")
    write_record(tmp_path / "007", "waveform", {"RESP": rates}, frequency="125")
    minutes = load(tmp_path).df()
    assert set(minutes.patient_id) == {"007"}
    ends = (minutes.observed_at - pd.Timestamp("2150-01-02 08:00")).dt.seconds.tolist()
    assert ends == [*range(59, 500, 60), 499]
    parts = np.split(rates, range(60, 500, 60))
    assert minutes.heart_rate.tolist() == pytest.approx([part[part > 0].mean() for part in parts])


def test_segments_are_read_once_with_their_record(tmp_path):
    write_record(tmp_path, "first", {"HR": [70, 71]}, start="")
    write_record(tmp_path, "second", {"HR": [72]}, start="")
    (tmp_path / "s00003-n.hea").write_text(
        f"s00003-n/2 1 0.0166666666667 3 {START}\nfirst 2\nsecond 1\n"
    )
    assert load(tmp_path).select("patient_id, heart_rate").fetchall() == [
        ("3", 70),
        ("3", 71),
        ("3", 72),
    ]


@pytest.mark.parametrize(
    ("file", "content"), [("a.dat", b"\0"), ("a.dat", None), ("a.hea", b"?!"), ("a.hea", b"")]
)
def test_a_corrupt_record_is_named(tmp_path, file, content):
    write_record(tmp_path / "1", "a", {"HR": [70, 71, 72]})
    (tmp_path / "1" / file).unlink()
    if content is not None:
        (tmp_path / "1" / file).write_bytes(content)
    with pytest.raises(WardcastError, match=r"1/a\.hea cannot be read"):
        load(tmp_path)


def test_a_record_needs_a_folder_a_patient_and_a_start(tmp_path):
    with pytest.raises(WardcastError, match="no WFDB numerics record"):
        load(tmp_path / "absent")
    write_record(tmp_path / "loose", "a", {"HR": [70]})
    with pytest.raises(WardcastError, match="names no patient"):
        load(tmp_path / "loose")
    write_record(tmp_path / "undated", "s00001-n", {"HR": [70]}, start="")
    with pytest.raises(WardcastError, match="when it starts"):
        load(tmp_path / "undated")


def test_real_records_agree_with_their_bytes():
    folder = shared_data("monitor-numerics")
    minutes = load(folder).df()
    assert set(minutes.patient_id) == {"1", "25047"}
    single = minutes[minutes._file.str.contains("10-09")]
    assert single.respiratory_rate.tolist() == [110.9]
    assert single.heart_rate.isna().all()
    stored = np.fromfile(folder / "s00001" / "3975656n.dat", "<i2").reshape(-1, 10)
    day = minutes[minutes._file.str.contains("10-10")].dropna(subset="respiratory_rate")
    assert day.respiratory_rate.tolist() == pytest.approx(stored[stored[:, 5] > 0, 5] / 10)
    start = np.datetime64("2896-10-10T00:31:25.894")
    elapsed = (day.observed_at.to_numpy() - start) / np.timedelta64(1, "m")
    assert elapsed.tolist() == np.flatnonzero(stored[:, 5] > 0).tolist()
