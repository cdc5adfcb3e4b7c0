"""The tuned network against plain PyTorch on the paper's 6 x 1440 windows, in windows a second."""

import argparse
import time
from collections.abc import Callable

import numpy as np
import torch
from torch.nn import functional

from benchmarks.network_plain import plain_copy
from wardcast_models.network.architecture import ConvNet
from wardcast_models.network.hardware import Hardware
from wardcast_models.network.inputs import VITAL_SIGNS, InputFormat
from wardcast_models.network.shared_pass import score_windows
from wardcast_models.network.training import BATCH, LEARNING_RATE, adam, learn_batch

BINS, STEP = 1440, 480


def landmark_windows(stays: int) -> tuple[np.ndarray, np.ndarray]:
    """Windows 8 h apart from stays with 1 to 25 landmarks, whose monitors have gaps."""
    rng = np.random.default_rng(0)
    low, high = np.array(list(VITAL_SIGNS.values())).T
    windows, ends, clock = [], [], 0
    for landmarks in np.linspace(1, 25, stays).astype(int):
        minutes = BINS + (landmarks - 1) * STEP
        readings = rng.uniform(low, high, (minutes, len(low))).astype(np.float32)
        readings[rng.random(readings.shape) < 0.01] = np.nan
        for start in rng.integers(minutes, size=minutes // BINS):
            readings[start : start + 60] = np.nan
        for end in range(BINS, minutes + 1, STEP):
            windows.append(readings[end - BINS : end])
            ends.append(clock + end)
        clock += minutes
    return InputFormat(1, VITAL_SIGNS).prepare(np.stack(windows)), np.array(ends)


def best_seconds(work: Callable[[], object], clock: Callable[[], float], repeats: int) -> float:
    seconds = []
    for _ in range(repeats):
        start = clock()
        work()
        seconds.append(clock() - start)
    return min(seconds)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--small", action="store_true", help="a smoke run, timed in CPU seconds")
    small = parser.parse_args().small
    clock, repeats = (time.process_time, 2) if small else (time.perf_counter, 4)
    hardware = Hardware.best()
    windows, ends = landmark_windows(7 if small else 25)
    tuned = ConvNet(windows.shape[2], BINS, 128, hardware)
    plain = plain_copy(tuned).to(hardware.device)
    channels_last = torch.from_numpy(windows)
    channels_first = channels_last.transpose(1, 2).contiguous()
    labels = (torch.arange(BATCH) % 9 == 0).float()
    steps = 2 if small else 8
    plain_adam, tuned_adam = torch.optim.Adam(plain.parameters(), LEARNING_RATE), adam(tuned)

    @torch.no_grad()
    def score_plain() -> np.ndarray:
        plain.eval()
        batches = channels_first.split(BATCH)
        return torch.cat([plain(batch.to(hardware.device)) for batch in batches]).cpu().numpy()

    def score_tuned() -> np.ndarray:
        return score_windows(tuned, windows, ends)[:, 0]

    def train_plain() -> float:
        plain.train()
        for batch in channels_first.split(BATCH)[:steps]:
            plain_adam.zero_grad()
            scores = plain(batch.to(hardware.device))
            functional.binary_cross_entropy_with_logits(scores, labels.to(scores)).backward()
            plain_adam.step()
        # Reading a weight waits for a graphics card to finish.
        return plain[-2].bias.item()

    def train_tuned() -> float:
        tuned.train()
        for batch in channels_last.split(BATCH)[:steps]:
            learn_batch(tuned, tuned_adam, batch, labels)
        return tuned.dense.bias.item()

    tolerance = 1e-2 if hardware.dtype == torch.bfloat16 else 1e-4
    np.testing.assert_allclose(score_tuned(), score_plain(), atol=tolerance)
    print(f"{hardware.device}, {hardware.dtype}, {torch.get_num_threads()} threads")
    print(f"{'':10}{'plain':>8}{'tuned':>8}{'ratio':>8}")
    for name, count, ways in [
        ("scoring", len(windows), (score_plain, score_tuned)),
        ("training", steps * BATCH, (train_plain, train_tuned)),
    ]:
        slow, fast = (count / best_seconds(work, clock, repeats) for work in ways)
        print(f"{name:10}{slow:8.0f}{fast:8.0f}{fast / slow:8.2f}")


if __name__ == "__main__":
    main()
