import shutil

import duckdb
import pytest

from wardcast.report import write_report


@pytest.fixture(scope="session")
def report_after(trained_site, tmp_path_factory):
    """Makes the report of the trained site's publication, once some SQL has changed a copy."""

    def make(statements):
        folder = tmp_path_factory.mktemp("report")
        database = shutil.copy(trained_site.published / "wardcast.duckdb", folder / "edited.duckdb")
        with duckdb.connect(database) as connection:
            connection.execute(statements)
        write_report(database, folder)
        database.unlink()
        return folder

    return make
