"""A hash of all that defines each model, apart from patients' data."""

import re
from collections import defaultdict
from functools import cache
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path

import duckdb
from duckdb import DuckDBPyConnection

from wardcast.hashing import code_digest, digest
from wardcast.paths import DBT_PROJECT
from wardcast.run import Run
from wardcast.site import Site

# What these hold reaches other models through the patients' fingerprints, or not at all.
_COVERED_BY_FINGERPRINTS = re.compile(r"src_\w+|data_clock|settings|patient_fingerprints")


def table_hash(connection: DuckDBPyConnection, relation: str) -> str:
    """The same for tables with the same columns and rows, in whatever order."""
    table = connection.sql(f"from {relation}")
    totals = table.aggregate("count(*), sum(hash(hash(*columns(*))))").fetchall()
    return digest(table.columns, table.types, totals)


@cache
def installation() -> str:
    """Changes with any upgrade of wardcast's Python, or of the engine under it."""
    packages = map(find_spec, ("wardcast", "wardcast_features", "wardcast_models"))
    code = [code_digest(Path(found.origin).parent) for found in packages if found and found.origin]
    return digest(version("wardcast"), duckdb.__version__, code)


def model_signatures(connection: DuckDBPyConnection, site: Site, run: Run) -> dict[str, str]:
    """Each changes with the model's code, the settings and dictionaries it reads, or a parent's."""
    macro_files = [*DBT_PROJECT.glob("macros/**/*.sql"), *site.folder.glob("macros/**/*.sql")]
    macros = "\n".join(path.read_text(encoding="utf-8") for path in sorted(macro_files))
    macro_code: dict[str, str] = defaultdict(str)
    for name, body in re.findall(r"{%-? *macro (\w+)\((.*?)endmacro", macros, re.DOTALL):
        # A dispatched macro is reached through its plain name.
        macro_code[name.split("__")[-1]] += body
    nodes = {node["unique_id"]: node for node in (*run.models, *run.sources)}
    tables_given = connection.sql(
        "select source_table, is_given from raw.input_tables order by all"
    ).fetchall()
    files_read = {
        (schema, table): digest(record)
        for schema, table, *record in connection.sql("from loaded.ledger").fetchall()
    }

    @cache
    def signature(unique_id: str) -> str:
        node = nodes.get(unique_id)
        if node is None:
            return ""
        if node["resource_type"] == "source":
            if node["source_name"] == "dictionaries":
                return table_hash(connection, node["relation_name"])
            return files_read.get((node["schema"], node["identifier"]), "")
        code = _with_macros(node["raw_code"], macro_code)
        settings = {name: value for name, value in run.settings.items() if f"'{name}'" in code}
        parents = [
            signature(parent)
            for parent in sorted(node["depends_on"]["nodes"])
            if not _COVERED_BY_FINGERPRINTS.fullmatch(parent.split(".")[-1])
        ]
        return digest(installation(), tables_given, code, settings, parents)

    return {model["unique_id"]: signature(model["unique_id"]) for model in run.models}


def _with_macros(code: str, macro_code: dict[str, str]) -> str:
    """A model's code, followed by that of every macro that it reaches."""
    reached: set[str] = set()
    while new := set(re.findall(r"(\w+)\(", code)) & macro_code.keys() - reached:
        reached |= new
        code += "".join(macro_code[name] for name in sorted(new))
    return code
