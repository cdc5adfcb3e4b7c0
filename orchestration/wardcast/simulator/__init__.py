"""A seeded hospital whose true effects are known. It writes the input contract's files."""

from wardcast.paths import MARKER_FILE
from wardcast.simulator.cdi_risk import CDI_LOG_HAZARD_RATIOS
from wardcast.simulator.clock import CALENDAR_END
from wardcast.simulator.feed import cut_feed
from wardcast.simulator.hospital import Hospital
from wardcast.simulator.icu import ICU_LOG_HAZARD_RATIOS
from wardcast.simulator.simulation import Summary, simulate

__all__ = [
    "CALENDAR_END",
    "CDI_LOG_HAZARD_RATIOS",
    "ICU_LOG_HAZARD_RATIOS",
    "MARKER_FILE",
    "Hospital",
    "Summary",
    "cut_feed",
    "simulate",
]
