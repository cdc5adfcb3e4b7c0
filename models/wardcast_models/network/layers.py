"""Faster equivalents of PyTorch's layers, on a tape: one matrix of bins by channels.

A tape is channels-last by construction, and many windows laid end to end on it make one large
matrix product out of many small ones.
"""

from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

DROPOUT = 0.25


def _as_image(tape: Tensor) -> Tensor:
    return tape[None, None].permute(0, 3, 1, 2)


def _as_tape(image: Tensor) -> Tensor:
    # Unlike indexing, a reshape has a gradient that copies nothing.
    return image.permute(0, 2, 3, 1).reshape(-1, image.shape[1])


class _Convolution(torch.autograd.Function):
    """oneDNN's weight gradient takes twice as long as the three matrix products that it equals."""

    @staticmethod
    def forward(ctx: Any, tape: Tensor, weight: Tensor, bias: Tensor) -> Tensor:
        ctx.save_for_backward(tape, weight)
        return _as_tape(functional.conv2d(_as_image(tape), weight[:, :, None], bias))

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> tuple[Tensor | None, Tensor, Tensor]:
        (gradient,), (tape, weight) = gradients, ctx.saved_tensors
        taps = [tape[tap : tap + len(gradient)].T @ gradient for tap in range(weight.shape[2])]
        to_tape = None
        if ctx.needs_input_grad[0]:
            to_tape = _as_tape(functional.conv_transpose2d(_as_image(gradient), weight[:, :, None]))
        return to_tape, torch.stack(taps).permute(2, 1, 0), gradient.sum(dim=0)


def convolve(tape: Tensor, layer: torch.nn.Module) -> Tensor:
    """The layer's output, in the tape's number format."""
    weight, bias = (parameter.to(tape.dtype) for parameter in layer.parameters())
    return _Convolution.apply(tape, weight, bias)


class _PoolRectifyDrop(torch.autograd.Function):
    """Routes the gradient by multiplication, which vectorises, rather than by indices."""

    @staticmethod
    def forward(ctx: Any, tape: Tensor, mask: Tensor | float) -> Tensor:
        first, second = tape[:-1:2], tape[1::2]
        pooled = torch.maximum(first, second)
        first_wins = torch.ge(first, second, out=torch.empty_like(pooled))
        gate = torch.gt(pooled, 0, out=torch.empty_like(pooled)).mul_(mask)
        ctx.save_for_backward(first_wins, gate)
        ctx.shape = tape.shape
        return pooled.mul_(gate)

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> tuple[Tensor, None]:
        first_wins, gate = ctx.saved_tensors
        passed, to_tape = gradients[0] * gate, gate.new_empty(ctx.shape)
        to_tape[-1] = 0  # The last of an odd number of bins is in no pair.
        torch.mul(passed, first_wins, out=to_tape[:-1:2])
        torch.sub(passed, to_tape[:-1:2], out=to_tape[1::2])
        return to_tape, None


def pool_and_rectify(tape: Tensor, mask: Tensor | float) -> Tensor:
    """ReLU, max-pooling and a dropout mask. Pooling first leaves the others half as much to do."""
    if torch.is_grad_enabled():
        return _PoolRectifyDrop.apply(tape, mask)
    return torch.maximum(tape[:-1:2], tape[1::2]).relu_().mul_(mask)


class DropoutMasks:
    """Masks that are random stretches of one long mask.

    Drawing a random number for every activation costs about as much as the convolutions do.
    """

    _OFFSETS = 2**18

    def __init__(self) -> None:
        self._bank = torch.empty(0)

    def draw(self, tape: Tensor) -> Tensor:
        """A mask for the tape once it is pooled."""
        bins, filters = len(tape) // 2, tape.shape[1]
        if len(self._bank) < bins * filters + self._OFFSETS:
            kept = torch.rand(bins * filters + self._OFFSETS) >= DROPOUT
            self._bank = kept.to(tape) / (1 - DROPOUT)
        offset = int(torch.randint(self._OFFSETS, ()))
        return self._bank[offset : offset + bins * filters].view(bins, filters)
