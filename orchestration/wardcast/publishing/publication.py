"""Building a publication in a folder of its own, then swapping the `published` link to it."""

import os
import shutil
from pathlib import Path
from uuid import uuid4

from duckdb import DuckDBPyConnection

from wardcast.publishing.descriptions import published_tables
from wardcast.publishing.files import write_database, write_parquet
from wardcast.run import Run
from wardcast.site import Site


def publish(connection: DuckDBPyConnection, site: Site, run: Run) -> None:
    tables = published_tables(connection, run.models)
    folder = site.publications / uuid4().hex
    folder.mkdir(parents=True)
    try:
        for table in tables:
            write_parquet(connection, table, folder)
        write_database(connection, tables, folder)
        _swap_to(site, folder)
    finally:
        remove_unused_publications(site)


def remove_unused_publications(site: Site) -> None:
    """Readers that have an old publication open keep it until they close it."""
    for entry in site.publications.glob("*"):
        if entry.is_symlink():
            entry.unlink()
        elif entry != site.published.resolve():
            shutil.rmtree(entry)


def _swap_to(site: Site, folder: Path) -> None:
    # After a power cut the link must not point at files that never reached the disk.
    for path in [*folder.rglob("*"), folder]:
        _flush(path)
    link = site.publications / "link"
    link.symlink_to(folder.relative_to(site.folder), target_is_directory=True)
    link.replace(site.published)
    _flush(site.folder)


def _flush(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
