"""Arguments and options that several commands share."""

from pathlib import Path
from typing import Any

import click
import yaml

from wardcast.site import Site

FOLDER = click.Path(file_okay=False, path_type=Path)
FILE = click.Path(dir_okay=False, path_type=Path)


def _parse_settings(_: click.Context, __: click.Parameter, pairs: list[str]) -> dict[str, Any]:
    settings = {}
    for pair in pairs:
        name, equals, text = pair.partition("=")
        if not equals:
            raise click.BadParameter(f"write {pair!r} as NAME=VALUE.")
        try:
            value = yaml.safe_load(text)
        except (yaml.YAMLError, ValueError):
            value = text
        is_path = name.strip().endswith("_path") and text
        settings[name.strip()] = Path(text).expanduser() if is_path else value
    return settings


set_option = click.option(
    "--set",
    "settings",
    multiple=True,
    metavar="NAME=VALUE",
    callback=_parse_settings,
    help="A setting. May be repeated.",
)

site_option = click.option(
    "--site",
    type=FOLDER,
    default=".",
    callback=lambda _, __, folder: Site.at(folder),
    help="The site's folder. The default is the current one.",
)
