"""What dbt's hooks say about the run in progress."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from wardcast.settings import Settings

Node = Mapping[str, Any]


@dataclass(frozen=True)
class Run:
    run_id: str
    started_at: str
    settings: Settings
    is_empty: bool
    is_full_refresh: bool
    models: Sequence[Node]
    sources: Sequence[Node]
    selected: Sequence[str]
    # The status and seconds of each node that ran, known at the end.
    outcomes: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)

    @property
    def failed(self) -> bool:
        return any(
            outcome["status"] not in ("success", "pass", "warn", "no-op")
            for outcome in self.outcomes.values()
        )

    @property
    def is_complete(self) -> bool:
        """Whether every model was built from all of its input."""
        built = {model["unique_id"] for model in self.models if is_built(model)}
        return not self.is_empty and built <= self.outcomes.keys()


def is_built(model: Node) -> bool:
    return model["config"]["materialized"] != "ephemeral"
