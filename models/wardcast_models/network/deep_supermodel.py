"""`deep_lmcr`: the paper's second step."""

from collections.abc import Mapping
from typing import Any, Self

from wardcast_models.survival.supermodel import Supermodel


class DeepSupermodel(Supermodel):
    """The supermodel with the network's score as one more covariate, which a row may lack."""

    @classmethod
    def from_settings(cls, settings: Mapping[str, Any]) -> Self:
        model = super().from_settings(settings)
        model.scores = ("cnn",)
        return model
