"""The alert stage: each model's yield by threshold, and the alerts of each task's champion."""

from collections.abc import Iterator
from dataclasses import dataclass
from hashlib import sha256

import ibis
import numpy as np
import pandas as pd
import pyarrow as pa
from ibis import _

from wardcast.settings import Settings
from wardcast.stages.evaluation import (
    MODEL_COLUMNS,
    fetch,
    is_event,
    is_judged,
    model_list,
    stacked,
)
from wardcast_models.evaluation.alert_yield import VERDICTS, alert_yield
from wardcast_models.evaluation.alerts import Timeline
from wardcast_models.evaluation.bootstrap import Bootstrap
from wardcast_models.evaluation.metrics import THRESHOLDS

_YIELD = ibis.schema(
    MODEL_COLUMNS
    | {"threshold": "float64", "basis": "string", "is_in_force": "boolean"}
    | {"withheld_reason": "string"}
    | dict.fromkeys(["silence_hours", "patient_days", "alerts_per_100_days"], "float64")
    | dict.fromkeys(["alerts", *(f"{verdict}_alerts" for verdict in VERDICTS)], "int64")
    | dict.fromkeys(["infections", "infections_caught"], "int64")
    | {
        f"{name}{bound}": "float64"
        for name in ("sensitivity", "number_needed_to_evaluate")
        for bound in ("", "_lower", "_upper")
    }
    | dict.fromkeys(["median_lead_hours", "median_hours_before_known"], "float64")
)


@dataclass(frozen=True)
class _Policy:
    """One task's alert settings."""

    threshold: float | None
    alerts_per_100_days: float
    silence_hours: float
    days_per_score: float

    @classmethod
    def of(cls, task: str, settings: Settings) -> "_Policy":
        return cls(
            settings[f"{task}_alert_threshold"],
            settings[f"{task}_alerts_per_100_days"],
            settings[f"{task}_alert_silence_hours"],
            settings["icu_landmark_step_hours"] / 24 if task == "icu" else 1,
        )

    def threshold_for(self, scores: pd.DataFrame) -> float | None:
        """The site's threshold, else the budget's, which needs scores from training."""
        if self.threshold is not None:
            return self.threshold
        # Scores that came after training are left out, or each refresh would move past alerts.
        training = scores[scores["is_replay"] & (scores["split"] == "cross_validation")]
        if training.empty:
            return None
        budget = self.alerts_per_100_days * len(training) * self.days_per_score / 100
        return Timeline(training, self.silence_hours).threshold_for(budget)


def thresholds(scores: ibis.Table, performance: ibis.Table, settings: Settings) -> pa.Table:
    """What each model would give in each split, at round thresholds and at the one it would use."""
    scores = _with_hindsight(scores).select(
        *("task", "model", "split", "patient_id", "stay_id", "scored_at", "risk"),
        *(
            "is_replay",
            "verdict",
            "hours_to_onset",
            "hours_to_known",
            "model_version",
            "is_champion",
        ),
    )

    def tables() -> Iterator[pd.DataFrame]:
        for task, listed in model_list(scores).groupby("task"):
            rows = fetch(scores.filter(scores.task == task).drop("task", "model_version"))
            policy = _Policy.of(task, settings)
            reason = _why_unproven(performance, task) if policy.threshold is None else None
            for table in _yields(rows, policy, settings["bootstrap_replicates"]):
                table = table.merge(listed, on=["model", "split"])
                yield table.assign(
                    is_in_force=table["is_champion"] & (table["basis"] != "grid") & (not reason),
                    withheld_reason=reason if table["is_champion"].all() else None,
                )

    return stacked(tables(), _YIELD)


