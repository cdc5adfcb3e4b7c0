"""What a ward would get from the alerts at each threshold, and the work that they would cost."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from wardcast_models.evaluation.alerts import Timeline
from wardcast_models.evaluation.bootstrap import Bootstrap, interval, ratio

VERDICTS = ("true", "early", "false", "after_onset", "unjudged")
"""What hindsight says of an alert. An early one is false, but an infection came later."""


def alert_yield(
    scores: pd.DataFrame,
    thresholds: Sequence[float],
    silence_hours: float,
    days_per_score: float,
    bootstrap: Bootstrap,
) -> pd.DataFrame:
    """A row for each threshold, from one model's scores.

    Beside a `Timeline`'s columns, each score has `patient` (numbered as in `bootstrap`), the
    `verdict` that an alert on it would get, `hours_to_onset` and `hours_to_known`.
    """
    timeline = Timeline(scores, silence_hours)
    patient, (stay, _) = scores["patient"].to_numpy(), pd.factorize(scores["stay_id"])
    verdict = pd.Categorical(scores["verdict"], VERDICTS).codes
    is_true = verdict == VERDICTS.index("true")
    is_judged = verdict <= VERDICTS.index("false")
    leads = scores[["hours_to_onset", "hours_to_known"]].to_numpy(float)

    def first_of_each_stay(rows: NDArray) -> NDArray:
        return rows[np.unique(stay[rows], return_index=True)[1]]

    def per_patient(rows: NDArray) -> NDArray[np.float32]:
        return np.bincount(patient[rows], minlength=bootstrap.patients).astype(np.float32)

    infections = first_of_each_stay(np.flatnonzero(is_true))
    counts, lead_times, sums = [], [], []
    for threshold in thresholds:
        alerts = timeline.alerts(threshold)
        true, judged = alerts[is_true[alerts]], alerts[is_judged[alerts]]
        caught = first_of_each_stay(true)
        counts.append(np.bincount(verdict[alerts], minlength=len(VERDICTS)))
        lead_times.append(np.median(leads[caught], axis=0) if len(caught) else [np.nan, np.nan])
        sums += [per_patient(rows) for rows in (caught, infections, judged, true)]
    draws = bootstrap.draws(np.array(sums).__matmul__)
    caught, infected, judged, true = (draws[part::4] for part in range(4))

    table = pd.DataFrame(counts, columns=[f"{name}_alerts" for name in VERDICTS])
    table["alerts"] = table.sum(axis="columns")
    table["false_alerts"] += table["early_alerts"]
    table["patient_days"] = len(scores) * days_per_score
    table["alerts_per_100_days"] = 100 * table["alerts"] / table["patient_days"]
    table[["median_lead_hours", "median_hours_before_known"]] = np.array(lead_times)
    for name, values in (
        ("sensitivity", ratio(caught, infected)),
        ("number_needed_to_evaluate", ratio(judged, true)),
    ):
        table[name], table[f"{name}_lower"], table[f"{name}_upper"] = interval(values)
    return table.assign(
        threshold=thresholds,
        infections=len(infections),
        infections_caught=caught[:, 0].astype(int),
    )
