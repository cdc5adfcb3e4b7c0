"""Governing a site's stored models."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING

import click

from wardcast.commands.options import FILE, FOLDER, site_option
from wardcast.site import Site

if TYPE_CHECKING:
    from wardcast.registry import Registry

_TASK = click.Choice(["icu", "cdi"])
_LISTED = ["model_version", "state", "origin", "champion", "champion_auroc", "data_as_of"]


@contextmanager
def _registry(site: Site) -> Iterator["Registry"]:
    from wardcast.operations.session import open_warehouse
    from wardcast.registry import Registry

    with open_warehouse(site) as connection:
        yield Registry(connection)


def _now_in_use(name: str) -> None:
    click.echo(f"{name} is in use. Run `dbt run` to publish its scores.")


@click.group(invoke_without_command=True)
@click.option("--site", "folder", type=FOLDER, default=".", help="The site's folder.")
@click.pass_context
def models(context: click.Context, folder: Path) -> None:
    """List, promote, roll back, export, import and recalibrate model versions."""
    context.default_map = {name: {"site": folder} for name in models.commands}
    if not context.invoked_subcommand:
        context.invoke(list_versions, site=Site.at(folder))


@models.command("list")
@site_option
def list_versions(site: Site) -> None:
    """List the stored versions."""
    from wardcast.operations.versions import describe_versions

    with _registry(site) as registry:
        found = describe_versions(registry)
    click.echo(found[_LISTED].round(4).to_string(index=False) if len(found) else "No models yet.")


@models.command()
@click.argument("version")
@site_option
def promote(version: str, site: Site) -> None:
    """Put VERSION in use."""
    from wardcast.operations.versions import promote

    with _registry(site) as registry:
        promote(registry, version)
    _now_in_use(version)


@models.command()
@click.argument("task", type=_TASK)
@site_option
def rollback(task: str, site: Site) -> None:
    """Go back to the version that TASK used before."""
    from wardcast.operations.versions import roll_back

    with _registry(site) as registry:
        _now_in_use(roll_back(registry, task))


@models.command()
@click.argument("version")
@click.argument("file", type=FILE)
@site_option
def export(version: str, file: Path, site: Site) -> None:
    """Write VERSION to FILE, for another site to import."""
    from wardcast.operations.versions import export_version

    with _registry(site) as registry:
        export_version(registry, version, file)
    click.echo(f"Wrote {file}.")


@models.command("import")
@click.argument("file", type=FILE)
@site_option
def import_(file: Path, site: Site) -> None:
    """Store the version that another site exported to FILE."""
    from wardcast.operations.versions import import_version

    with _registry(site) as registry:
        name, is_in_use = import_version(registry, file)
    click.echo("An imported model raises no alert until it is recalibrated or has a threshold.")
    if is_in_use:
        _now_in_use(name)
    else:
        click.echo(f"Stored as the challenger {name}. `wardcast models promote {name}` uses it.")


@models.command()
@click.argument("task", type=_TASK)
@click.option("--since", type=click.DateTime(), help="Calibrate on rows from this time on.")
@site_option
def recalibrate(task: str, since: datetime | None, site: Site) -> None:
    """Fit the risks of TASK's version to this site's training patients."""
    from wardcast.operations.recalibration import recalibrate
    from wardcast.operations.session import open_warehouse
    from wardcast.stages.engine import open_engine

    with open_warehouse(site) as connection, open_engine(site, connection) as engine:
        _now_in_use(recalibrate(engine, task, since))
