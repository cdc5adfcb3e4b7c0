"""The paper's network: blocks of convolution, ReLU, max-pooling and dropout, then a dense layer."""

import math
from collections.abc import Callable

import torch
from torch import Tensor, nn
from torch.nn import functional

from wardcast_models.network.examples import CONTROLS_PER_CASE
from wardcast_models.network.geometry import after_blocks, blocks_that_fit
from wardcast_models.network.hardware import Hardware
from wardcast_models.network.layers import DropoutMasks, convolve, pool_and_rectify


class ConvNet(nn.Module):
    """Maps windows of bins by channels to log-odds, with five blocks or as many as fit."""

    def __init__(self, channels: int, bins: int, filters: int, hardware: Hardware) -> None:
        super().__init__()
        self.hardware = hardware
        blocks = blocks_that_fit(bins)
        self.grid = after_blocks(blocks)
        self.positions = self.grid.positions(bins)
        self.convolutions = nn.ModuleList(
            nn.Conv1d(filters if block else channels, filters, kernel_size=3)
            for block in range(blocks)
        )
        self.dense = nn.Linear(self.positions * filters, 1)
        self._dropout = DropoutMasks()
        self.to(hardware.device)

    @torch.no_grad()
    def initialise(self, windows: Tensor, signals: int) -> None:
        """Start from weights that suit these windows, whose first `signals` channels are readings.

        Signs differ far more between patients than from one bin to the next, so random filters see
        little but levels, and take a thousand steps to notice a rhythm. Half of the first block
        therefore starts blind to levels, and every filter's output starts standardised.
        """
        layers = list(self.convolutions.children())
        changes = layers[0].get_parameter("weight")[::2]
        changes -= changes.mean(dim=2, keepdim=True)
        changes[:, signals:] = 0
        tape = windows.flatten(0, 1).to(self.hardware.device)
        for layer in layers:
            weight, bias = layer.parameters()
            spread, centre = torch.std_mean(convolve(tape, layer), dim=0)
            spread[spread < 1e-3] = 1
            weight.div_(spread[:, None, None])
            bias.sub_(centre).div_(spread)
            tape = pool_and_rectify(convolve(tape, layer), 1.0)
        self.dense.weight.zero_()
        self.dense.bias.fill_(-math.log(CONTROLS_PER_CASE))

    def encode(self, tape: Tensor, watch: Callable[[Tensor], None] | None = None) -> Tensor:
        """The last block's output along a tape. `watch` sees each convolution's, before ReLU."""
        tape = tape.to(self.hardware.device, self.hardware.dtype)
        for layer in self.convolutions.children():
            tape = convolve(tape, layer)
            if watch:
                watch(tape)
            tape = pool_and_rectify(tape, self._dropout.draw(tape) if self.training else 1.0)
        return tape.float()

    def window_features(self, windows: Tensor) -> Tensor:
        """The last block's output as windows by positions by filters."""
        count, bins, _ = windows.shape
        tape = functional.pad(windows, (0, 0, 0, -bins % self.grid.step)).flatten(0, 1)
        # The positions between these read two windows at once, and are never used.
        first = torch.arange(count) * (len(tape) // count // self.grid.step)
        wanted = (first[:, None] + torch.arange(self.positions)).flatten()
        features = self.encode(tape).index_select(0, wanted.to(self.hardware.device))
        return features.unflatten(0, (count, self.positions))

    def decide(self, features: Tensor) -> Tensor:
        return self.dense(features.flatten(1)).squeeze(1)

    def forward(self, windows: Tensor) -> Tensor:
        return self.decide(self.window_features(windows))
