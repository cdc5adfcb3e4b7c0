"""Checking a site's input without building the site."""

import re
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb

from wardcast.dbt_runner import run_dbt
from wardcast.errors import WardcastError
from wardcast.site import Site

_SHOWN_NAMES = 15


def check_site(site: Site) -> str:
    """The data quality findings as text. Raises WardcastError if the input would stop a run."""
    with TemporaryDirectory(prefix=".check-", dir=site.folder) as folder:
        trial = _stand_in(site, Path(folder))
        result = run_dbt(
            trial,
            *("--quiet", "--no-use-colors", "run", "--select", "+int_findings", "+input_gate"),
            cwd=site.folder,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
        )
        findings = _findings(trial)
    if result.returncode:
        # The rows themselves went with the stand-in's warehouse.
        problem = re.sub(r"(?m)^\d\d:\d\d:\d\d  |^.*rows_set_aside.*$", "", result.stdout)
        raise WardcastError(f"The input would stop a run.\n\n{findings}\n\n{problem.strip()}")
    return f"{findings}\n\nThe input can be built."


def _stand_in(site: Site, folder: Path) -> Site:
    """A site with the same settings, dictionaries and models, and a warehouse of its own."""
    written = (site.warehouse.name, site.published.name, site.publications.name, "target", "logs")
    for entry in site.folder.iterdir():
        if entry.name not in written and not entry.name.startswith((".", site.warehouse.name)):
            (folder / entry.name).symlink_to(entry)
    return Site(folder)


def _findings(site: Site) -> str:
    if not site.warehouse.exists():
        return ""
    with duckdb.connect(site.warehouse, read_only=True) as connection:
        built = "from duckdb_tables() where table_name = 'int_findings'"
        if not connection.sql(built).fetchall():
            return ""
        # A dictionary may lack thousands of names, and the commonest are the ones to add.
        rows = connection.sql(f"""
            select source_table, status, sum(row_count) as rows_found,
                concat_ws(': ', finding, if(place <= {_SHOWN_NAMES}, unmapped_name[:80], null))
                    as named_finding,
                cure
            from (
                select *, row_number() over (
                    partition by source_table, finding order by row_count desc, unmapped_name
                ) as place
                from intermediate.int_findings
            )
            group by source_table, status, named_finding, cure
            order by source_table, status <> 'used', status, rows_found desc, named_finding
        """).fetchall()
    lines, shown = [], None
    for table, status, count, finding, cure in rows:
        if table != shown:
            lines.append(shown := table)
        lines.append(f"  {count:>13,}  {status:<9}  {finding}" + (f". {cure}" if cure else ""))
    return "\n".join(lines)
