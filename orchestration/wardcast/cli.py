"""The `wardcast` command. Each command imports what it needs, so that `--help` is quick."""

from pathlib import Path
from typing import Any

import click
import yaml

from wardcast.errors import WardcastError
from wardcast.site import Site

_FOLDER = click.Path(file_okay=False, path_type=Path)


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except (WardcastError, OSError) as error:
            raise click.ClickException(str(error)) from None


def _parse_settings(
    _: click.Context, __: click.Parameter, pairs: tuple[str, ...]
) -> dict[str, Any]:
    settings = {}
    for pair in pairs:
        name, equals, text = pair.partition("=")
        if not equals:
            raise click.BadParameter(f"write {pair!r} as NAME=VALUE.")
        try:
            settings[name.strip()] = yaml.safe_load(text)
        except (yaml.YAMLError, ValueError):
            settings[name.strip()] = text
    return settings


_set_option = click.option(
    "--set",
    "settings",
    multiple=True,
    metavar="NAME=VALUE",
    callback=_parse_settings,
    help="A setting. May be repeated.",
)


@click.group(cls=_Commands)
@click.version_option(package_name="wardcast")
def main() -> None:
    """Predict hospital-acquired infection with dbt and DuckDB."""


@main.command()
@click.argument("folder", type=_FOLDER)
@click.option(
    "--source",
    type=click.Choice(["contract", "mimic3", "mimic4", "challenge2019"]),
    default="contract",
    show_default=True,
    help="The layout of the data.",
)
@click.option("--data", type=click.Path(path_type=Path), required=True, help="Where the data is.")
@_set_option
def init(folder: Path, source: str, data: Path, settings: dict[str, Any]) -> None:
    """Make a site in FOLDER, which `dbt run` then refreshes."""
    Site.create(folder, source, data, settings)
    click.echo(f"Made a site in {folder}. Run `dbt run` there to build it.")


@main.command()
@click.argument("folder", type=_FOLDER, default=".")
def relink(folder: Path) -> None:
    """Point the site in FOLDER at this installation of wardcast."""
    Site.at(folder).link_package()
    click.echo("The site now uses this installation.")
