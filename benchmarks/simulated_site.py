"""A throwaway site on a simulated hospital, for benchmarks that start from a built warehouse."""

import subprocess
from pathlib import Path

from wardcast.dbt_runner import run_dbt
from wardcast.simulator import Hospital, simulate
from wardcast.site import Site


def build_site(folder: Path, hospital: Hospital, *models: str) -> Site:
    """Simulate the hospital, and run these models and their parents."""
    simulate(folder / "data", hospital)
    site = Site.create(folder / "site", "contract", folder / "data", {})
    selection = [f"+{model}" for model in models]
    result = run_dbt(site, "run", "--select", *selection, stdout=subprocess.PIPE)
    if result.returncode:
        raise SystemExit(result.stdout)
    return site
