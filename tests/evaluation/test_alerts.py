import numpy as np
import pandas as pd
import pytest

from wardcast_models.evaluation.alert_yield import alert_yield
from wardcast_models.evaluation.alerts import Timeline
from wardcast_models.evaluation.bootstrap import Bootstrap

START = pd.Timestamp("2024-03-01")


def random_scores(seed):
    random = np.random.default_rng(seed)
    scores = pd.DataFrame(
        {
            "stay_id": random.integers(12, size=200).astype(str),
            "scored_at": START + pd.to_timedelta(8 * random.integers(30, size=200), "h"),
            "risk": random.random(200).round(2),
        }
    )
    return scores.drop_duplicates(["stay_id", "scored_at"], ignore_index=True)


def one_score_at_a_time(scores, threshold, silence_hours):
    silent_until, raised = {}, []
    for row in scores.sort_values("scored_at").itertuples():
        if row.risk >= threshold and row.scored_at >= silent_until.get(row.stay_id, START):
            silent_until[row.stay_id] = row.scored_at + pd.Timedelta(hours=silence_hours)
            raised.append(row.Index)
    return sorted(raised)


@pytest.mark.parametrize("silence_hours", [0, 8, 20, 24, 1e6])
@pytest.mark.parametrize("seed", range(3))
def test_alerts_are_those_of_a_live_system_that_sees_no_later_score(seed, silence_hours):
    scores = random_scores(seed)
    timeline = Timeline(scores, silence_hours)
    for threshold in 0, 0.5, 0.9, 1.1:
        expected = one_score_at_a_time(scores, threshold, silence_hours)
        assert sorted(timeline.alerts(threshold)) == expected


@pytest.mark.parametrize("budget", [0, 5.5, 30, 1000])
def test_a_budget_gets_the_lowest_threshold_that_keeps_to_it(budget):
    scores = random_scores(0)
    timeline = Timeline(scores, 24)
    threshold = timeline.threshold_for(budget)
    assert len(one_score_at_a_time(scores, threshold, 24)) <= budget
    assert all(len(timeline.alerts(risk)) > budget for risk in scores["risk"] if risk < threshold)


def test_yield_of_a_worked_example():
    scores = pd.DataFrame(
        [
            (0, 0, 0.5, "early", 40, 50),
            (0, 16, 0.5, "true", 24, 34),
            (0, 24, 0.5, "true", 16, 26),  # silenced
            (0, 32, 0.5, "true", 8, 18),
            (0, 48, 0.5, "after_onset", -8, 2),
            (1, 0, 0.1, "true", 5, 9),  # missed
            (2, 0, 0.5, "false", None, None),
            (2, 16, 0.5, "false", None, None),
            (3, 0, 0.5, "unjudged", None, None),
        ],
        columns=["patient", "hour", "risk", "verdict", "hours_to_onset", "hours_to_known"],
    )
    scores["stay_id"] = scores["patient"]
    scores["scored_at"] = START + pd.to_timedelta(scores["hour"], "h")
    table = alert_yield(scores, [0.5, 0.9], 16, 1 / 3, Bootstrap(4, 10))

    expected = {
        "alerts": 7,
        "true_alerts": 2,
        "false_alerts": 3,
        "early_alerts": 1,
        "after_onset_alerts": 1,
        "unjudged_alerts": 1,
        "alerts_per_100_days": 700 / 3,
        "infections": 2,
        "infections_caught": 1,
        "sensitivity": 0.5,
        "number_needed_to_evaluate": 2.5,
        "median_lead_hours": 24,
        "median_hours_before_known": 34,
    }
    assert table.loc[0, list(expected)].to_dict() == pytest.approx(expected)
    assert table.loc[1, ["alerts", "sensitivity"]].to_list() == [0, 0]
    assert table.loc[1, ["number_needed_to_evaluate", "median_lead_hours"]].isna().all()
