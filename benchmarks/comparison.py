"""Timing wardcast and its peers alike."""

import os
from collections.abc import Callable
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

Result = TypeVar("Result")
HEADINGS = f"{'':34}{'seconds':>9}{'ratio':>8}{'CPU s':>9}{'ratio':>8}"


def timed(compute: Callable[[], Result]) -> tuple[Result, NDArray[np.float64]]:
    """The result, with its seconds on the clock and of CPU, worker processes included."""
    started = np.array(os.times())
    result = compute()
    *cpu, elapsed = np.array(os.times()) - started
    return result, np.array([elapsed, sum(cpu)])


def show(name: str, seconds: NDArray[np.float64], our_seconds: NDArray[np.float64]) -> None:
    cells = (f"{own:9.2f}{own / ours:8.1f}" for own, ours in zip(seconds, our_seconds, strict=True))
    print(f"{name:34}{''.join(cells)}", flush=True)
