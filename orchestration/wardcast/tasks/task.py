"""What distinguishes one prediction task from another on the shared learning path."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

import ibis
import pandas as pd
import pyarrow as pa
from ibis.backends.sql import SQLBackend

from wardcast.settings import Settings
from wardcast_models.cohort import SignalSource
from wardcast_models.risk_model import RiskModel


@dataclass(frozen=True)
class Listed:
    """A model of a task. It may read the scores of the earlier models that it `needs`."""

    name: str
    learner: type[RiskModel]
    needs: tuple[str, ...] = ()
    # False for a score that only feeds another model: it is no risk, and may be missing.
    is_risk: bool = True
    reads_signals: bool = False


@dataclass(frozen=True)
class Task:
    name: str
    models: tuple[Listed, ...]
    # How well risks rank training rows; the highest in cross-validation is champion.
    merit: Callable[[pd.DataFrame, pd.Series], float]
    horizon_setting: str
    # Draws training rows, given a limit and a seed.
    sample: Callable[[ibis.Table, int, int], ibis.Table]
    # A stored model answers another question, and must stop, once one of these changes.
    defining_settings: tuple[str, ...] = ()
    signals: Callable[[SQLBackend, Settings], SignalSource | None] | None = None
    # Columns that models return beside `risk`.
    details: Mapping[str, pa.DataType] = field(default_factory=dict)

    def listed(self, model: str) -> Listed:
        return next(listed for listed in self.models if listed.name == model)
