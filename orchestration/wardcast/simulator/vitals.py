"""The slow course of the vital signs, which nurses and monitors both observe."""

import numpy as np
import pandas as pd

from wardcast.simulator.clock import DAY, HOUR
from wardcast.simulator.icu import illness

VITALS = pd.DataFrame(
    [
        ("heart_rate", 84, 11, 4, 2.5, 16, 35, 190),
        ("mean_arterial_pressure", 80, 8, 3.5, 2.5, -9, 40, 150),
        ("pulse_pressure", 52, 9, 3, 2.5, 0, 12, 120),
        ("spo2", 96.5, 1.3, 0.6, 0.6, -2, 75, 100),
        ("respiratory_rate", 18, 2.6, 1.2, 1.3, 5, 6, 50),
    ],
    columns=["name", "mean", "between_stays", "swing", "noise", "infected", "lowest", "highest"],
).set_index("name")
WAVE_HOURS = np.array([[3, 9], [24, 24], [40, 110]])


class Physiology:
    """Each stay's level and slow waves. Being a formula in time, it can be read in any order."""

    def __init__(self, rng: np.random.Generator, stays: pd.DataFrame) -> None:
        shape = (len(VITALS), len(WAVE_HOURS), len(stays))
        hours = rng.uniform(WAVE_HOURS[:, :1], WAVE_HOURS[:, 1:], shape)
        self._speed = (2 * np.pi / (hours * HOUR)).astype(np.float32)
        self._phase = rng.uniform(0, 2 * np.pi, shape).astype(np.float32)
        level = rng.normal(VITALS[["mean"]], VITALS[["between_stays"]], (len(VITALS), len(stays)))
        self._level = level.astype(np.float32)
        self._admitted = stays["admitted_at"].to_numpy()
        self._onset = stays["onset_at"].to_numpy()
        self._swing, self._infected, self.noise, self._lowest, self._highest = (
            VITALS[[name]].to_numpy(np.float32)
            for name in ("swing", "infected", "noise", "lowest", "highest")
        )

    def course(self, stay: np.ndarray, minute: np.ndarray) -> np.ndarray:
        """Signs × times, without noise. `stay` holds one stay for all times, or one for each."""
        elapsed = (minute - self._admitted[stay]).astype(np.float32)
        waves = np.sin(self._speed[..., stay] * elapsed + self._phase[..., stay]).sum(axis=1)
        ill = illness(((minute - self._onset[stay]) / DAY).astype(np.float32))
        return self._level[:, stay] + self._swing * waves + self._infected * ill

    def displayed(self, signs: np.ndarray) -> np.ndarray:
        """The whole numbers that a bedside device would show."""
        return np.clip(signs, self._lowest, self._highest).round()
