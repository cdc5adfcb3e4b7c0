"""Opening a site's warehouse outside dbt."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

import duckdb
from duckdb import DuckDBPyConnection

from wardcast.errors import WardcastError
from wardcast.publishing.issued import settle
from wardcast.registry import Registry
from wardcast.site import Site


@contextmanager
def open_warehouse(site: Site) -> Iterator[DuckDBPyConnection]:
    """The warehouse, with the site locked. Files made meanwhile are private to their owner."""
    lock, mask = site.lock(), os.umask(0o077)
    try:
        with _connect(site) as connection:
            Registry(connection).prepare(site.forgotten())
            settle(connection, site)
            yield connection
    finally:
        os.umask(mask)
        lock.release()


def _connect(site: Site) -> DuckDBPyConnection:
    try:
        return duckdb.connect(site.warehouse, config={"autoinstall_known_extensions": False})
    except duckdb.IOException as error:
        raise WardcastError(f"The warehouse cannot be opened. {error}") from None
