"""How long users wait at each interface: SQL, the feature store, the command line and dbt.

A given site is only read: commands run on a copy of it, which is first brought up to date.
"""

import argparse
import shutil
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb
import pandas as pd

from benchmarks.dbt_runs import empty_project
from tests.conftest import QUICK_SETTINGS
from wardcast.dbt_runner import dbt_command
from wardcast.publishing.files import DATABASE
from wardcast.simulator import Hospital, simulate
from wardcast.site import Site
from wardcast_features import FeatureStore

Timings = Iterator[tuple[str, list[float]]]

QUERIES = {
    "worklist": "from marts.worklist order by cdi_risk desc",
    "monthly rates": """
        from marts.infection_rates
        where measure = 'hospital_onset_cdi' and level = 'hospital_month' order by month""",
}
PATIENT_QUERIES = {
    "one patient's scores": """
        select 'icu' as task, landmark_at as scored_at, risk from marts.icu_risk
        where patient_id = $patient and is_champion
        union all
        select 'cdi', scored_at, risk from marts.cdi_risk
        where patient_id = $patient and is_champion
        order by scored_at""",
    "one patient's readings": """
        from features.concept_values where patient_id = $patient order by known_at""",
}
FEATURES = ["wbc", "creatinine", "wbc__lag_1", "heart_rate_mean_24h"]
HEAVY = ("torch", "dbt")


def seconds(work: Callable[[], object], repeats: int = 1) -> list[float]:
    taken = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        taken.append(time.perf_counter() - start)
    return taken


def ask(site: Site, sql: str, **parameters: str) -> pd.DataFrame:
    """From a fresh connection, which has nothing cached."""
    with duckdb.connect(site.published / DATABASE, read_only=True) as connection:
        return connection.execute(sql, parameters).df()


def call(*command: str | Path) -> str:
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    if result.returncode:
        raise SystemExit((result.stdout + result.stderr)[-3000:])
    return result.stdout


def sql_timings(site: Site) -> Timings:
    for name, sql in QUERIES.items():
        yield name, seconds(partial(ask, site, sql), 9)
    scored = "select patient_id from marts.icu_risk union select patient_id from marts.worklist"
    patients = ask(site, f"from ({scored}) order by hash(patient_id) limit 9")["patient_id"]
    for name, sql in PATIENT_QUERIES.items():
        yield name, [seconds(partial(ask, site, sql, patient=one))[0] for one in patients]


def store_timings(site: Site) -> Timings:
    store = FeatureStore(site.folder)
    requests = ask(
        site,
        "select patient_id, scored_at as event_timestamp from features.cdi_days "
        "order by hash(patient_id, scored_at) limit 100000",
    )
    calls = {
        "list_features": store.list_features,
        "describe": partial(store.describe, "wbc"),
        "table, counted": lambda: store.table("icu_landmarks").count().execute(),
        "latest_features": partial(store.latest_features, FEATURES),
        "historical_features, 1": partial(store.historical_features, requests[:1], FEATURES),
        f"historical_features, {len(requests):,}": partial(
            store.historical_features, requests, FEATURES
        ),
    }
    for name, work in calls.items():
        yield name, seconds(work, 3)
    for task in ("icu", "cdi"):
        yield f"training_matrix, {task}", seconds(partial(store.training_matrix, task))


def import_timings() -> Timings:
    starts = {
        "wardcast --help": "from wardcast.cli import main; main(['--help'], standalone_mode=False)",
        "import wardcast_features": "import wardcast_features",
    }
    refuse_heavy = f"import sys; sys.exit(' '.join(sys.modules.keys() & {HEAVY}) or None)"
    for name, code in starts.items():
        work = partial(call, sys.executable, "-c", f"{code}; {refuse_heavy}")
        yield f"{name}, without torch or dbt", seconds(work, 3)


def command_timings(site: Site, scratch: Path) -> Timings:
    wardcast = partial(call, sys.executable, "-m", "wardcast")
    commands = {
        "check": ["check", site.folder],
        "models list": ["models", "list", "--site", site.folder],
        "backup": ["backup", scratch / "backup.zip", "--site", site.folder],
    }
    for name, arguments in commands.items():
        yield f"wardcast {name}", seconds(partial(wardcast, *arguments))


def refresh_timings(site: Site, scratch: Path, repeats: int) -> Timings:
    """Both projects have been run before, so dbt has parsed them."""

    def refresh() -> None:
        if "Nothing new to publish" not in call(*dbt_command(site, "run")):
            raise SystemExit("The site found something new.")

    yield "dbt run, nothing new", seconds(refresh, repeats)
    run_empty = partial(call, *dbt_command(empty_project(site, scratch / "empty"), "run"))
    run_empty()
    yield "dbt run, as many empty models", seconds(run_empty, repeats)


def working_site(given: Site | None, scratch: Path) -> Site:
    if given:
        site = Site(shutil.copytree(given.folder, scratch / "site", symlinks=True))
        site.link_package()
    else:
        simulate(scratch / "data", Hospital(1300, seed=3, icu_share=0.6, cdi_rate_ratio=12))
        site = Site.create(scratch / "site", "contract", scratch / "data", QUICK_SETTINGS)
    call(*dbt_command(site, "run"))
    return site


def show(timings: Timings) -> list[float]:
    """Print each line as it comes, and return the medians."""
    medians = []
    for name, taken in timings:
        medians.append(pd.Series(taken).median())
        print(f"{name:<48}{medians[-1]:>10.3f}{max(taken):>10.3f}", flush=True)
    return medians


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--small", action="store_true", help="a smoke run")
    parser.add_argument("--site", type=Path, help="a built site, in place of a small simulated one")
    parser.add_argument("--published-only", action="store_true", help="run no dbt and no command")
    options = parser.parse_args()
    given = Site.at(options.site) if options.site else None
    with TemporaryDirectory() as folder:
        scratch = Path(folder)
        site = given if given and options.published_only else working_site(given, scratch)
        ((readings,),) = ask(site, "select count(*) from features.concept_values").to_numpy()
        print(f"{f'Seconds, with {readings:,} readings':<48}{'median':>10}{'slowest':>10}")
        for timings in (sql_timings(site), store_timings(site), import_timings()):
            show(timings)
        if not options.published_only:
            show(command_timings(site, scratch))
            ours, empty = show(refresh_timings(site, scratch, 1 if options.small else 3))
            print(f"A run with nothing new takes {ours / empty:.2f} times dbt's own cost.")


if __name__ == "__main__":
    main()