def alerts(scores: ibis.Table, yields: ibis.Table, settings: Settings) -> pa.Table:
    """The alerts that the threshold in force raises on each champion's scores."""
    in_force = yields.filter(yields.is_in_force).select("task", "model", "threshold").distinct()
    scores = _with_hindsight(scores).join(in_force, ["task", "model"])
    high = scores.filter(scores.risk >= scores.threshold).select(
        *("task", "patient_id", "admission_id", "stay_id", "time_point", "scored_at"),
        *("unit", "bed", "model", "model_version", "split", "risk", "threshold"),
        *("is_replay", "verdict", "hours_to_onset"),
    )

    def tables() -> Iterator[pd.DataFrame]:
        for task, rows in fetch(high).groupby("task", observed=True):
            silence = _Policy.of(task, settings).silence_hours
            raised = rows.iloc[Timeline(rows, silence).alerts(0)]
            yield raised.assign(
                alert_id=_alert_ids(raised),
                silent_until=raised["scored_at"] + np.timedelta64(round(silence * 3600), "s"),
            )

    columns = {"alert_id": "string", **high.schema(), "silent_until": "timestamp"}
    return stacked(tables(), ibis.schema(columns))


def _why_unproven(performance: ibis.Table, task: str) -> str | None:
    """A budget spent on a champion that ranks patients at random would only tire the ward."""
    found = performance.filter(
        _.task == task, _.is_champion, _.split == "cross_validation", _.metric == "auroc_global"
    )
    auroc: dict[str, float] = next(iter(found.to_pyarrow().to_pylist()), {})
    if auroc.get("lower") is None:
        return (
            "Cross-validation at this site cannot tell whether the model is better than chance. "
            f"Retrain it, or set {task}_alert_threshold."
        )
    if auroc["lower"] > 0.5:
        return None
    return (
        "In cross-validation the model is not clearly better than chance: AUROC_global "
        "{estimate:.2f} ({lower:.2f} to {upper:.2f}). Retrain it on more data.".format(**auroc)
    )


def _yields(rows: pd.DataFrame, policy: _Policy, replicates: int) -> Iterator[pd.DataFrame]:
    chosen = {
        model: policy.threshold_for(scores)
        for model, scores in rows.groupby("model", observed=True)
    }
    for split, of_split in rows.groupby("split", observed=True):
        patient, patients = pd.factorize(of_split["patient_id"], sort=True)
        bootstrap = Bootstrap(len(patients), replicates)
        for model, scores in of_split.assign(patient=patient).groupby("model", observed=True):
            basis = dict.fromkeys(THRESHOLDS, "grid")
            if chosen[model] is not None:
                basis[chosen[model]] = "budget" if policy.threshold is None else "setting"
            table = alert_yield(
                scores, sorted(basis), policy.silence_hours, policy.days_per_score, bootstrap
            )
            yield table.assign(
                model=model,
                split=split,
                basis=table["threshold"].map(basis),
                silence_hours=policy.silence_hours,
            )


def _with_hindsight(scores: ibis.Table) -> ibis.Table:
    """Add what an alert on each score would turn out to be. Raising one never reads these."""

    def hours_until(moment: ibis.ir.TimestampValue) -> ibis.ir.FloatingValue:
        return moment.delta(scores.scored_at, unit="second") / 3600

    return scores.mutate(
        is_replay=scores.scored_at <= scores.trained_as_of,
        verdict=ibis.cases(
            (scores.outcome_onset_at <= scores.scored_at, "after_onset"),
            (~is_judged(scores) | (scores.outcome == "censored"), "unjudged"),
            (is_event(scores), "true"),
            (scores.outcome_onset_at.notnull(), "early"),
            else_="false",
        ),
        hours_to_onset=hours_until(scores.outcome_onset_at),
        hours_to_known=hours_until(scores.outcome_onset_known_at),
    )


def _alert_ids(raised: pd.DataFrame) -> list[str]:
    """From the task, time and stay alone, so that an alert keeps its identifier when retrained."""
    return [
        sha256(f"{task} {scored_at.isoformat()} {stay_id}".encode()).hexdigest()[:32]
        for task, scored_at, stay_id in raised[["task", "scored_at", "stay_id"]].to_numpy()
    ]
