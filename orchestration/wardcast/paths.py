"""Where the installed package keeps its files."""

from pathlib import Path

PACKAGE = Path(__file__).resolve().parent
# A wheel holds the dbt project inside the package; a checkout holds it at its root.
DBT_PROJECT = (
    PACKAGE / "dbt_project"
    if (PACKAGE / "dbt_project").is_dir()
    else PACKAGE.parents[1] / "dbt_project"
)

# A data folder that holds this file is simulated, and every figure from it says so.
MARKER_FILE = "SIMULATED.txt"
