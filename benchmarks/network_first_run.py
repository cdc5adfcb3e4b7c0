"""Time and peak memory of a first `dbt run` with default settings, on 5,000 monitored stays."""

import argparse
import resource
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from benchmarks.network_gain import SMALL
from tests.sites import make_site, query
from wardcast.dbt_runner import run_dbt
from wardcast.simulator import Hospital, simulate
from wardcast.site import Site


def first_run(site: Site) -> str:
    """Runs in a process of its own, whose only child is dbt, and lets dbt show its progress."""
    started = time.perf_counter()
    run_dbt(site, "run").check_returncode()
    minutes, used = (
        (time.perf_counter() - started) / 60,
        resource.getrusage(resource.RUSAGE_CHILDREN),
    )
    return (
        f"{minutes:.1f} minutes, {(used.ru_utime + used.ru_stime) / 60:.1f} CPU minutes, "
        f"peak memory {used.ru_maxrss / 2**20:.2f} GiB"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--small", action="store_true")
    small = parser.parse_args().small
    settings = {**SMALL, "min_training_events": 20} if small else {}
    hospital = Hospital(admissions=600 if small else 5000, seed=7302, icu_share=1)
    with (
        tempfile.TemporaryDirectory() as scratch,
        ProcessPoolExecutor(1, max_tasks_per_child=1) as processes,
    ):
        summary = processes.submit(simulate, Path(scratch, "data"), hospital).result()
        site = make_site(Path(scratch, "site"), Path(scratch, "data"), **settings)
        cost = processes.submit(first_run, site).result()
        performance = query(
            site,
            "select model, split, estimate, lower, upper from marts.model_performance "
            "where task = 'icu' and metric = 'auroc_global' order by all",
        )
    print(
        f"Simulated: {summary.icu_stays} ICU stays, {summary.icu_infections} infections, "
        f"{summary.rows['monitor_vitals']:,} monitor rows. First run: {cost}"
    )
    print(performance.round(3).to_string(index=False))


if __name__ == "__main__":
    main()
