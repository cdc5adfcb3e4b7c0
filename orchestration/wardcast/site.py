"""A site: the user's own folder of settings, overrides, warehouse and publications."""

import shutil
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import yaml
from filelock import BaseFileLock, FileLock, Timeout

from wardcast.errors import WardcastError
from wardcast.paths import DBT_PROJECT, PACKAGE
from wardcast.settings import Settings, check_settings, default_settings, nearest_setting


@dataclass(frozen=True)
class Site:
    folder: Path

    @classmethod
    def at(cls, folder: Path) -> "Site":
        """The existing site in a folder."""
        if not (folder / "dbt_project.yml").is_file():
            raise WardcastError(f"{folder} is not a site. Make one with `wardcast init`.")
        return cls(folder.resolve())

    @classmethod
    def create(
        cls, folder: Path, source: str, data: Path, settings: Settings, engine: str = "duckdb"
    ) -> "Site":
        given = {"source": source, "data_path": data, **settings}
        site_vars = {
            name: _path_var(value) if isinstance(value, Path) else value
            for name, value in given.items()
        }
        check_settings(site_vars)
        if not data.exists():
            raise WardcastError(f"There is no data at {data}.")
        templates = [PACKAGE / "site_template"]
        if engine == "spark":
            check_spark_can_run(site_vars)
            templates.append(PACKAGE / "spark" / "site_template")
        names = [entry.name for template in templates for entry in template.iterdir()]
        for name in [*names, "warehouse.duckdb"]:
            if (folder / name).exists():
                raise WardcastError(
                    f"{folder} already holds {name}. Choose a new folder, or change an existing "
                    "site's settings in its dbt_project.yml."
                )
        site = cls(folder.resolve())
        for template in templates:
            shutil.copytree(template, folder, dirs_exist_ok=True, copy_function=shutil.copyfile)
        folder.chmod(0o700)
        site.dictionaries.mkdir(exist_ok=True)
        with (folder / "dbt_project.yml").open("a", encoding="utf-8") as project:
            yaml.safe_dump({"vars": site_vars}, project, sort_keys=False, allow_unicode=True)
        site.link_package()
        return site

    @property
    def warehouse(self) -> Path:
        return self.folder / "warehouse.duckdb"

    @property
    def spark_file(self) -> Path:
        return self.folder / "spark.yml"

    @property
    def is_on_spark(self) -> bool:
        return self.spark_file.exists()

    @property
    def published(self) -> Path:
        return self.folder / "published"

    @property
    def publications(self) -> Path:
        return self.folder / "publications"

    def lock(self) -> BaseFileLock:
        """Take the site for this process, until the lock is released or the process ends."""
        lock = FileLock(self.folder / ".lock", mode=0o600, thread_local=False)
        try:
            lock.acquire(blocking=False)
        except Timeout:
            raise WardcastError(
                f"Another run is using the site {self.folder}. Try again when it has finished."
            ) from None
        return lock

    @property
    def dictionaries(self) -> Path:
        return self.folder / "dictionaries"

    @property
    def _package_link(self) -> Path:
        return self.folder / "dbt_packages" / "wardcast"

    def own_vars(self) -> dict[str, Any]:
        project = yaml.safe_load((self.folder / "dbt_project.yml").read_text(encoding="utf-8"))
        return project.get("vars") or {}

    @property
    def forgotten_file(self) -> Path:
        return self.folder / "forgotten.txt"

    def forgotten(self) -> list[str]:
        """Digests of forgotten patients, kept outside the warehouse so as to outlive it."""
        file = self.forgotten_file
        return file.read_text(encoding="utf-8").split() if file.exists() else []

    def link_package(self) -> None:
        """Point the site at the installed dbt project."""
        self._package_link.parent.mkdir(exist_ok=True)
        self._package_link.unlink(missing_ok=True)
        self._package_link.symlink_to(DBT_PROJECT, target_is_directory=True)

    def check(self) -> None:
        """Refuse to run with another installation's SQL, or with a misspelt setting."""
        if self._package_link.resolve() != DBT_PROJECT:
            raise WardcastError(
                "This site is linked to another installation of wardcast than the one running. "
                f"Run `wardcast relink {self.folder}`."
            )
        # A site's own models may have vars too, so only near misses are taken for mistakes.
        for name in self.own_vars().keys() - default_settings().keys():
            if nearest := nearest_setting(name, cutoff=0.85):
                raise WardcastError(f"There is no setting called {name}. Did you mean {nearest}?")


def check_spark_can_run(settings: Settings) -> None:
    if not (find_spec("pyspark") and find_spec("dbt.adapters.spark")):
        raise WardcastError("Spark is not installed. Install wardcast with its extra: .[spark]")
    if settings["source"] != "contract" or settings.get("monitor_path"):
        raise WardcastError(
            "A Spark site reads the contract's tables. The other sources, and monitor_path, need "
            "a DuckDB site."
        )


def _path_var(path: Path) -> str:
    """dbt reads every var as a template, and a path must stay a path."""
    text = str(path.resolve())
    return "{% raw %}" + text + "{% endraw %}" if "{" in text else text
