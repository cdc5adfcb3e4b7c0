"""The PhysioNet 2019 challenge: one small file per patient, loose or still in its archive."""

import codecs
import io
import lzma
import tarfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import BinaryIO

from wardcast.errors import WardcastError
from wardcast.loading.files import paths_below

_TAR_SUFFIXES = (".tar", ".tar.gz", ".tgz", ".tar.bz2", ".tar.xz")
_DAMAGED = (OSError, EOFError, tarfile.TarError, zipfile.BadZipFile, lzma.LZMAError, zlib.error)


def join_files(source: Path, scratch: Path) -> list[Path]:
    """Write one file for each header that occurs, with the patient before every row.

    DuckDB takes longer to open 30,000 files than to parse them.
    """
    seen = set()
    streams: dict[bytes, BinaryIO] = {}
    with ExitStack() as stack:
        for name, content in _records(source):
            patient = name.rpartition("/")[2][: -len(".psv")]
            header, *rows = content.removeprefix(codecs.BOM_UTF8).strip().splitlines() or [b""]
            if patient in seen or not rows:
                continue
            seen.add(patient)
            if header not in streams:
                path = scratch / f"the .psv files (header {len(streams) + 1})"
                streams[header] = stack.enter_context(path.open("wb"))
                streams[header].write(b"patient_id|" + header)
            start = b'\n"' + patient.replace('"', '""').encode() + b'"|'
            streams[header].write(start + start.join(filter(None, rows)))
    if not seen:
        raise WardcastError(
            f"{source} holds no .psv file with rows, loose or in a .tar or .zip archive. "
            "Set data_path to the folder of the challenge's training files."
        )
    return [Path(stream.name) for stream in streams.values()]


def _is_record(name: str) -> bool:
    return name.lower().endswith(".psv") and not name.rpartition("/")[2].startswith(".")


def _records(source: Path) -> Iterator[tuple[str, bytes]]:
    """Each file's name and content. Loose files come first, and so replace archived ones."""
    for path in sorted(paths_below(source), key=lambda path: not _is_record(path)):
        try:
            yield from _records_in(path)
        except _DAMAGED as error:
            raise WardcastError(f"{path} cannot be read ({error}). Download it again.") from None


def _records_in(path: str) -> Iterator[tuple[str, bytes]]:
    if _is_record(path):
        with io.FileIO(path) as file:
            yield path, file.readall()
    elif path.lower().endswith(".zip"):
        with zipfile.ZipFile(path) as zipped:
            for name in filter(_is_record, zipped.namelist()):
                yield name, zipped.read(name)
    elif path.lower().endswith(_TAR_SUFFIXES):
        with tarfile.open(path) as archive:
            for member in archive:
                if _is_record(member.name) and (content := archive.extractfile(member)):
                    yield member.name, content.read()
