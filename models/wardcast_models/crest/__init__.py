"""CREST: a classifier for each feature set, and a second order that combines their risks."""

from wardcast_models.crest.lasso import Lasso
from wardcast_models.crest.models import FEATURE_SETS, FirstOrder, SecondOrder

__all__ = ["FEATURE_SETS", "FirstOrder", "Lasso", "SecondOrder"]
