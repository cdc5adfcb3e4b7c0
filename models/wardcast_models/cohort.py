"""The rows that a model is fitted on or asked to score, in the same shape for every task."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Protocol, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

UNSEEN = -1
"""The fold of a patient whom the model was not trained on."""


class SignalSource(Protocol):
    """Streams the vital signs of ICU stays, so that no model holds a whole cohort's at once."""

    @property
    def bin_minutes(self) -> int:
        """The width of one sample."""

    @property
    def channels(self) -> Sequence[str]:
        """The concept in each row of a stay's array."""

    def stays(self, stay_ids: Sequence[str]) -> Iterator[tuple[str, NDArray[np.float32]]]:
        """Yield each stay that has signals, with an array of channels by bins.

        Bin i holds the mean of what became known in (i, i + 1] bin widths after ICU entry, in the
        concept's own unit, and NaN where nothing did.
        """


@dataclass(frozen=True)
class Cohort:
    """Scoring times with their predictors. All frames share one order and a range index.

    `rows` always has `patient_id`, `stay_id`, `time` (the landmark hour or the hospital day) and
    `fold`. Only a training cohort adds the columns that need hindsight: `outcome` (its name),
    `event` (whether that is the infection), `exit_time` (on the clock of `time`) and `weight` (how
    many rows of the hospital this one stands for).

    `features` maps the name of each feature set to float32 columns, NaN where missing. `scores`
    has the risk from each earlier model of the task, out-of-fold for patients it was trained on.
    """

    rows: pd.DataFrame
    features: Mapping[str, pd.DataFrame]
    horizon: float
    scores: pd.DataFrame = field(default_factory=pd.DataFrame)
    signals: SignalSource | None = None

    def __len__(self) -> int:
        return len(self.rows)

    @property
    def folds(self) -> NDArray[np.int64]:
        return self.rows["fold"].to_numpy(np.int64)

    def take(self, keep: NDArray[np.bool_]) -> Self:
        """The cohort of the rows where `keep` is true."""

        def subset(frame: pd.DataFrame) -> pd.DataFrame:
            return frame.loc[keep].reset_index(drop=True) if len(frame) else frame

        return replace(
            self,
            rows=subset(self.rows),
            features={name: subset(frame) for name, frame in self.features.items()},
            scores=subset(self.scores),
        )

    def with_score(self, model: str, risk: pd.Series) -> Self:
        return replace(self, scores=self.scores.assign(**{model: risk}))
