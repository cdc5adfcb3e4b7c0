"""Cumulative incidence over many event times, against its formula taken one jump at a time."""

import numpy as np
import pytest

from wardcast_models.survival.incidence import cumulative_incidence
from wardcast_models.survival.incidence_series import segments_needed


@pytest.mark.parametrize("causes", [2, 3, 4])
@pytest.mark.parametrize("seed", range(3))
def test_the_series_gives_the_exact_sum(causes, seed):
    rng = np.random.default_rng(seed)
    count = 6000
    jumps = np.zeros((count, causes))
    jumps[np.arange(count), rng.integers(0, causes, count)] = rng.exponential(1 / count, count)
    jumps[:, 0] *= np.linspace(0.01, 3, count) ** seed
    jumps[rng.integers(0, count, 3)] += rng.exponential(0.1, (3, causes))
    if seed == 2 and causes > 2:
        jumps[:, -1] = 0
        jumps = jumps[jumps.any(axis=1)]
    predictor = rng.normal(scale=3, size=(60, causes))
    predictor[0] = 15
    assert {0} < set(segments_needed(np.exp(predictor), jumps))

    hazard = np.exp(predictor)[:, None, :] * jumps
    total = hazard.sum(axis=2, keepdims=True)
    before = np.exp(total - total.cumsum(axis=1))
    expected = (before * -np.expm1(-total) * hazard / total).cumsum(axis=1)
    stops = np.array([10, len(jumps)])
    incidence = cumulative_incidence(predictor, jumps, stops)
    np.testing.assert_allclose(incidence, expected[:, stops - 1], rtol=0, atol=1e-10)
