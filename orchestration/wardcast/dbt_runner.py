"""Running dbt on a site from the command line's own commands."""

import subprocess
import sys
from typing import Any

from wardcast.site import Site


def dbt_command(site: Site, *arguments: str) -> list[str]:
    """The command line of this installation's dbt, whichever is first on the path."""
    dbt = [sys.executable, "-c", "from dbt.cli.main import cli; cli(prog_name='dbt')"]
    folder = str(site.folder)
    return [*dbt, *arguments, "--project-dir", folder, "--profiles-dir", folder]


def run_dbt(site: Site, *arguments: str, **options: Any) -> subprocess.CompletedProcess[str]:
    """Run dbt in a process of its own, which frees the warehouse when it ends."""
    return subprocess.run(dbt_command(site, *arguments), text=True, check=False, **options)
