"""Statistical models and their evaluation: arrays and frames in, arrays and frames out."""

from wardcast_models.survival.landmark_cox import LandmarkCox

__all__ = ["LandmarkCox"]
