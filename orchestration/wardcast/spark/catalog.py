"""The site's own catalog, which outlives a session as one file.

Each session writes its tables into a new folder of the storage, and attaches the earlier ones as
external tables, which dropping leaves on disk. So a run that fails, or is under way, touches no
file that the publication points at, and no table of the lakehouse's own catalogs can be replaced.
"""

import json
from collections.abc import Collection, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from pyspark.errors import AnalysisException
from pyspark.sql import SparkSession

from wardcast.site import Site

BUILD_PREFIX = "wardcast-build-"


def catalog_file(site: Site) -> Path:
    return site.folder / ".spark_catalog.json"


def read_catalog(site: Site) -> dict[str, dict[str, Any]]:
    """`tables` has each one's folder below the storage, and `views` each one's query."""
    file = catalog_file(site)
    return json.loads(file.read_bytes()) if file.exists() else {"tables": {}, "views": {}}


class Catalog:
    def __init__(self, spark: SparkSession, site: Site, storage: str) -> None:
        self._spark, self._site, self._storage = spark, site, storage

    def restore(self) -> None:
        saved = read_catalog(self._site)
        for schema in {name.split(".")[0] for names in saved.values() for name in names}:
            self._spark.sql(f"create schema if not exists {quoted(schema)}")
        present = self._folders().keys()
        for name, table in saved["tables"].items():
            if table["folder"] in present:
                path = self.location(table["folder"]).replace("\\", "\\\\").replace("'", "\\'")
                self._spark.sql(
                    f"create table {quoted(name)} ({table['columns']}) using parquet "
                    f"location '{path}'"
                )
        # A view may read another. One that can no longer be made is for dbt to build again.
        waiting, count = dict(saved["views"]), None
        while count != len(waiting):
            count = len(waiting)
            for name, query in list(waiting.items()):
                with suppress(AnalysisException):
                    self._spark.sql(f"create view {quoted(name)} as {query}")
                    del waiting[name]

    def save(self) -> dict[str, str]:
        """Record the session's tables and views. Returns the folder of each table."""
        tables, views = {}, {}
        for name, entry in self._entries():
            if entry.viewText().isDefined():
                views[name] = entry.viewText().get()
            else:
                folder = below_storage(entry.location().getPath())
                tables[name] = {"folder": folder, "columns": entry.schema().toDDL()}
        draft = catalog_file(self._site).with_suffix(".draft")
        draft.write_text(json.dumps({"tables": tables, "views": views}), encoding="utf-8")
        draft.replace(catalog_file(self._site))
        return {name: table["folder"] for name, table in tables.items()}

    def location(self, folder: str) -> str:
        return f"{self._storage}/{folder}"

    def remove_all_but(self, kept: Collection[str]) -> None:
        """Delete what earlier sessions wrote, apart from these tables' folders."""
        builds = {folder.split("/")[0] for folder in kept}
        unused = [path for folder, path in self._folders().items() if folder not in kept]
        unused += [path for path in self._builds() if path.getName() not in builds]
        for path in unused:
            self._file_system().delete(path, True)

    def _entries(self) -> Iterator[tuple[str, Any]]:
        # The public API runs a query for each table, which takes a hundred times as long.
        catalog = self._spark._jsparkSession.sharedState().externalCatalog()
        for schema in _strings(catalog.listDatabases()):
            for name in _strings(catalog.listTables(schema)):
                yield f"{schema}.{name}", catalog.getTable(schema, name)

    def _builds(self) -> list[Any]:
        paths = self._children(self._root()) if self._file_system().exists(self._root()) else []
        return [path for path in paths if path.getName().startswith(BUILD_PREFIX)]

    def _folders(self) -> dict[str, Any]:
        return {
            below_storage(table.toString()): table
            for build in self._builds()
            for schema in self._children(build)
            for table in self._children(schema)
        }

    def _children(self, path: Any) -> list[Any]:
        return [status.getPath() for status in self._file_system().listStatus(path)]

    def _root(self) -> Any:
        jvm: Any = self._spark._jvm
        return jvm.org.apache.hadoop.fs.Path(self._storage)

    def _file_system(self) -> Any:
        return self._root().getFileSystem(self._spark.sparkContext._jsc.hadoopConfiguration())


def quoted(relation: str) -> str:
    return ".".join("`" + part.replace("`", "``") + "`" for part in relation.split("."))


def below_storage(path: str) -> str:
    """BUILD/SCHEMA.db/TABLE, which stays true when the storage is moved."""
    return "/".join(path.split("/")[-3:])


def _strings(sequence: Any) -> list[str]:
    return [name for name in sequence.mkString("/").split("/") if name]
