"""The paper's network as anyone would write it in PyTorch: the answer that the tuned one must give."""

import torch
from torch import nn


def plain_copy(tuned):
    """A plain network with the tuned one's weights. It takes windows as channels by bins."""
    layers = []
    for source in tuned.convolutions:
        convolution = nn.Conv1d(source.in_channels, source.out_channels, kernel_size=3)
        convolution.load_state_dict(source.state_dict())
        layers += [convolution, nn.ReLU(), nn.MaxPool1d(2), nn.Dropout(0.25)]
    dense = nn.Linear(tuned.dense.in_features, 1)
    with torch.no_grad():
        dense.weight.copy_(by_filter(tuned.dense.weight, tuned.positions))
        dense.bias.copy_(tuned.dense.bias)
    return nn.Sequential(*layers, nn.Flatten(), dense, nn.Flatten(0))


def by_filter(weight, positions):
    """The tuned dense layer lists its inputs position by position, the plain one by filter."""
    return weight.view(positions, -1).T.reshape(1, -1)
