"""Bedside monitors' numerics in WFDB format, read one record at a time."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import groupby
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from duckdb import DuckDBPyConnection

from wardcast.errors import WardcastError
from wardcast.loading.files import plain_name
from wardcast.settings import Settings

# Each sign comes from the first of its signals that has a value: invasive pressure before the cuff.
_PRESSURES = ("abp", "art", "nbp")
_SIGNALS = {
    "heart_rate": ("hr", "pulse"),
    "mean_arterial_pressure": tuple(f"{site}mean" for site in _PRESSURES),
    "pulse_pressure": tuple(f"{site}pulse" for site in _PRESSURES),
    "spo2": ("spo2",),
    "respiratory_rate": ("resp", "rr"),
}
# Faster records hold waveforms.
_FASTEST_NUMERICS_HZ = 2
_MIMIC_SUBJECT = re.compile(r"[sp](\d{5,})(-.*)?")


def load(connection: DuckDBPyConnection, relation: str, settings: Settings) -> None:
    signs = ", ".join(f"{sign} double" for sign in _SIGNALS)
    connection.execute(
        f"create table {relation} (patient_id varchar, observed_at timestamp, {signs}, "
        "_file varchar)"
    )
    if settings["monitor_path"]:
        _insert_records(connection, relation, Path(settings["monitor_path"]).resolve())


def _insert_records(connection: DuckDBPyConnection, relation: str, root: Path) -> None:
    import wfdb  # Slow to import, and most sites have no records.

    record_count = 0
    for path in _numerics_headers(root):
        name = path.relative_to(root).as_posix()
        with _reading(name):
            record = wfdb.rdrecord(str(path.with_suffix("")))
        minutes = _minutes(record, name).assign(patient_id=_patient_id(path, root), _file=name)
        connection.register("monitor_minutes", minutes)
        connection.execute(f"insert into {relation} by name from monitor_minutes")
        connection.unregister("monitor_minutes")
        record_count += 1
    if not record_count:
        raise WardcastError(
            f"There is no WFDB numerics record (a .hea file with its .dat) below {root}. "
            "Correct monitor_path, or remove that setting."
        )


def _numerics_headers(root: Path) -> Iterator[Path]:
    """Waveforms are passed over, and so are segments, which are read with their record."""
    import wfdb

    paths = sorted(root.rglob("[!.]*.hea"), key=lambda path: (path.parent, path.name))
    for _, neighbours in groupby(paths, key=lambda path: path.parent):
        numerics = []
        segments: set[str] = set()
        for path in neighbours:
            with _reading(path.relative_to(root).as_posix()):
                header = wfdb.rdheader(str(path.with_suffix("")))
            segments.update(getattr(header, "seg_name", ()))
            if header.fs <= _FASTEST_NUMERICS_HZ and header.n_sig and header.sig_len != 0:
                numerics.append(path)
        yield from (path for path in numerics if path.stem not in segments)


@contextmanager
def _reading(name: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # wfdb raises the base class too.
        raise WardcastError(
            f"The monitor record {name} cannot be read ({type(error).__name__}). Check that its "
            "header and signal files are there and complete, or move it out of monitor_path."
        ) from None


def _patient_id(path: Path, root: Path) -> str:
    for name in (path.stem, path.parent.name):
        if subject := _MIMIC_SUBJECT.fullmatch(name):
            return str(int(subject[1]))
    if path.parent == root:
        raise WardcastError(
            f"The monitor record {path.name} names no patient. Move it into a folder below "
            "monitor_path that is named after the patient_id."
        )
    return path.parent.name


def _minutes(record: Any, name: str) -> pd.DataFrame:
    """Each minute with a reading. Faster samples are averaged, and timed by the last of them."""
    if record.base_date is None:
        raise WardcastError(
            f"The monitor record {name} does not say when it starts. Add the time and date to "
            "the first line of its header."
        )
    # A monitor writes 0 or -32768 for a lead that is off.
    samples = np.where(record.p_signal > 0, record.p_signal, np.nan)
    signals = dict(zip((plain_name(n or "") for n in record.sig_name), samples.T, strict=True))
    absent = np.full(len(samples), np.nan)
    for site in _PRESSURES:
        pulse = signals.get(f"{site}sys", absent) - signals.get(f"{site}dias", absent)
        signals[f"{site}pulse"] = np.where(pulse > 0, pulse, np.nan)
    signs = {}
    for sign, names in _SIGNALS.items():
        values = absent
        for signal in names:
            values = np.where(np.isnan(values), signals.get(signal, absent), values)
        signs[sign] = values

    # Headers round the frequency, 1/60 Hz, so offsets are rounded to undo it.
    milliseconds = np.rint(np.arange(len(samples)) / record.fs * 1000).astype("int64")
    times = np.datetime64(record.base_datetime, "us") + milliseconds.astype("timedelta64[ms]")
    minutes = (
        pd.DataFrame({**signs, "observed_at": times})
        .groupby(milliseconds // 60_000)
        .agg({**dict.fromkeys(_SIGNALS, "mean"), "observed_at": "last"})
    )
    return minutes.dropna(how="all", subset=list(_SIGNALS))
