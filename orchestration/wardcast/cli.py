"""The `wardcast` command."""

from typing import Any

import click

from wardcast.commands.models import models
from wardcast.commands.records import backup, forget, restore
from wardcast.commands.sites import check, demo, init, relink, run
from wardcast.errors import WardcastError


class _PlainErrors(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except (WardcastError, OSError) as error:
            raise click.ClickException(str(error)) from None


@click.group(
    cls=_PlainErrors, commands=[init, run, demo, check, relink, models, backup, restore, forget]
)
@click.version_option(package_name="wardcast")
def main() -> None:
    """Predict hospital-acquired infection with dbt and DuckDB."""
