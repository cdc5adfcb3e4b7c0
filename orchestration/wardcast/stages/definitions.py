"""Whether today's features still mean what they meant when a version was trained."""

from collections.abc import Iterable

from wardcast.registry import Version
from wardcast.stages.cohorts import feature_names
from wardcast.stages.warehouse import Warehouse
from wardcast.tasks.task import Task

# Raise this when a release changes how an existing feature is computed.
FEATURE_DEFINITIONS = 1


def meanings(warehouse: Warehouse, task: Task, models: Iterable[str]) -> dict[str, str]:
    """Everything outside the data that decides what a feature or the outcome means."""
    concepts = warehouse.table("dictionaries", "concepts").execute()
    signals = None
    if task.signals and any(task.listed(name).reads_signals for name in models):
        signals = task.signals(warehouse.backend, warehouse.settings)
    network_input = (
        f"{signals.bin_minutes}-minute bins of {list(signals.channels)}" if signals else ""
    )
    return {
        "the network's input": network_input,
        "the package's feature definitions": f"edition {FEATURE_DEFINITIONS}",
        **{
            f"the setting {name}": str(warehouse.settings[name])
            for name in (task.horizon_setting, *task.defining_settings)
        },
        **{
            f"the concept {row.concept}": f"in {row.unit}, carried for {row.carry_hours:g} h"
            for row in concepts.itertuples()
        },
        **_note_features(warehouse),
    }


def _note_features(warehouse: Warehouse) -> dict[str, str]:
    """What each flag stands for. More spellings of the same thing leave its meaning alone."""
    return {
        f"the feature {row['feature']}": f"a mention of {row['snomed_id'] or row['drug_group']}"
        + (" in an earlier admission" if row["later_admissions_only"] else "")
        for row in warehouse.table("dictionaries", "note_features").to_pyarrow().to_pylist()
    }


def why_unusable(warehouse: Warehouse, task: Task, version: Version) -> str | None:
    listed = {model.name for model in task.models}
    for model in version.trained_models:
        if model not in listed:
            return f"this wardcast has no model called {model}"
    today = feature_names(warehouse, task)
    for feature_set, names in version.record["features"].items():
        if gone := sorted(set(names) - set(today.get(feature_set, ()))):
            return f"its feature {gone[0]} no longer exists"
    meant = version.record["meanings"]
    for subject, meaning in meanings(warehouse, task, version.trained_models).items():
        if meant.get(subject, meaning) != meaning:
            return f"{subject} was {meant[subject]} when it was trained, and is now {meaning}"
    return None
