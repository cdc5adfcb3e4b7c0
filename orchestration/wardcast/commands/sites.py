"""Making and checking a site."""

from pathlib import Path
from typing import Any

import click

from wardcast.commands.options import FOLDER, set_option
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
@set_option
def init(folder: Path, source: str, data: Path, settings: dict[str, Any]) -> None:
    """Make a site in FOLDER, which `dbt run` then refreshes."""
    Site.create(folder, source, data, settings)
    click.echo(f"Made a site in {folder}. Run `dbt run` there to build it.")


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

    click.echo(check_site(Site.at(folder)))


@click.command()
@click.argument("folder", type=FOLDER, default=".")
def relink(folder: Path) -> None:
    """Point the site in FOLDER at this installation of wardcast."""
    Site.at(folder).link_package()
    click.echo("The site now uses this installation.")
