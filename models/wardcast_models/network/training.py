"""Fitting one network, with early stopping."""

import copy
import logging
from collections.abc import Iterator
from contextlib import contextmanager
from typing import cast

import numpy as np
import torch
from numpy.typing import NDArray
from scipy.optimize import brentq
from scipy.special import expit
from torch import Tensor, nn
from torch.nn import functional
from torch.optim.swa_utils import AveragedModel, get_ema_multi_avg_fn

from wardcast_models.network.architecture import ConvNet
from wardcast_models.network.examples import CONTROLS_PER_CASE, Examples
from wardcast_models.network.inputs import InputFormat
from wardcast_models.network.shared_pass import score_windows
from wardcast_models.network.spool import Spool

_log = logging.getLogger("wardcast")

BATCH = 32
LEARNING_RATE = 1e-3
# A small cohort's epoch is a few steps, too few to tell a plateau from the end of learning.
_PATIENCE_EPOCHS, _PATIENCE_STEPS = 3, 400
_AVERAGE_DECAY = 0.98
_WINDOWS_TO_INITIALISE = 128


@contextmanager
def seeded(*seed: int) -> Iterator[np.random.Generator]:
    """Seed PyTorch for the block alone, and give NumPy's generator for the same seed."""
    rng = np.random.default_rng(seed)
    with torch.random.fork_rng(devices=[]):
        torch.default_generator.manual_seed(int(rng.integers(2**63)))
        yield rng


def adam(network: nn.Module) -> torch.optim.Optimizer:
    return torch.optim.Adam(network.parameters(), lr=LEARNING_RATE, fused=True)


def learn_batch(
    network: ConvNet, optimiser: torch.optim.Optimizer, windows: Tensor, labels: Tensor
) -> None:
    """One step on the batch's mean cross-entropy, summed over pieces that fit the cache."""
    optimiser.zero_grad()
    hardware = network.hardware
    pieces = -(-windows.shape[0] * windows.shape[1] // (2 * hardware.bins_per_pass))
    windows, labels = windows.to(hardware.device), labels.to(hardware.device, torch.float32)
    for piece, truth in zip(windows.chunk(pieces), labels.chunk(pieces), strict=True):
        loss = functional.binary_cross_entropy_with_logits(network(piece), truth, reduction="sum")
        (loss / len(labels)).backward()
    optimiser.step()


def _log_odds(
    network: ConvNet, inputs: InputFormat, spool: Spool, ends: NDArray[np.int64]
) -> NDArray[np.float64]:
    scores = np.zeros(len(ends))
    for batch in spool.batches(ends):
        windows = inputs.prepare(spool.read(ends[batch]))
        scores[batch] = score_windows(network, windows, ends[batch])[:, 0]
    return scores


def _centred_loss(scores: NDArray[np.float64], cases: NDArray[np.bool_]) -> tuple[float, float]:
    """The cross-entropy at eight controls a case, after the best shift of the scores; the shift."""
    weights = np.where(cases, 1 / cases.sum(), CONTROLS_PER_CASE / (~cases).sum())
    bound = np.abs(scores).max() + 10
    shift = brentq(lambda shift: weights @ (expit(scores + shift) - cases), -bound, bound)
    losses = np.logaddexp(0, np.where(cases, -1, 1) * (scores + shift))
    return float(np.average(losses, weights=weights)), shift


def train(
    network: ConvNet,
    inputs: InputFormat,
    learning: Examples,
    stopping: Examples,
    max_epochs: int,
    rng: np.random.Generator,
    name: str,
) -> None:
    """Leave the network with the running average of its weights that did best on `stopping`.

    Its bias is then set for eight controls a case, which puts all folds' networks on one scale.
    """
    sample = inputs.prepare(learning.spool.read(rng.choice(learning.ends, _WINDOWS_TO_INITIALISE)))
    network.initialise(torch.from_numpy(sample), signals=len(inputs.ranges))
    optimiser = adam(network)
    average = AveragedModel(network, multi_avg_fn=get_ema_multi_avg_fn(_AVERAGE_DECAY))
    best = copy.deepcopy(network.state_dict())
    best_loss, best_epoch, best_step, step = np.inf, 0, 0, 0
    network.train()
    for epoch in range(1, max_epochs + 1):
        drawn = learning.shifted(rng).undersampled(rng)
        ends, cases = drawn.ends, torch.from_numpy(drawn.cases)
        for start in range(0, len(ends), BATCH):
            batch = slice(start, start + BATCH)
            windows = torch.from_numpy(inputs.prepare(drawn.spool.read(ends[batch])))
            learn_batch(network, optimiser, windows, cases[batch])
            average.update_parameters(network)
            step += 1
        averaged = cast(ConvNet, average.module)
        scores = _log_odds(averaged, inputs, stopping.spool, stopping.ends)
        loss, shift = _centred_loss(scores, stopping.cases)
        _log.info("%s: epoch %d of at most %d, loss %.4f", name, epoch, max_epochs, loss)
        if loss < best_loss:
            best_loss, best_epoch, best_step = loss, epoch, step
            best = copy.deepcopy(averaged.state_dict())
            best["dense.bias"] += shift
        elif epoch - best_epoch >= _PATIENCE_EPOCHS and step - best_step >= _PATIENCE_STEPS:
            break
    network.load_state_dict(best)
