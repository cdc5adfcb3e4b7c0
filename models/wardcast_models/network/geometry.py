"""Which input bins each position of each layer reads.

A block is an unpadded convolution of width 3 and a pooling of 2, so all of this follows from the
number of blocks.
"""

from dataclasses import dataclass

WINDOW_MINUTES = 24 * 60
MOST_BLOCKS = 5
WIDEST_BIN_MINUTES = 120


@dataclass(frozen=True)
class Grid:
    """Positions that are `step` bins apart and read `reach` bins each."""

    step: int
    reach: int

    def positions(self, bins: int) -> int:
        return (bins - self.reach) // self.step + 1


def after_convolution(block: int) -> Grid:
    """The grid of a block's activations before pooling. The first block is 0."""
    return Grid(step=2**block, reach=5 * 2**block - 2)


def after_blocks(blocks: int) -> Grid:
    return Grid(step=2**blocks, reach=3 * 2**blocks - 2)


def blocks_that_fit(bins: int) -> int:
    return max(n for n in range(1, MOST_BLOCKS + 1) if after_blocks(n).reach <= bins)


def window_bins(bin_minutes: int) -> int:
    """How many bins before a landmark the network reads.

    One bin is held back, so that the rest lie within the 24 h even if the landmark falls inside a
    bin. Pooling would then discard the newest bins that do not fill a position; leaving out the
    oldest ones here keeps those that matter most.
    """
    if not 1 <= bin_minutes <= WIDEST_BIN_MINUTES:
        raise ValueError(f"Set cnn_bin_minutes to a whole number from 1 to {WIDEST_BIN_MINUTES}.")
    whole = WINDOW_MINUTES // bin_minutes - 1
    last = after_blocks(blocks_that_fit(whole))
    return (last.positions(whole) - 1) * last.step + last.reach
