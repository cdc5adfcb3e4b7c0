"""A Spark site's file spark.yml."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import yaml

from wardcast.errors import WardcastError
from wardcast.site import Site
from wardcast_features.spark import LOOPBACK, QUIET

PATTERN_SIGNS = re.compile(r"[][{}*?\\]")

_KINDS = {"master": str, "storage": str, "tables": dict, "properties": dict}
_DEFAULTS = {
    **QUIET,
    "spark.hadoop.fs.permissions.umask-mode": "077",
    # Bounds the stays that an executor scores at once.
    "spark.sql.execution.arrow.maxBytesPerBatch": "64m",
}
# Other values would change results, or let dbt drop tables of a catalog that is not the site's.
_FIXED = {
    "spark.sql.session.timeZone": "UTC",
    "spark.sql.ansi.enabled": "true",
    "spark.sql.timestampType": "TIMESTAMP_LTZ",
    "spark.sql.parser.escapedStringLiterals": "false",
    "spark.sql.parquet.outputTimestampType": "TIMESTAMP_MICROS",
    "spark.sql.catalogImplementation": "in-memory",
    "spark.sql.defaultCatalog": "spark_catalog",
    "spark.sql.catalog.spark_catalog": "builtin",
}


@dataclass(frozen=True)
class SparkConfig:
    master: str
    storage: str
    tables: Mapping[str, str]
    properties: Mapping[str, str]

    @classmethod
    def of(cls, site: Site) -> "SparkConfig":
        given = _read(site)
        master = given.get("master", "local[*]")
        is_local = master.partition("[")[0] == "local"
        if not is_local and "storage" not in given:
            raise WardcastError(
                "On a cluster, spark.yml needs `storage`: a folder that every executor can reach."
            )
        own = {str(name): _text(value) for name, value in given.get("properties", {}).items()}
        for name, value in _FIXED.items():
            if own.get(name, value) != value:
                raise WardcastError(f"wardcast needs {name} = {value}. Remove it from spark.yml.")
        storage = given.get("storage", "spark")
        storage = storage.rstrip("/") if "://" in storage else f"file:{site.folder / storage}"
        if PATTERN_SIGNS.search(storage):
            raise WardcastError(
                f"Spark would take the brackets or stars in {storage} for a pattern. In spark.yml, "
                "set `storage` to a folder without them."
            )
        local = {**LOOPBACK, "spark.local.dir": str(scratch_folder(site))}
        return cls(
            master,
            storage,
            {name: str(table) for name, table in given.get("tables", {}).items()},
            {**_DEFAULTS, **(local if is_local else {}), **own, **_FIXED},
        )


def scratch_folder(site: Site) -> Path:
    return site.folder / "target" / "spark"


def _read(site: Site) -> dict:
    try:
        given = yaml.safe_load(site.spark_file.read_text(encoding="utf-8")) or {}
    except yaml.YAMLError:
        # The parser's message quotes the line, which may hold a password.
        given = None
    if not isinstance(given, dict):
        raise WardcastError(f"{site.spark_file} is not a YAML mapping. See docs/spark.md.")
    for name, value in given.items():
        if name not in _KINDS:
            raise WardcastError(f"spark.yml has {name}, which is none of {', '.join(_KINDS)}.")
        if not isinstance(value, _KINDS[name] | None):
            expected = "text" if _KINDS[name] is str else "lines of NAME: VALUE"
            raise WardcastError(f"In spark.yml, {name} must be {expected}.")
    return {name: value for name, value in given.items() if value}


def _text(value: object) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)
