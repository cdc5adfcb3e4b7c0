"""Building a publication in a folder of its own, then swapping the `published` link to it."""

import json
import os
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path

from duckdb import DuckDBPyConnection

from wardcast.publishing import issued
from wardcast.publishing.access import set_access
from wardcast.publishing.descriptions import PublishedTable, published_tables
from wardcast.publishing.files import DATABASE, parquet_path, write_database, write_parquet
from wardcast.publishing.patching import RowHashes
from wardcast.refresh.plan import is_kept_whole
from wardcast.run import Run
from wardcast.site import Site

_CONTENTS = ".contents.json"
# Every run adds to this table, which alone is no reason to publish.
_RUN_HISTORY = "run_history"


def publish(connection: DuckDBPyConnection, site: Site, run: Run) -> bool:
    """Publish the warehouse's marts and features. False if that is what is already on show."""
    group = run.settings["published_group"]
    tables = published_tables(connection, run.models)
    shown = _shown_contents(site, tables)
    is_all_ours = all(model["package_name"] == "wardcast" for model in run.models)
    if is_kept_whole(connection) and is_all_ours and len(shown) == len(tables):
        return False
    try:
        with new_publication(site) as folder:
            issued.issue(connection, run, folder.name)
            hashes = RowHashes(connection, tables)
            contents = hashes.contents()
            if {**contents, _RUN_HISTORY: None} == {**shown, _RUN_HISTORY: None}:
                set_access(site, site.published.resolve(), group)
                return False
            for table in tables:
                if shown.get(table.name) == contents[table.name]:
                    parquet_path(folder, table).hardlink_to(parquet_path(site.published, table))
            patched = 0 if run.is_full_refresh else hashes.patch_database(site.published, folder)
            write_publication(connection, tables, folder)
            hashes.save(folder, patched)
            (folder / _CONTENTS).write_text(json.dumps(contents), encoding="utf-8")
            show(site, folder, group)
    finally:
        issued.settle(connection, site)
    return True


def write_publication(
    connection: DuckDBPyConnection, tables: Sequence[PublishedTable], folder: Path
) -> None:
    """Write whichever of a publication's files the folder does not have yet."""
    from wardcast.report import write_report

    for table in tables:
        if not parquet_path(folder, table).exists():
            write_parquet(connection, table, folder)
    if not (folder / DATABASE).exists():
        write_database(connection, tables, folder)
    write_report(folder / DATABASE, folder)


@contextmanager
def new_publication(site: Site) -> Iterator[Path]:
    """An empty folder, which is removed again unless it is shown."""
    folder = site.publications / f"{datetime.now(UTC):%Y%m%dT%H%M%S.%fZ}"
    folder.mkdir(parents=True)
    try:
        yield folder
    finally:
        remove_unused_publications(site)


def show(site: Site, folder: Path, group: str | None) -> None:
    """Make a finished folder the publication, in one step."""
    set_access(site, folder, group)
    # After a power cut the link must not point at files that never reached the disk.
    for path in [*folder.rglob("*"), folder, site.publications]:
        _flush(path)
    link = site.publications / "link"
    link.symlink_to(folder.relative_to(site.folder), target_is_directory=True)
    link.replace(site.published)
    _flush(site.folder)


def remove_unused_publications(site: Site) -> None:
    """Readers that have an old publication open keep it until they close it."""
    for entry in site.publications.glob("*"):
        if entry.is_symlink():
            entry.unlink()
        elif entry != site.published.resolve():
            shutil.rmtree(entry)


def _shown_contents(site: Site, tables: Sequence[PublishedTable]) -> dict[str, str]:
    """A hash of each table on show, less any whose file someone has removed."""
    if not all((site.published / name).exists() for name in (_CONTENTS, DATABASE)):
        return {}
    contents = json.loads((site.published / _CONTENTS).read_text(encoding="utf-8"))
    removed = {table.name for table in tables if not parquet_path(site.published, table).exists()}
    return {name: content for name, content in contents.items() if name not in removed}


def _flush(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
