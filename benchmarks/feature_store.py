"""`historical_features` beside Feast's local offline store, on the same readings and requests."""

import argparse
import tempfile
import time
from datetime import timedelta
from pathlib import Path

import feast
import numpy as np
import pandas as pd
from feast.types import Float64

from benchmarks.simulated_site import build_site
from wardcast.simulator import Hospital
from wardcast_features import FeatureStore

CONCEPTS = ["wbc", "crp", "creatinine"]
KEYS = ["patient_id", "event_timestamp"]


def draw_requests(store: FeatureStore, count: int) -> pd.DataFrame:
    """Random moments of patient-days. They differ, since Feast drops a repeated request."""
    days = (
        store.table("cdi_days")
        .select("patient_id", "scored_at")
        .order_by("patient_id", "scored_at")
        .to_pandas()
    )
    drawn = days.sample(count, replace=True, random_state=0, ignore_index=True)
    offsets = pd.to_timedelta(np.random.default_rng(0).integers(0, 86_400_000, count), "ms")
    requests = drawn.assign(event_timestamp=(drawn["scored_at"] + offsets).dt.tz_localize("UTC"))
    return requests[KEYS].drop_duplicates(ignore_index=True)


def feast_store(store: FeatureStore, folder: Path) -> feast.FeatureStore:
    """A view and a Parquet file for each concept, with its ties already broken."""
    patient = feast.Entity(name="patient_id", value_type=feast.ValueType.STRING)
    carry_hours = store.table("concepts").to_pandas().set_index("concept")["carry_hours"]
    table, views = store.table("concept_values"), []
    for concept in CONCEPTS:
        readings = table.filter(table.concept == concept).to_pandas()
        readings = readings.sort_values(["known_at", "observed_at", "value"])
        readings = readings.drop_duplicates(["patient_id", "known_at"], keep="last")
        path = str(folder / f"{concept}.parquet")
        readings[["patient_id"]].assign(
            known_at=readings["known_at"].dt.tz_localize("UTC"), **{concept: readings["value"]}
        ).to_parquet(path, index=False)
        views.append(
            feast.FeatureView(
                name=concept,
                entities=[patient],
                ttl=timedelta(hours=carry_hours[concept]),
                schema=[feast.Field(name=concept, dtype=Float64)],
                source=feast.FileSource(name=concept, path=path, timestamp_field="known_at"),
            )
        )
    config = feast.RepoConfig(
        project="benchmark",
        provider="local",
        registry=str(folder / "registry.db"),
        offline_store={"type": "file"},
        online_store={"type": "sqlite", "path": str(folder / "online.db")},
        repo_path=folder,
    )
    theirs = feast.FeatureStore(config=config)
    theirs.apply([patient, *views])
    return theirs


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--small", action="store_true", help="a smoke run")
    admissions, count = (50, 5_000) if parser.parse_args().small else (10_000, 1_000_000)
    hospital = Hospital(admissions, readings_per_day=30, monitors=False)

    with tempfile.TemporaryDirectory() as folder:
        models = ("catalog", "cdi_days", "stays", "wardcast.marts.site")
        site = build_site(Path(folder), hospital, *models)
        # Only a run that also trains would publish, and the store needs no model.
        site.published.mkdir()
        site.warehouse.rename(site.published / "wardcast.duckdb")
        store = FeatureStore(site.folder)
        requests, peer = draw_requests(store, count), feast_store(store, Path(folder))

        started = time.perf_counter()
        ours = store.historical_features(requests, CONCEPTS)
        our_seconds = time.perf_counter() - started
        started = time.perf_counter()
        theirs = peer.get_historical_features(requests, [f"{c}:{c}" for c in CONCEPTS]).to_df()
        their_seconds = time.perf_counter() - started

    both = theirs.merge(ours, on=KEYS, suffixes=("_feast", ""), validate="1:1")
    assert len(both) == len(theirs) > 0
    for concept in CONCEPTS:
        np.testing.assert_array_equal(both[concept], both[f"{concept}_feast"])
    print(
        f"{len(requests):,} requests, {len(CONCEPTS)} concepts, {admissions:,} simulated admissions"
    )
    print(f"{'Feast':<10}{their_seconds:8.2f} s   {len(theirs):,} rows back, which agree")
    print(f"{'wardcast':<10}{our_seconds:8.2f} s   {len(ours):,} rows back")
    print(f"{their_seconds / our_seconds:.1f} times as fast")


if __name__ == "__main__":
    main()
