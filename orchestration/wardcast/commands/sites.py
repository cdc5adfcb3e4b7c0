"""Making and checking a site."""

from pathlib import Path
from typing import Any

import click

from wardcast.commands.options import FOLDER, set_option, site_option
from wardcast.dbt_runner import run_dbt
from wardcast.errors import WardcastError
from wardcast.site import Site


@click.command()
@click.argument("folder", type=FOLDER)
@click.option(
    "--source",
    type=click.Choice(["contract", "mimic3", "mimic4", "challenge2019"]),
    default="contract",
    show_default=True,
    help="The layout of the data.",
)
@click.option("--data", type=click.Path(path_type=Path), required=True, help="Where the data is.")
@click.option(
    "--engine",
    type=click.Choice(["duckdb", "spark"]),
    default="duckdb",
    show_default=True,
    help="What builds and holds the tables.",
)
@set_option
def init(folder: Path, source: str, data: Path, engine: str, settings: dict[str, Any]) -> None:
    """Make a site in FOLDER, which `dbt run` then refreshes."""
    Site.create(folder, source, data, settings, engine)
    click.echo(f"Made a site in {folder}. Run `dbt run` there to build it.")


@click.command(context_settings={"ignore_unknown_options": True})
@click.argument("dbt_options", nargs=-1, type=click.UNPROCESSED)
@site_option
def run(dbt_options: tuple[str, ...], site: Site) -> None:
    """Refresh a site, on either engine. Other options, such as --select, go to `dbt run`."""
    raise SystemExit(run_dbt(site, "run", *dbt_options, cwd=site.folder).returncode)


@click.command()
@click.argument("folder", type=FOLDER, default="demo")
@click.option("--admissions", type=click.IntRange(min=30), default=3000, show_default=True)
@click.option("--seed", type=click.IntRange(min=0), default=0, show_default=True)
@set_option
def demo(folder: Path, admissions: int, seed: int, settings: dict[str, Any]) -> None:
    """Simulate a hospital in FOLDER, build its site and show who is most at risk."""
    from wardcast.demo import run_demo

    run_demo(folder, admissions, seed, settings)


@click.command()
@click.argument("folder", type=FOLDER, default=".")
def check(folder: Path) -> None:
    """Show what a run would make of the input of the site in FOLDER, without building it."""
    from wardcast.check import check_site

    site = Site.at(folder)
    if site.is_on_spark:
        raise WardcastError(
            "A Spark site has no trial run. `wardcast run --select +data_quality +input_gate` "
            "checks its input, and publishes nothing."
        )
    click.echo(check_site(site))


@click.command()
@click.argument("folder", type=FOLDER, default=".")
def relink(folder: Path) -> None:
    """Point the site in FOLDER at this installation of wardcast."""
    Site.at(folder).link_package()
    click.echo("The site now uses this installation.")
