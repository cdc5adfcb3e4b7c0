"""Saving, restoring and erasing what a site stores."""

from pathlib import Path

import click

from wardcast.commands.options import FILE, site_option
from wardcast.site import Site


@click.command()
@click.argument("file", type=FILE)
@site_option
def backup(file: Path, site: Site) -> None:
    """Save the site's models and issued scores to FILE."""
    from wardcast.operations.backup import back_up

    back_up(site, file)
    click.echo(f"Saved {file}. It holds patient identifiers and their scores.")


@click.command()
@click.argument("file", type=FILE)
@click.option("--replace", is_flag=True, help="Discard the models that the site has.")
@site_option
def restore(file: Path, replace: bool, site: Site) -> None:
    """Restore the site's models and issued scores from FILE."""
    from wardcast.operations.backup import restore

    restore(site, file, replace)
    click.echo("Restored. Run `dbt run` to publish from it.")


@click.command()
@click.argument("patient")
@site_option
def forget(patient: str, site: Site) -> None:
    """Remove PATIENT from all that the site stores, and from every later feed."""
    from wardcast.operations.forget import forget

    if rows := forget(site, patient.strip()):
        click.echo(f"Removed {rows:,} rows. Later feeds will not restore the patient.")
    else:
        click.echo("The site held no row of this patient. Later feeds will not add them.")
    if site.is_on_spark:
        click.echo("Spark's tables are all deleted. Run `wardcast run` to build them again.")
