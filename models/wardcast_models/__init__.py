"""Statistical models and their evaluation: arrays and frames in, arrays and frames out."""
