"""What every published model offers to the stages that train, store and score it."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Any, Self

import pandas as pd

from wardcast_models.cohort import Cohort


class NotTrainableError(ValueError):
    """The data cannot support this model. The message says why, in words fit to publish."""


class RiskModel(ABC):
    """One model of a task: its fold models, and whatever was chosen in cross-validation.

    Constructor arguments are settings, and each has a default. Fitted state ends in an underscore.
    """

    @classmethod
    def from_settings(cls, settings: Mapping[str, Any]) -> Self:
        """An unfitted model for a site's settings."""
        return cls()

    @abstractmethod
    def fit(self, cohort: Cohort) -> Self:
        """Fit one model per fold, each without that fold, or raise `NotTrainableError`."""

    @abstractmethod
    def predict(self, cohort: Cohort) -> pd.DataFrame:
        """One row per cohort row: `risk`, and any details that are published beside it.

        A row is scored by the model that left its fold out, an `UNSEEN` row by the mean of all.
        No row's result depends on the other rows of the cohort.
        """

    @abstractmethod
    def to_files(self) -> dict[str, bytes]:
        """The fitted state, in formats that run no code when read, and without any patient."""

    @classmethod
    @abstractmethod
    def from_files(cls, files: Mapping[str, bytes]) -> Self:
        """The fitted model that `to_files` described."""

    def contributions(self, cohort: Cohort) -> pd.DataFrame | None:
        """How far each feature raises each row's log-odds or log-hazard above a typical row's."""
        return None

    def tables(self) -> dict[str, pd.DataFrame]:
        """Findings of the fit that are worth publishing, such as coefficients, by table name."""
        return {}
