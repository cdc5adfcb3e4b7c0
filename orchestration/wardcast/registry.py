"""What a site cannot compute again: model versions, and the record of what it issued.

The registry's tables are not dbt's to build, so no `--full-refresh` or `--empty` can drop them.
"""

import io
import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

import pandas as pd
import pyarrow as pa
from duckdb import DuckDBPyConnection

from wardcast.errors import WardcastError

FORMAT_VERSION = 1

_TABLES = """
create schema if not exists registry;
create table if not exists registry.format (format_version integer);
create table if not exists registry.versions (
    task varchar, model_version varchar, number integer, created_at timestamp,
    champion varchar, record json
);
create table if not exists registry.files (
    model_version varchar, model varchar, name varchar, content blob
);
create table if not exists registry.patients (
    model_version varchar, patient_id varchar, fold integer
);
create table if not exists registry.activations (
    task varchar, number integer, model_version varchar, activated_at timestamp, reason varchar
);
create table if not exists registry.issued_scores (
    task varchar, patient_id varchar, admission_id varchar, stay_id varchar, scored_at timestamp,
    revision integer, model varchar, model_version varchar, risk double, is_prospective boolean,
    issued_at timestamp, as_of timestamp, publication varchar
);
create table if not exists registry.issued_alerts (
    alert_id varchar, task varchar, patient_id varchar, admission_id varchar, stay_id varchar,
    scored_at timestamp, model varchar, model_version varchar, risk double, threshold double,
    issued_at timestamp, as_of timestamp, publication varchar
);
create table if not exists registry.pending_publications (publication varchar);
create table if not exists registry.runs (
    run_id varchar, started_at timestamp, status varchar, stage varchar, seconds double
);
create table if not exists registry.forgotten (digest varchar);
"""
FINDINGS = "findings/"


@dataclass(frozen=True)
class Version:
    """All models of a task, trained together.

    `record` holds what made it: `models` (each one's merit, or why it was not trained), `features`,
    `data`, `settings`, `code_version` and `origin`. `files` maps a model to its stored files.
    """

    task: str
    champion: str
    record: Mapping[str, Any]
    name: str = ""
    created_at: datetime | None = None
    files: Mapping[str, Mapping[str, bytes]] = field(default_factory=dict)

    @property
    def trained_models(self) -> list[str]:
        return [name for name, model in self.record["models"].items() if not model.get("reason")]


def check_format(found: int) -> None:
    if found > FORMAT_VERSION:
        raise WardcastError(
            f"This was stored in format {found} by a newer wardcast; this one reads up to "
            f"{FORMAT_VERSION}. Upgrade wardcast."
        )


def as_finding_files(tables: Mapping[str, pd.DataFrame]) -> dict[str, bytes]:
    return {f"{FINDINGS}{name}": table.to_parquet(index=False) for name, table in tables.items()}


@contextmanager
def transaction(connection: DuckDBPyConnection) -> Iterator[DuckDBPyConnection]:
    """A transaction of its own, which commits whatever becomes of dbt's."""
    with connection.cursor() as cursor:
        cursor.begin()
        yield cursor
        cursor.commit()


class Registry:
    def __init__(self, connection: DuckDBPyConnection) -> None:
        self._connection = connection

    def prepare(self, forgotten: Sequence[str]) -> None:
        """Create the registry in a new warehouse, and refuse one from a later release."""
        with transaction(self._connection) as cursor:
            cursor.execute(_TABLES)
            if found := cursor.execute("from registry.format").fetchone():
                check_format(found[0])
            else:
                cursor.execute("insert into registry.format values (?)", [FORMAT_VERSION])
            cursor.execute(
                "insert into registry.forgotten "
                "select unnest(?::varchar[]) except from registry.forgotten",
                [forgotten],
            )

    def add(self, version: Version, folds: Mapping[str, int], activate_because: str | None) -> str:
        """Store a version whole or not at all, with the fold of each patient it was trained on."""
        with transaction(self._connection) as cursor:
            # Issued scores can name a version that an older backup lacks; no name is used twice.
            ((number,),) = cursor.execute(
                """
                select coalesce(max(split_part(model_version, '-', 2)::integer), 0) + 1
                from (
                    select task, model_version from registry.versions
                    union select task, model_version from registry.issued_scores
                )
                where task = ?
                """,
                [version.task],
            ).fetchall()
            name = f"{version.task}-{number}"
            cursor.execute(
                "insert into registry.versions values (?, ?, ?, timezone('UTC', now()), ?, ?)",
                [version.task, name, number, version.champion, json.dumps(version.record)],
            )
            for model, files in version.files.items():
                cursor.executemany(
                    "insert into registry.files values (?, ?, ?, ?)",
                    [[name, model, file, content] for file, content in files.items()],
                )
            cursor.register("folds", pa.table([list(folds), list(folds.values())], ["id", "fold"]))
            cursor.execute("insert into registry.patients select ?, id, fold from folds", [name])
            if activate_because:
                self._activate(cursor, version.task, name, activate_because)
        return name

    def activate(self, version: Version, reason: str) -> None:
        with transaction(self._connection) as cursor:
            self._activate(cursor, version.task, version.name, reason)

    def names(self, task: str) -> list[str]:
        query = "select model_version from registry.versions where task = ? order by number"
        return [name for (name,) in self._rows(query, task)]

    def activations(self, task: str) -> list[tuple[str, str]]:
        """Each version that was put in use, with the reason, oldest first."""
        return self._rows(
            "select model_version, reason from registry.activations where task = ? order by number",
            task,
        )

    def active(self, task: str) -> Version | None:
        activations = self.activations(task)
        return self.version(activations[-1][0]) if activations else None

    def version(self, name: str) -> Version:
        """A version without its files."""
        found = self._rows(
            "select task, champion, record, created_at from registry.versions "
            "where model_version = ?",
            name,
        )
        if not found:
            raise WardcastError(f"There is no model version {name}. See `wardcast models list`.")
        task, champion, record, created_at = found[0]
        return Version(task, champion, json.loads(record), name, created_at)

    def files(self, version: str, model: str) -> dict[str, bytes]:
        return dict(
            self._rows(
                "select name, content from registry.files where model_version = ? and model = ?",
                version,
                model,
            )
        )

    def findings(self, version: str, table: str) -> dict[str, pd.DataFrame]:
        """One table of findings from each model of a version that has it."""
        found = self._rows(
            "select model, content from registry.files where model_version = ? and name = ?",
            version,
            FINDINGS + table,
        )
        return {model: pd.read_parquet(io.BytesIO(content)) for model, content in sorted(found)}

    def folds(self, version: str) -> dict[str, int]:
        return dict(
            self._rows(
                "select patient_id, fold from registry.patients where model_version = ?", version
            )
        )

    def _rows(self, query: str, *parameters: str) -> list[Any]:
        # A new cursor sees what was committed after dbt opened its own transaction.
        with self._connection.cursor() as cursor:
            return cursor.execute(query, parameters).fetchall()

    @staticmethod
    def _activate(cursor: DuckDBPyConnection, task: str, name: str, reason: str) -> None:
        cursor.execute(
            """
            insert into registry.activations
            select $task, count(*) + 1, $name, timezone('UTC', now()), $reason
            from registry.activations where task = $task
            """,
            {"task": task, "name": name, "reason": reason},
        )
