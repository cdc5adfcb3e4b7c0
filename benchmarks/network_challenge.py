"""The network on hourly signs, alone and with labs: the 2019 challenge (Reyna et al., PhysioNet).

Its outcome is sepsis onset, which stands in for ICU-acquired infection.
"""

import argparse
import tempfile
from pathlib import Path

import pandas as pd

from benchmarks.network_gain import SMALL, landmarks, predict, report
from tests.shared_data import ROOT
from wardcast_models.network.inputs import VITAL_SIGNS

# Temperature and FiO2 are charted rather than assayed, but no monitor feed has them either.
LABS = ["temperature", "fio2", "wbc", "lactate", "creatinine", "platelets"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=ROOT / "challenge-2019")
    parser.add_argument("--small", action="store_true")
    options = parser.parse_args()
    settings = {"cnn_concepts": [*VITAL_SIGNS, *LABS], **(SMALL if options.small else {})}
    with (
        tempfile.TemporaryDirectory() as scratch,
        landmarks(Path(scratch, "site"), options.data, "challenge2019", **settings) as warehouse,
    ):
        signs = predict(warehouse, without=LABS)
        labs = predict(warehouse).query("model != 'lmcr'")
    print("Sepsis onset in the 2019 challenge. AUROC_global (95% interval)")
    report(
        pd.concat([signs, labs.assign(model=labs["model"] + "+labs")], ignore_index=True),
        [("deep_lmcr", "lmcr"), ("deep_lmcr+labs", "lmcr"), ("deep_lmcr+labs", "deep_lmcr")],
    )


if __name__ == "__main__":
    main()
