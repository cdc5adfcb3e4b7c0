"""Throwaway sites on simulated hospitals, for benchmarks that start from a built warehouse."""

from dataclasses import replace
from pathlib import Path

from benchmarks.dbt_runs import timed_run
from wardcast.operations.backup import back_up
from wardcast.simulator import Hospital, simulate
from wardcast.site import Site

_EVENTFUL = {"admissions": 1500, "seed": 1, "icu_share": 0.7, "cdi_rate_ratio": 15}


def build_site(folder: Path, hospital: Hospital, *models: str) -> Site:
    """Simulate the hospital, and run these models and their parents."""
    simulate(folder / "data", hospital)
    site = Site.create(folder / "site", "contract", folder / "data", {})
    timed_run(site, "--select", *(f"+{model}" for model in models))
    return site


def trained_elsewhere(folder: Path, hospital: Hospital) -> Path:
    """A backup with the models of a small hospital, for timings that leave training out."""
    site = build_site(folder, replace(hospital, **_EVENTFUL), "icu_models", "cdi_models")
    back_up(site, folder / "models.zip")
    return folder / "models.zip"
