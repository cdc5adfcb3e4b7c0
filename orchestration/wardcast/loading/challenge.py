"""The PhysioNet 2019 challenge: one small file per patient, loose or still in its archive."""

import tarfile
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from duckdb import DuckDBPyConnection

from wardcast.errors import WardcastError
from wardcast.settings import Settings
from wardcast.sql import literal


def _records(folder: Path) -> Iterator[tuple[str, bytes]]:
    for path in sorted(folder.rglob("*.psv")):
        yield path.stem, path.read_bytes()
    for path in sorted(folder.rglob("*.tar*")):
        with tarfile.open(path, "r|*") as archive:
            for member in archive:
                if member.name.endswith(".psv") and (content := archive.extractfile(member)):
                    yield Path(member.name).stem, content.read()


def load(connection: DuckDBPyConnection, relation: str, settings: Settings) -> None:
    seen = set()
    with TemporaryDirectory() as scratch:
        joined = Path(scratch) / "records.psv"
        with joined.open("wb") as out:
            for patient, content in _records(Path(settings["data_path"])):
                if patient in seen:
                    continue
                header, *lines = content.splitlines()
                if not seen:
                    out.write(b"patient_id|" + header + b"\n")
                seen.add(patient)
                prefix = patient.encode() + b"|"
                out.write(prefix + (b"\n" + prefix).join(lines) + b"\n")
        if not seen:
            raise WardcastError("No .psv files.")
        connection.execute(
            f"create or replace table {relation} as select patient_id, "
            f"cast(columns(* exclude patient_id) as double) from read_csv({literal(joined)}, "
            "delim='|', all_varchar=true, nullstr='NaN')"
        )
