"""Kill a refresh at random moments, and fill its disk: what is published must stay whole."""

import argparse
import os
import random
import shutil
import subprocess
import tempfile
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path

import pandas as pd

from tests.crashes import LAST_MODEL_DONE, STARTED, kill_run, whole_publication
from tests.sites import dbt, differing_tables, make_site, query
from wardcast.dbt_runner import run_dbt
from wardcast.simulator import CALENDAR_END, Hospital, cut_feed, simulate

_RISKS = "from marts.icu_risk order by all"
_QUICK = {"min_training_events": 15, "folds": 3, "cnn_filters": 4, "cnn_max_epochs": 1}


class Trial:
    """A small trained site whose feed moves on 8 h whenever the last one has been published."""

    def __init__(self, folder: Path) -> None:
        self.folder, self.hours_left = folder, 8 * 60
        hospital = Hospital(admissions=700, icu_share=1, readings_per_day=10, monitors=False)
        simulate(folder / "all", hospital)
        self.deliver()
        self.site = make_site(folder / "site", folder / "feed", bootstrap_replicates=20, **_QUICK)
        dbt(self.site, "run")
        self.as_of = whole_publication(self.site)
        self.shown = {self.site.published.resolve().name}
        self.deliver()

    def deliver(self) -> None:
        self.hours_left -= 8
        shutil.rmtree(self.folder / "feed", ignore_errors=True)
        at = CALENDAR_END - pd.Timedelta(hours=self.hours_left)
        cut_feed(self.folder / "all", self.folder / "feed", at)

    def look(self) -> str:
        """Check the publication, and that it issued nothing under one that was never shown."""
        before, self.as_of = self.as_of, whole_publication(self.site)
        self.shown.add(self.site.published.resolve().name)
        issued = query(self.site, "select distinct publication from marts.issued_scores", True)
        assert len(issued) and set(issued["publication"]) <= self.shown
        return "previous publication whole" if self.as_of == before else "new publication whole"

    def recover(self) -> float:
        start = time.perf_counter()
        dbt(self.site, "run")
        seconds = time.perf_counter() - start
        self.look()
        return seconds


def kills(trial: Trial, count: int, draw: random.Random) -> Counter[str]:
    """Each killed run starts from the wreck of the last, and every tenth is followed to its end."""
    seen: Counter[str] = Counter()
    seconds = trial.recover()
    trial.deliver()
    while seen.total() < count:
        # Publishing is short and matters most, so it gets a third of the kills.
        cue, span = (LAST_MODEL_DONE, seconds / 6) if draw.random() < 1 / 3 else (STARTED, seconds)
        delay = draw.uniform(0, span * 0.7)

        def wait(run: subprocess.Popen[str], delay: float = delay) -> None:
            with suppress(subprocess.TimeoutExpired):
                run.wait(delay)

        was_killed, found = kill_run(trial.site, cue, wait), trial.look()
        if was_killed:
            seen[f"killed: {found}"] += 1
        if was_killed and seen.total() % 10 == 0:
            seconds = trial.recover()
        if found.startswith("new") or seen.total() % 10 == 0:
            trial.deliver()
    return seen


def full_disks(trial: Trial) -> Counter[str]:
    seen: Counter[str] = Counter()
    filler = trial.folder / "filler"
    for megabytes_left in (1, 8, 20):
        with filler.open("wb") as file:
            free = shutil.disk_usage(trial.folder).free
            os.posix_fallocate(file.fileno(), 0, free - megabytes_left * 2**20)
        code = run_dbt(trial.site, "run", capture_output=True).returncode
        filler.unlink()
        seen[f"{megabytes_left} MB free: exit {code}, {trial.look()}"] += 1
        trial.recover()
        trial.deliver()
    return seen


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--small", action="store_true")
    parser.add_argument("--small-disk", help="A file system of about 500 MB that may be filled.")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(dir=options.small_disk) as folder:
        trial = Trial(Path(folder))
        seen = full_disks(trial) if options.small_disk else Counter()
        print(*seen, sep="\n", flush=True)
        for outcome, times in kills(trial, 2 if options.small else 50, random.Random(0)).items():
            print(f"{times:3} × {outcome}")
        trial.recover()
        fresh = make_site(Path(folder) / "fresh", Path(folder) / "feed", **_QUICK)
        dbt(fresh, "run", "--exclude", "tag:learning")
        differing = differing_tables(trial.site, fresh, ["intermediate", "features"])
        print(f"Tables that then differ from a build from nothing: {differing or 'none'}")
        risks = query(trial.site, _RISKS)
        dbt(trial.site, "run", "--full-refresh")
        pd.testing.assert_frame_equal(query(trial.site, _RISKS), risks, atol=1e-6)
        print(f"All {len(risks):,} ICU risks equal those of a full refresh.")


if __name__ == "__main__":
    main()
