import numpy as np
import pandas as pd
import pytest
import torch
from scipy.stats import chi2_contingency, norm

from benchmarks.network_plain import plain_copy
from wardcast_models.network.architecture import ConvNet
from wardcast_models.network.class_tests import class_table, permutation_p_value
from wardcast_models.network.hardware import Hardware
from wardcast_models.network.inputs import VITAL_SIGNS
from wardcast_models.network.saliency import Explained
from wardcast_models.network.shared_pass import score_windows


def explained(maps, readings=None):
    none = np.zeros(len(maps), int)
    return Explained(none, none, maps, readings, none + 10, 60, tuple(VITAL_SIGNS))


def test_the_map_is_the_formula_on_the_plain_networks_activations():
    torch.manual_seed(0)
    tuned = ConvNet(6, 286, 16, Hardware())
    window = torch.randn(1, 286, 6)
    tuned.initialise(window, signals=5)
    output, centres, layers = window.transpose(1, 2), np.arange(286.0), []
    for layer in plain_copy(tuned).eval()[:20]:
        output = layer(output).detach()
        if isinstance(layer, torch.nn.ReLU):
            x, centres = output[0].double().numpy() + 1e-7, centres[1:-1]
            statistic = x.mean(0) * (np.log2(x.mean(0)) - np.log2(x).mean(0))
            standard = norm.cdf(statistic, statistic.mean(), statistic.std())
            layers.append(np.interp(np.arange(286), centres, standard))
        elif isinstance(layer, torch.nn.MaxPool1d):
            centres = centres.reshape(-1, 2).mean(axis=1)
    found = score_windows(tuned, window.numpy(), np.array([0]), explain=True)[0, 1:]
    np.testing.assert_allclose(found, np.mean(layers, axis=0), atol=2e-3)


def test_the_salient_interval_has_the_largest_sum():
    maps = np.random.default_rng(0).random((50, 22))
    expected = [np.convolve(row, np.ones(8), "valid").argmax() for row in maps]
    batch = explained(maps)
    assert batch.salient_starts.tolist() == expected
    start, end = batch.hours(batch.salient_starts)
    assert (start.tolist(), set(end - start)) == ([10 + bin_ for bin_ in expected], {8})


@pytest.mark.parametrize(
    ("signs", "expected"),
    [
        ((89.9, 80.1, 50, 95.1, 23.9), 0),
        ((90, 85, 50, 97, 18), 1),
        ((80, 80, 50, 97, 18), 2),
        ((80, 85, 50, 95, 18), 4),
        ((80, 85, 50, 97, 24), 8),
        ((120, 60, 50, 88, 30), 15),
        ((120, np.nan, 50, np.nan, 30), 9),
    ],
)
def test_classes_follow_the_papers_tables(signs, expected):
    readings = np.tile(np.float32([200, 20, 5, 50, 60]), (1, 22, 1))
    readings[0, 3:11], readings[0, 5] = signs, np.nan
    assert explained(np.zeros((1, 22)), readings).classes(np.array([3])).tolist() == [expected]


def test_the_permutation_test_agrees_with_chi_square_on_large_counts():
    counts = np.array([[110, 90, 130, 70], [400, 420, 440, 340]])
    infected, others = (np.repeat([0, 3, 9, 15], row) for row in counts)
    found = permutation_p_value(infected, others, np.random.default_rng(0))
    assert found == pytest.approx(chi2_contingency(counts).pvalue, abs=0.01)


def test_windows_that_share_patients_mislead_the_papers_test_but_not_the_permutation_test():
    rng, patient, rejected = np.random.default_rng(0), np.repeat(np.arange(80), 10), []
    for _ in range(40):
        classes = rng.integers(16, size=80)[patient]
        windows = pd.DataFrame(
            {"patient_id": patient, "event": patient < 25, "salient": classes, "random": classes}
        )
        rejected.append(
            class_table(windows, rng).loc[0, ["ks_p_value", "permutation_p_value"]] < 0.05
        )
    papers, ours = np.mean(rejected, axis=0)
    assert papers > 0.5
    assert ours <= 0.125
