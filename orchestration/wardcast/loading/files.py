"""Finding a table's files, and its columns in them."""

import glob
import os
import re
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from gzip import BadGzipFile
from pathlib import Path

import duckdb

from wardcast.errors import WardcastError
from wardcast.loading.tables import Table
from wardcast.sql import literal

SUFFIXES = (".csv", ".csv.gz", ".parquet")


@dataclass(frozen=True)
class File:
    path: Path
    # Findings and errors call the file by its path below this folder.
    root: Path

    @property
    def name(self) -> str:
        return self.path.relative_to(self.root).as_posix()

    @property
    def is_parquet(self) -> bool:
        return self.path.suffix.lower() == ".parquet"

    @property
    def sql(self) -> str:
        """The path as DuckDB needs it, which would take brackets and stars for a pattern."""
        return literal(glob.escape(str(self.path)))


def stamp(path: Path | str) -> str:
    """Changes whenever a file is rewritten, even by a copy that keeps its modification time."""
    status = os.stat(path)  # noqa: PTH116 (a Path for each of 30,000 files takes longer)
    return f"{path}:{status.st_size}:{status.st_mtime_ns}:{status.st_ctime_ns}"


def paths_below(path: Path) -> list[str]:
    """A file, or every file in a folder and its subfolders."""
    if path.is_file():
        return [str(path)]
    walk = os.walk(path, followlinks=True)
    return sorted(f"{folder}/{name}" for folder, _, names in walk for name in names)


def find_files(folder: Path, table_path: str, root: Path | None = None) -> list[File]:
    """NAME.csv, NAME.csv.gz, NAME.parquet or the files in NAME/, in any letter case."""
    root = root or folder
    first, _, rest = table_path.partition("/")
    names = [first.lower() + suffix for suffix in (("",) if rest else ("", *SUFFIXES))]
    entries = sorted(folder.iterdir()) if folder.is_dir() else []
    found = [entry for entry in entries if entry.name.lower() in names]
    if len(found) > 1:
        raise WardcastError(
            f"{folder} holds both {found[0].name} and {found[1].name}. Keep one of them, or move "
            f"every file of this table into a folder called {first}."
        )
    if not found:
        return []
    if rest:
        return find_files(found[0], rest, root)
    if not found[0].is_dir():
        return [File(found[0], root)]
    return [
        File(path, root)
        for path in sorted(found[0].rglob("*"))
        if path.name.lower().endswith(SUFFIXES)
        and not path.is_dir()
        # Editors and export jobs leave their own files under such names.
        and not any(part.startswith((".", "_", "~")) for part in path.relative_to(found[0]).parts)
    ]


def plain_name(heading: str) -> str:
    """`Patient ID`, `patient-id` and `PatientId` all name patient_id."""
    return re.sub(r"[\W_]+", "", heading).lower()


def match_columns(table: Table, headings: Sequence[str], file: File) -> dict[str, int]:
    """The position in a file of each declared column that it has."""
    plain = [plain_name(heading) for heading in headings]
    positions = {}
    for column in table.columns:
        count = plain.count(plain_name(column.name))
        if count > 1:
            raise WardcastError(
                f"{file.name} has the column {column.name} more than once. Remove or rename all "
                "but one."
            )
        if count:
            positions[column.name] = plain.index(plain_name(column.name))
    if missing := [c.name for c in table.columns if c.required and c.name not in positions]:
        raise WardcastError(
            f"{file.name} lacks the required column {' and '.join(missing)}. Add it to the "
            "header, or rename the column that holds it."
        )
    return positions


@contextmanager
def reading(file: File, cure: str) -> Iterator[None]:
    """Name the file in a failure to read it, without DuckDB's message, which may quote its rows."""
    try:
        yield
    except (
        duckdb.InvalidInputException,
        duckdb.ConversionException,
        EOFError,
        BadGzipFile,
        zlib.error,
    ):
        raise WardcastError(f"{file.name} cannot be read. {cure}") from None
    except (OSError, duckdb.IOException) as error:
        raise WardcastError(
            f"{file.name} could not be loaded ({error}). Check that it is complete and readable."
        ) from None
