"""Running dbt on a site from the command line's own commands."""

import subprocess
import sys
from typing import Any

from wardcast.site import Site


def run_dbt(site: Site, *arguments: str, **options: Any) -> subprocess.CompletedProcess[str]:
    """Run this installation's dbt in its own process, which frees the warehouse when it ends."""
    folder = str(site.folder)
    dbt = [sys.executable, "-c", "from dbt.cli.main import cli; cli(prog_name='dbt')"]
    command = [*dbt, *arguments, "--project-dir", folder, "--profiles-dir", folder]
    return subprocess.run(command, text=True, check=False, **options)
