"""Real data sets, which lie beside the checkout and are never part of it."""

import os
from pathlib import Path

import pytest

ROOT = Path(os.environ.get("WARDCAST_TEST_DATA", Path(__file__).parents[2] / "shared" / "data"))


def shared_data(name):
    """The folder of one data set. Skips the calling test where it is absent."""
    folder = ROOT / name
    if not folder.exists():
        pytest.skip(f"{name} is not in {ROOT}; set WARDCAST_TEST_DATA to its parent folder")
    return folder
