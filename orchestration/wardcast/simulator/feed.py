"""The contract's files as a live feed shows them at one moment."""

import shutil
from collections.abc import Iterable
from datetime import datetime
from itertools import chain
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv as csv
import pyarrow.dataset as ds
import pyarrow.parquet as pq

from wardcast.errors import WardcastError
from wardcast.paths import MARKER_FILE

TEXT, TIME = pa.string(), pa.timestamp("s")
SIGNS = "heart_rate mean_arterial_pressure pulse_pressure spo2 respiratory_rate"
COLUMNS = {
    name: columns.split()
    for name, columns in {
        "patients": "patient_id birth_date sex ethnicity",
        "admissions": "admission_id patient_id admitted_at discharged_at died died_at"
        " admission_type admission_location insurance",
        "unit_stays": "admission_id unit is_icu entered_at left_at bed",
        "observations": "patient_id observed_at available_at concept value unit",
        "monitor_vitals": f"patient_id observed_at {SIGNS}",
        "medications": "patient_id drug route started_at stopped_at",
        "microbiology": "patient_id specimen_id collected_at available_at specimen test result"
        " organism",
        "devices": "patient_id device started_at stopped_at",
        "notes": "note_id patient_id written_at available_at note_type text",
        "infection_onsets": "patient_id onset_at available_at",
        "infection_reviews": "patient_id onset_at decision available_at",
    }.items()
}
# The columns that stay empty until a time has come. Every other time holds back the whole row.
FILLED_IN_LATER = {
    "admissions": {"discharged_at": ["discharged_at", "died"], "died_at": ["died_at"]},
    "unit_stays": {"left_at": ["left_at"]},
    "medications": {"stopped_at": ["stopped_at"]},
    "devices": {"stopped_at": ["stopped_at"]},
    "microbiology": {"available_at": ["available_at", "result", "organism"]},
}
SUFFIXES = (".parquet", ".csv")


def cut_feed(source_folder: str | Path, target_folder: str | Path, at: datetime | str) -> None:
    """Writes the contract's files in `source_folder` as a live feed would have shown them at `at`.

    It reads one `NAME.parquet` or `NAME.csv` for each table, with ISO times and no offsets. Files
    of the same names in `target_folder` are replaced.
    """
    source, target = Path(source_folder), Path(target_folder)
    if source.resolve() == target.resolve():
        raise WardcastError("The cut would overwrite its source: give another target folder")
    moment = datetime.fromisoformat(at) if isinstance(at, str) else at
    files = {path.stem: path for path in table_files(source)}
    for path in source.glob("*"):
        if path.name.split(".")[0] in COLUMNS and path not in files.values():
            raise WardcastError(f"Cannot cut {path}: give each table as one .parquet or .csv file")
    if "admissions" not in files:
        raise WardcastError(f"{source} has no admissions.parquet or admissions.csv to cut")
    target.mkdir(parents=True, exist_ok=True)
    admitted = as_known_at("admissions", _open(files["admissions"]).to_table(), moment)
    for name, path in files.items():
        dataset = _open(path)
        if name == "patients":
            dataset = dataset.filter(pc.field("patient_id").isin(admitted["patient_id"]))
        batches = (pa.Table.from_batches([batch]) for batch in dataset.to_batches())
        parts = chain([dataset.schema.empty_table()], batches)
        write_table(target / path.name, (as_known_at(name, part, moment) for part in parts))
    if (source / MARKER_FILE).exists():
        shutil.copy(source / MARKER_FILE, target)


def table_files(folder: Path) -> list[Path]:
    """The contract's tables that a folder holds."""
    paths = (folder / f"{name}{suffix}" for name in COLUMNS for suffix in SUFFIXES)
    return [path for path in paths if path.exists()]


def as_known_at(name: str, rows: pa.Table, at: datetime) -> pa.Table:
    """Drops the rows of table `name` that have not arrived by `at`, and blanks what comes later."""
    for time in [c for c in COLUMNS[name] if c.endswith("_at") and c in rows.column_names]:
        later = pc.fill_null(pc.greater(rows[time], at), False)
        if not pc.any(later).as_py():
            continue
        blanked = FILLED_IN_LATER.get(name, {}).get(time)
        if blanked is None:
            rows = rows.filter(pc.invert(later))
            continue
        for column in set(blanked) & set(rows.column_names):
            known = pc.if_else(later, None, rows[column])
            rows = rows.set_column(rows.column_names.index(column), column, known)
    return rows


def write_table(path: Path, parts: Iterable[pa.Table]) -> int:
    """Streams one or more parts into a Parquet or CSV file, and returns the number of rows."""
    remaining = iter(parts)
    first = next(remaining)
    if path.suffix == ".csv":
        writer = csv.CSVWriter(path, first.schema)
    else:
        # Without Arrow's own schema, readers see plain text where we hold dictionaries.
        writer = pq.ParquetWriter(path, first.schema, store_schema=False)
    count = 0
    with writer:
        for part in chain([first], remaining):
            if len(part):
                writer.write_table(part)
                count += len(part)
    return count


def _open(path: Path) -> ds.Dataset:
    if path.suffix == ".parquet":
        return ds.dataset(path)
    types = {column: TIME if column.endswith("_at") else TEXT for column in COLUMNS[path.stem]}
    options = csv.ConvertOptions(column_types=types, null_values=[""], strings_can_be_null=True)
    multiline = csv.ParseOptions(newlines_in_values=True)
    return ds.dataset(path, format=ds.CsvFileFormat(multiline, convert_options=options))
