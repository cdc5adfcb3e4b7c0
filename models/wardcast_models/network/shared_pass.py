"""Scoring overlapping windows in one pass, with the result that each would get alone."""

from dataclasses import dataclass

import numpy as np
import torch
from numpy.typing import NDArray
from torch.nn import functional

from wardcast_models.network.architecture import ConvNet
from wardcast_models.network.geometry import Grid, after_convolution
from wardcast_models.network.saliency import combine_layers, smoe


@dataclass(frozen=True)
class Tape:
    """Windows laid end to end, each overlapping the one before where the two hold the same values.

    Window i lies at `bodies[i]`, but its first `own_bins[i]` bins may differ from what is there,
    because it fills a gap at its start without looking further back. The positions that read
    those bins are taken from a copy of its start, at `heads[i]`.
    """

    values: NDArray[np.float32]
    bodies: NDArray[np.int64]
    heads: NDArray[np.int64]
    own_bins: NDArray[np.int64]

    @classmethod
    def lay(cls, windows: NDArray[np.float32], ends: NDArray[np.int64], last: Grid) -> "Tape":
        """`ends` only suggests overlaps. Values are compared, so a wrong one costs only time."""
        count, bins, channels = windows.shape
        values = np.zeros((2 * count * (bins + last.step), channels), np.float32)
        bodies, heads, own_bins = np.zeros((3, count), np.int64)
        used = 0
        for row, shift in enumerate(np.diff(ends, prepend=ends[0] - bins).tolist()):
            window = windows[row]
            # Pooling pairs up the same bins only if the windows are whole positions apart.
            if 0 <= shift < bins - last.reach and shift % last.step == 0:
                start = bodies[row - 1] + shift
                differing = np.flatnonzero(values[start:used] != window[: bins - shift])
                own_bins[row] = differing[-1] // channels + 1 if len(differing) else 0
            else:
                start = used = used + -used % last.step
            values[used : start + bins] = window[used - start :]
            bodies[row], used = start, start + bins
        for row in np.flatnonzero(own_bins).tolist():
            head = windows[row, : own_bins[row] - 1 + last.reach]
            heads[row] = used + -used % last.step
            used = heads[row] + len(head)
            values[heads[row] : used] = head
        return cls(values[:used], bodies, heads, own_bins)

    def index(self, grid: Grid, bins: int) -> NDArray[np.int64]:
        """Where each window's positions are in a layer's output: windows by positions."""
        offsets = np.arange(grid.positions(bins)) * grid.step
        own = offsets < self.own_bins[:, None]
        return (np.where(own, self.heads[:, None], self.bodies[:, None]) + offsets) // grid.step


@torch.no_grad()
def _run(network: ConvNet, tape: Tape, explain: bool) -> tuple[torch.Tensor, list[torch.Tensor]]:
    """The last block's output along the tape and, if asked, each block's SMOE along it."""
    last, length = network.grid, network.hardware.bins_per_pass
    # Every piece has one shape, so that one kernel, with one order of rounding, computes them all.
    spare = -len(tape.values) % length + last.reach - last.step
    padded = functional.pad(torch.from_numpy(tape.values), (0, 0, 0, spare))
    features, statistics = [], []
    for start in range(0, len(tape.values), length):
        seen: list[torch.Tensor] = []
        piece = padded[start : start + length + last.reach - last.step]
        features.append(network.encode(piece, seen.append if explain else None))
        statistics.append([smoe(output[: length >> block]) for block, output in enumerate(seen)])
    return torch.cat(features), [torch.cat(layer).cpu() for layer in zip(*statistics, strict=True)]


@torch.no_grad()
def score_windows(
    network: ConvNet, windows: NDArray[np.float32], ends: NDArray[np.int64], explain: bool = False
) -> NDArray[np.floating]:
    """Each window's log-odds in column 0 and, with `explain`, its saliency at each bin after that.

    `ends` has each window's last bin on a common clock. Neighbours in time should be adjacent.
    """
    network.eval()
    bins = windows.shape[1]
    tape = Tape.lay(windows, ends, network.grid)
    features, statistics = _run(network, tape, explain)
    index = torch.from_numpy(tape.index(network.grid, bins)).to(features.device)
    log_odds = network.decide(features[index]).cpu().numpy()[:, None]
    if not explain:
        return log_odds
    layers = [
        statistic.numpy()[tape.index(after_convolution(block), bins)]
        for block, statistic in enumerate(statistics)
    ]
    return np.hstack([log_odds, combine_layers(layers, bins)])
