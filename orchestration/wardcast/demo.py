"""A simulated hospital, its site and its first refresh, in one step."""

from pathlib import Path

import click
import duckdb

from wardcast.dbt_runner import run_dbt
from wardcast.errors import WardcastError
from wardcast.settings import Settings, check_settings
from wardcast.simulator import MARKER_FILE, Hospital, simulate
from wardcast.site import Site

# A smaller network than a real site's, to train in a minute on two cores.
_SETTINGS = {"cnn_filters": 32, "cnn_max_epochs": 10}
# Several times the usual rate, so that so small a hospital has cases to learn from.
_CDI_RATE_RATIO = 8

_HIGHEST_RISK = """
select patient_id as patient, unit, bed, format('{{:.1f}}%', 100 * {task}_risk) as risk,
    split_part({task}_reasons, '; ', 1) as "leading reason"
from marts.worklist
where {task}_risk is not null
order by {task}_risk desc
limit 5
"""
_ACCURACY = """
select task, model, format('{:.2f} ({:.2f} to {:.2f})', estimate, lower, upper) as "AUROC (95%)"
from marts.model_performance
where split = 'test' and metric = if(task = 'icu', 'auroc_global', 'auroc')
order by task desc, estimate desc
"""


def run_demo(folder: Path, admissions: int, seed: int, settings: Settings) -> None:
    data = folder / "data"
    if (data / MARKER_FILE).exists() and (folder / "dbt_project.yml").exists():
        click.echo(f"{folder} already holds a demo; refreshing it as it was made.")
        site = Site.at(folder)
        site.link_package()
    elif folder.exists() and any(folder.iterdir()):
        raise WardcastError(f"{folder} is not empty. Give the demo a new folder.")
    else:
        check_settings(settings)
        click.echo(f"Simulating a hospital with {admissions:,} admissions.")
        simulate(data, Hospital(admissions=admissions, seed=seed, cdi_rate_ratio=_CDI_RATE_RATIO))
        site = Site.create(folder, "contract", data, {**_SETTINGS, **settings})
    if run_dbt(site, "run").returncode:
        raise WardcastError("The refresh failed. dbt's messages above say why.")
    _show_results(site)


def _show_results(site: Site) -> None:
    sections = {
        "Highest risk of ICU-acquired infection": _HIGHEST_RISK.format(task="icu"),
        "Highest risk of C. difficile": _HIGHEST_RISK.format(task="cdi"),
        "Accuracy on patients left out of training": _ACCURACY,
    }
    with duckdb.connect(site.published / "wardcast.duckdb", read_only=True) as published:
        for title, query in sections.items():
            rows = published.sql(query).df()
            click.secho(f"\n{title} (simulated)", bold=True)
            click.echo(rows.to_string(index=False) if len(rows) else "No model was trained.")
    click.echo(
        f"\nReport:    {site.published / 'index.html'}"
        f"\nDatabase:  {site.published / 'wardcast.duckdb'} (the same tables are there as Parquet)"
        f"\nRefresh:   run `dbt run` in {site.folder}"
    )
