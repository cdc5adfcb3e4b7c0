"""The paper's network as anyone would write it in PyTorch, to check and time ours against."""

import torch
from torch import Tensor, nn

from wardcast_models.network.architecture import ConvNet


def plain_copy(tuned: ConvNet) -> nn.Sequential:
    """A plain network with the tuned one's weights. It takes windows as channels by bins."""
    layers: list[nn.Module] = []
    for source in tuned.convolutions:
        filters, channels, _ = source.get_parameter("weight").shape
        convolution = nn.Conv1d(channels, filters, kernel_size=3)
        convolution.load_state_dict(source.state_dict())
        layers += [convolution, nn.ReLU(), nn.MaxPool1d(2), nn.Dropout(0.25)]
    dense = nn.Linear(tuned.dense.in_features, 1)
    with torch.no_grad():
        dense.weight.copy_(by_filter(tuned.dense.weight, tuned.positions))
        dense.bias.copy_(tuned.dense.bias)
    return nn.Sequential(*layers, nn.Flatten(), dense, nn.Flatten(0))


def by_filter(weight: Tensor, positions: int) -> Tensor:
    """The tuned dense layer lists its inputs position by position, the plain one by filter."""
    return weight.view(positions, -1).T.reshape(1, -1)
