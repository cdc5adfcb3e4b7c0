"""deep_lmcr against lmcr in a simulated hospital, with and without a pattern before infection."""

import argparse
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.network_gain import SMALL, landmarks, predict, report
from wardcast.simulator import Hospital, simulate


def report_coverage(predictions: pd.DataFrame, patterns: pd.DataFrame) -> None:
    """How often 8 h hold at least 80% of a pattern that lies wholly in the window."""
    rows = predictions.query("model == 'cnn'").merge(patterns, on="admission_id")
    # Everything in hours from the landmark.
    start, stop = (
        ((rows[name] - rows["scored_at"]) / pd.Timedelta(hours=1)).to_numpy()[:, None]
        for name in ("started_at", "stopped_at")
    )
    inside = ((start >= -24) & (stop <= 0))[:, 0]
    placements = {
        "salient": (rows["salient_start_hour"] - rows["time"]).to_numpy(float)[:, None],
        "random": np.linspace(-24, -8, 193)[None],
    }
    for name, first in placements.items():
        held = np.minimum(stop, first + 8) - np.maximum(start, first)
        covers = (held >= 0.8 * np.minimum(8, stop - start))[inside]
        print(f"  a {name} 8 h covers the pattern in {covers.mean():.0%} of {len(covers)} windows")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--stays", type=int, default=1200)
    parser.add_argument("--seed", type=int, default=7301)
    parser.add_argument("--bin-minutes", type=int, help="instead of the default cnn_bin_minutes")
    parser.add_argument("--small", action="store_true")
    options = parser.parse_args()
    settings = dict(SMALL) if options.small else {}
    if options.bin_minutes:
        settings["cnn_bin_minutes"] = options.bin_minutes
    for pattern in (True, False):
        hospital = Hospital(
            admissions=600 if options.small else options.stays,
            seed=options.seed,
            icu_share=1,
            readings_per_day=10,
            vital_pattern=pattern,
        )
        with tempfile.TemporaryDirectory() as scratch:
            data = Path(scratch, "data")
            summary = simulate(data, hospital)
            with landmarks(Path(scratch, "site"), data, "contract", **settings) as warehouse:
                predictions = predict(warehouse)
            print(
                f"Simulated, {'with' if pattern else 'without'} the pattern: {summary.icu_stays} "
                f"ICU stays, {summary.icu_infections} infections. AUROC_global (95% interval)"
            )
            report(predictions, [("deep_lmcr", "lmcr")])
            if pattern:
                report_coverage(predictions, pd.read_parquet(data / "truth/vital_patterns.parquet"))


if __name__ == "__main__":
    main()
