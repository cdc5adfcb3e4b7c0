"""Every fast path gives what the plain network gives."""

import numpy as np
import pytest
import torch
from torch.nn import functional

from benchmarks.network_plain import by_filter, plain_copy
from wardcast_models.network.architecture import ConvNet
from wardcast_models.network.geometry import window_bins
from wardcast_models.network.hardware import Hardware
from wardcast_models.network.inputs import VITAL_SIGNS, InputFormat
from wardcast_models.network.layers import DropoutMasks, pool_and_rectify
from wardcast_models.network.shared_pass import Tape, score_windows
from wardcast_models.network.training import learn_batch

needs_cuda = pytest.mark.skipif(not torch.cuda.is_available(), reason="no CUDA device")
# Each with its tolerance, as a share of the largest value. CUDA convolves float32 in TF32.
HARDWARE = [
    pytest.param(Hardware(), 1e-4, id="float32"),
    pytest.param(Hardware("cpu", torch.bfloat16), 0.03, id="bfloat16"),
    pytest.param(Hardware("cuda"), 0.02, id="cuda", marks=needs_cuda),
    pytest.param(Hardware("cuda", torch.bfloat16), 0.03, id="cuda-bfloat16", marks=needs_cuda),
]


def networks(bins, filters=8, hardware=None):
    torch.manual_seed(0)
    tuned = ConvNet(6, bins, filters, hardware or Hardware()).eval()
    # Weights under which the input, rather than the biases, decides the score.
    for layer in [*tuned.convolutions, tuned.dense]:
        torch.nn.init.kaiming_normal_(layer.weight)
    return tuned, plain_copy(tuned).eval()


def overlapping_windows(rng, bins, step, count):
    low, high = np.array(list(VITAL_SIGNS.values())).T
    readings = rng.uniform(low, high, (bins + step * count, 5)).astype(np.float32)
    for _ in range(count):
        start, channel = rng.integers(len(readings)), rng.integers(5)
        readings[start : start + rng.choice([1, bins // 8, 2 * bins]), channel] = np.nan
    ends = bins + step * np.arange(count)
    windows = np.stack([readings[end - bins : end] for end in ends])
    return InputFormat(1, VITAL_SIGNS).prepare(windows), ends


def plain_scores(plain, windows):
    with torch.no_grad():
        return plain(torch.from_numpy(windows).transpose(1, 2)).numpy()


def assert_close(found, expected, tolerance):
    np.testing.assert_allclose(found, expected, atol=tolerance * np.abs(np.asarray(expected)).max())


def test_the_papers_network_has_its_shape_and_the_plain_result():
    tuned, plain = networks(1440, filters=128)
    assert [tuple(layer.weight.shape) for layer in tuned.convolutions] == [
        (128, 6, 3),
        *[(128, 128, 3)] * 4,
    ]
    assert tuned.dense.in_features == 43 * 128
    windows, ends = overlapping_windows(np.random.default_rng(0), 1440, 480, 5)
    expected = plain_scores(plain, windows)
    assert_close(tuned(torch.from_numpy(windows)).detach(), expected, 1e-4)
    assert_close(score_windows(tuned, windows, ends)[:, 0], expected, 1e-4)


@pytest.mark.parametrize(("hardware", "tolerance"), HARDWARE)
@pytest.mark.parametrize("bins", [22, 97, 286])
def test_scores_and_gradients_match_the_plain_network(bins, hardware, tolerance):
    tuned, plain = networks(bins, hardware=hardware)
    # 40 of the longest windows are more than one piece.
    windows, ends = overlapping_windows(np.random.default_rng(1), bins, 32, 40)
    labels = torch.arange(40) % 3 == 0
    assert_close(score_windows(tuned, windows, ends)[:, 0], plain_scores(plain, windows), tolerance)

    learn_batch(tuned, torch.optim.SGD(tuned.parameters(), 0.0), torch.from_numpy(windows), labels)
    scores = plain(torch.from_numpy(windows).transpose(1, 2))
    functional.binary_cross_entropy_with_logits(scores, labels.float()).backward()
    gradients = [parameter.grad.cpu() for parameter in tuned.parameters()]
    gradients[-2] = by_filter(gradients[-2], tuned.positions)
    for found, parameter in zip(gradients, plain.parameters(), strict=True):
        # Rounding changes the winner of a few pooled pairs, and each sends its gradient elsewhere.
        assert (found - parameter.grad).norm() <= 10 * tolerance * parameter.grad.norm()


@pytest.mark.parametrize("seed", range(24))
def test_a_shared_pass_gives_each_window_its_own_score_and_map(seed):
    rng = np.random.default_rng(seed)
    bins = window_bins(rng.choice([1, 3, 5, 9, 20, 60, 120]))
    tuned, plain = networks(bins)
    windows, ends = overlapping_windows(rng, bins, rng.choice([0, 1, 8, 32, 96, 480]), 12)
    together = score_windows(tuned, windows, ends, explain=True)
    assert_close(together[:, 0], plain_scores(plain, windows), 1e-4)
    for row in rng.choice(12, 3):
        alone = score_windows(tuned, windows[[row]], ends[[row]], explain=True)
        np.testing.assert_allclose(together[row], alone[0], atol=1e-4)


def test_unrelated_windows_that_claim_to_overlap_keep_their_own_scores():
    tuned, plain = networks(286)
    windows = np.random.default_rng(2).normal(size=(6, 286, 6)).astype(np.float32)
    scores = score_windows(tuned, windows, 32 * np.arange(6))[:, 0]
    assert_close(scores, plain_scores(plain, windows), 1e-4)


def test_overlapping_windows_are_laid_once():
    tuned, _ = networks(1438)
    stay = np.random.default_rng(3).normal(size=(1438 + 9 * 480, 6)).astype(np.float32)
    ends = 1438 + 480 * np.arange(10)
    tape = Tape.lay(np.stack([stay[end - 1438 : end] for end in ends]), ends, tuned.grid)
    np.testing.assert_array_equal(tape.values, stay)


def test_dropout_drops_a_quarter_afresh_each_time_and_routes_its_gradient():
    torch.manual_seed(0)
    masks, tape = DropoutMasks(), torch.randn(2001, 16, requires_grad=True)
    first, second = masks.draw(tape), masks.draw(tape)
    assert first.mean() == pytest.approx(1, abs=0.02)
    assert (first == 0).float().mean() == pytest.approx(0.25, abs=0.02)
    assert ((first == 0) & (second == 0)).float().mean() == pytest.approx(1 / 16, abs=0.01)
    found, expected = (
        pool_and_rectify(tape, first),
        functional.max_pool1d(tape.relu().T, 2).T * first,
    )
    torch.testing.assert_close(found, expected)
    torch.testing.assert_close(
        *(torch.autograd.grad(y.square().sum(), tape) for y in (found, expected))
    )


@pytest.mark.parametrize(
    ("capabilities", "dtype"),
    [({"avx2": True}, torch.float32), ({"avx512_bf16": True}, torch.bfloat16)],
)
def test_bfloat16_is_used_only_where_it_is_native(monkeypatch, capabilities, dtype):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: capabilities)
    assert Hardware.best() == Hardware("cpu", dtype)
