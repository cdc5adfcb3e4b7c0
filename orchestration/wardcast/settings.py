"""The names, defaults and permitted values of a site's settings."""

import difflib
from collections.abc import Mapping
from datetime import datetime
from functools import cache
from typing import Any
from zoneinfo import available_timezones

import yaml

from wardcast.errors import WardcastError
from wardcast.paths import DBT_PROJECT

Settings = Mapping[str, Any]

_CHOICES = {
    "date_order": (None, "dmy", "mdy"),
    "decimal_mark": (None, ".", ","),
    "icu_baseline": ("stratified", "single"),
    "cnn_labels": ("forecast", "paper"),
}
_SHARES = ("_share", "_threshold")
_MAY_BE_FRACTIONAL = ("_per_100_days", "_delay_hours", "_silence_hours", "_gap_hours")
_LEAST = {
    "folds": 3,
    "icu_landmark_step_hours": 1,
    "icu_horizon_hours": 1,
    "cdi_horizon_days": 1,
    "bootstrap_replicates": 20,
    "min_training_events": 10,
    "icu_max_training_rows": 1000,
    "cdi_max_training_rows": 1000,
    "cnn_bin_minutes": 1,
    "cnn_filters": 1,
    "cnn_max_epochs": 1,
    "memory_limit_gib": 1,
}


@cache
def _package_vars() -> dict[str, Any]:
    return yaml.safe_load((DBT_PROJECT / "dbt_project.yml").read_text(encoding="utf-8"))["vars"]


def default_settings(source: str = "contract") -> dict[str, Any]:
    by_source = _package_vars()["source_settings"]
    if source not in by_source:
        raise WardcastError(f"The source must be one of {', '.join(by_source)}, not {source!r}.")
    return {**_package_vars()["default_settings"], **by_source[source], "source": source}


def nearest_setting(name: str, cutoff: float = 0.6) -> str | None:
    return next(iter(difflib.get_close_matches(name, default_settings(), 1, cutoff)), None)


def check_settings(given: Settings) -> None:
    """Refuse a setting that does not exist or cannot have its value."""
    defaults = default_settings(given.get("source", "contract"))
    for name, value in given.items():
        if name not in defaults:
            nearest = nearest_setting(name)
            hint = f"Did you mean {nearest}?" if nearest else "docs/settings.md lists them."
            raise WardcastError(f"There is no setting called {name}. {hint}")
        if expected := _unmet_expectation(name, value, defaults[name]):
            raise WardcastError(f"The setting {name} must be {expected}, not {value!r}.")
    settings = {**defaults, **given}
    if settings["icu_last_landmark_hour"] < settings["icu_first_landmark_hour"]:
        raise WardcastError("icu_last_landmark_hour cannot be before icu_first_landmark_hour.")
    if settings["test_period_start"] and settings["shifted_dates"]:
        raise WardcastError(
            "With shifted dates patients share no calendar, so test_period_start cannot be set."
        )


def _unmet_expectation(name: str, value: Any, default: Any) -> str | None:
    is_number = isinstance(value, int | float) and not isinstance(value, bool)
    if name in _CHOICES:
        met = value in _CHOICES[name]
        expected = " or ".join(repr(choice) for choice in _CHOICES[name] if choice)
    elif value is None and default is None:
        return None
    elif name == "timezone":
        met, expected = value in available_timezones(), "a time zone such as Europe/Amsterdam"
    elif name in ("as_of", "test_period_start"):
        met, expected = _is_wall_clock(value), "a time without an offset, like 2024-03-01 08:00"
    elif name.endswith(_SHARES):
        met, expected = is_number and 0 <= value <= 1, "a number from 0 to 1"
    elif name.endswith(_MAY_BE_FRACTIONAL):
        met, expected = is_number and value >= 0, "a number, 0 or more"
    elif isinstance(default, bool):
        met, expected = isinstance(value, bool), "true or false"
    elif isinstance(default, int):
        least = _LEAST.get(name, 0)
        met = is_number and isinstance(value, int) and value >= least
        expected = f"a whole number, {least} or more"
    elif isinstance(default, list):
        met, expected = isinstance(value, list), "a list such as [first, second]"
    else:
        met, expected = isinstance(value, str), "text"
    return None if met else expected


def _is_wall_clock(value: Any) -> bool:
    try:
        return datetime.fromisoformat(str(value)).tzinfo is None
    except ValueError:
        return False
