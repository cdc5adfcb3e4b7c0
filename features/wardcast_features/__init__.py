"""The feature store: wardcast's published features, for any patients and times."""

from wardcast_features.errors import FeatureStoreError
from wardcast_features.store import FeatureStore, TrainingMatrix

__all__ = ["FeatureStore", "FeatureStoreError", "TrainingMatrix"]
