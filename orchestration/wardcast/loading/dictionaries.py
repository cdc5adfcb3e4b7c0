"""Dictionaries: the package's rows, with the site's own in their place by key."""

from duckdb import DuckDBPyConnection

from wardcast.errors import WardcastError
from wardcast.loading.files import File, find_files
from wardcast.loading.tables import Table
from wardcast.paths import DBT_PROJECT
from wardcast.site import Site
from wardcast.sql import identifier

_IS_SITES = "starts_with(_file, 'dictionaries/')"


def dictionary_files(table: Table, site: Site) -> list[File]:
    return [
        *find_files(DBT_PROJECT / "dictionaries", table.path, root=DBT_PROJECT.parent),
        *find_files(site.dictionaries, table.path, root=site.folder),
    ]


def create_dictionary(connection: DuckDBPyConnection, table: Table, rows: str) -> None:
    """Check the rows of all its files, and merge them."""
    names = [identifier(column.name) for column in table.columns]
    key = [identifier(name) for name in table.key] or names
    empty = " ".join(
        f"when {identifier(column.name)} is null then '{column.name} is empty'"
        for column in table.columns
        if column.required
    )
    distinct_rows = f"select distinct *, {_IS_SITES} as _is_sites from ({rows})"
    for file, entry, problem in connection.execute(f"""
        select _file, concat_ws(', ', {", ".join(key)}), case
            when _unreadable is not null then _unreadable
            {empty}
            when count(*) over (partition by _is_sites, {", ".join(key)}) > 1
                then 'another row has the same {" and ".join(table.key)}'
        end as problem
        from ({distinct_rows}) qualify problem is not null order by all limit 1
    """).fetchall():
        row = f"the row for {entry!r}" if entry else "a row"
        raise WardcastError(f"{file} cannot be used: in {row}, {problem}. Correct or remove it.")
    any_case = ", ".join(f"lower(cast({name} as varchar))" for name in key)
    connection.execute(f"""
        create table {table.relation} as select distinct {", ".join(names)} from ({distinct_rows})
        qualify _is_sites = max(_is_sites) over (partition by {any_case}) order by all
    """)
