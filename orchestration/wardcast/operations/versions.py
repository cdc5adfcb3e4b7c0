"""Choosing which stored version scores, and moving versions between sites."""

import json
from collections import defaultdict
from pathlib import Path

import pandas as pd

from wardcast.errors import WardcastError
from wardcast.operations.archive import read_archive, write_archive
from wardcast.registry import FINDINGS, Registry, Version
from wardcast.tasks import TASK_NAMES

_ROLLED_BACK = "rolled back"


def describe_versions(registry: Registry) -> pd.DataFrame:
    """One row per stored version."""
    rows = []
    for task in TASK_NAMES:
        used = [name for name, _ in registry.activations(task)]
        for version in map(registry.version, registry.names(task)):
            record = version.record
            state = "retired" if version.name in used else "challenger"
            rows.append(
                {
                    "task": task,
                    "model_version": version.name,
                    "state": "in use" if [version.name] == used[-1:] else state,
                    "origin": record["origin"],
                    "created_at": version.created_at,
                    "champion": version.champion,
                    "champion_auroc": record["models"][version.champion]["merit"],
                    "comparison": record.get("comparison"),
                    "data_as_of": pd.Timestamp(record["data"]["as_of"]),
                    "is_simulated": record["data"]["is_simulated"],
                    "training_patients": record["data"]["patients"],
                    "training_rows": record["data"]["rows"],
                    "training_event_rows": record["data"]["event_rows"],
                    "code_version": record["code_version"],
                    "seed": record["settings"]["seed"],
                    "settings": json.dumps(record["settings"]),
                }
            )
    return pd.DataFrame(rows)


def promote(registry: Registry, name: str) -> None:
    version = registry.version(name)
    active = registry.active(version.task)
    if not active or active.name != name:
        registry.activate(version, "promoted by hand")


def roll_back(registry: Registry, task: str) -> str:
    """Go back to the version in use before this one; repeated, it goes further back."""
    trail: list[str] = []
    for name, reason in registry.activations(task):
        trail = trail[:-1] if reason == _ROLLED_BACK else [*trail, name]
    if len(trail) < 2:
        raise WardcastError(f"No earlier {task} version has been in use.")
    registry.activate(registry.version(trail[-2]), _ROLLED_BACK)
    return trail[-2]


def export_version(registry: Registry, name: str, path: Path) -> None:
    """Write a version's models, without the list of its patients or the findings about them."""
    version = registry.version(name)
    files = {
        f"{model}/{file}": content
        for model in version.trained_models
        for file, content in registry.files(name, model).items()
        if not file.startswith(FINDINGS)
    }
    manifest = {"task": version.task, "champion": version.champion, "record": version.record}
    write_archive(path, "model", manifest, files)


def import_version(registry: Registry, path: Path) -> tuple[str, bool]:
    """Store an exported version. It is put in use, as the result says, only where none is."""
    manifest, contents = read_archive(path, "model")
    files: dict[str, dict[str, bytes]] = defaultdict(dict)
    for name, content in contents.items():
        model, _, file = name.partition("/")
        files[model][file] = content
    record = {**manifest["record"], "origin": "imported", "comparison": None}
    version = Version(manifest["task"], manifest["champion"], record, files=files)
    is_first = registry.active(version.task) is None
    return registry.add(version, {}, "imported" if is_first else None), is_first
