class FeatureStoreError(ValueError):
    """A request that the feature store cannot answer. The message names the cause and the cure."""
