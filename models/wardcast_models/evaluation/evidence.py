"""Every analysis of one task's models on one split of the patients, as a long table."""

import os
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import combinations

import numpy as np
import pandas as pd

from wardcast_models.evaluation import metrics
from wardcast_models.evaluation.bootstrap import Bootstrap, Draws, ratio, summarise
from wardcast_models.evaluation.censoring import censoring_weights
from wardcast_models.evaluation.ranking import risk_set_mean
from wardcast_models.evaluation.sample import Sample

_COMPARED = ("auroc_global", "auroc", "auprc", "brier")
_MODELS_AT_ONCE = min(4, os.cpu_count() or 1)


def evaluate(
    scores: pd.DataFrame, dimensions: Sequence[str] = (), replicates: int = 1000
) -> pd.DataFrame:
    """Judge each model, and each pair of models on the rows that both scored.

    `scores` has a row per `model`, `stay_id` and `time_point`, with `patient_id`, `risk`, `event`,
    `censored`, `exit_time` and a column, never missing, for each of the subgroup `dimensions`.
    The result has `analysis`, `model`, what the analysis groups by, `metric`, `estimate`, `lower`
    and `upper`.
    """
    patient, patients = pd.factorize(scores["patient_id"], sort=True)
    bootstrap = Bootstrap(len(patients), replicates)
    stay, _ = pd.factorize(scores["stay_id"], sort=True)
    time, times = pd.factorize(scores["time_point"], sort=True)
    scores = scores.assign(patient=patient, moment=stay * len(times) + time)

    def judge(model: str, rows: pd.DataFrame) -> tuple[_Judged, list[pd.DataFrame]]:
        own = _Judged(rows, bootstrap)
        return own, [table.assign(model=model) for table in own.tables(dimensions)]

    tables, judged = [], {}
    weighted = dict(_with_censoring_weights(scores))
    # The sparse products, which take most of the time, release the interpreter's lock.
    with ThreadPoolExecutor(_MODELS_AT_ONCE) as pool:
        results = pool.map(judge, weighted, weighted.values())
        for model, (own, own_tables) in zip(weighted, results, strict=True):
            judged[model] = own
            tables += own_tables
    for one, other in combinations(judged, 2):
        shared = np.intersect1d(judged[one].moments, judged[other].moments, assume_unique=True)
        if len(shared):
            pair = {model: judged[model].on(shared) for model in (one, other)}
            for model, baseline in (one, other), (other, one):
                differences = _differences(pair[model], pair[baseline])
                tables += [t.assign(model=model, baseline_model=baseline) for t in differences]
    return pd.concat(tables, ignore_index=True) if tables else pd.DataFrame()


def _with_censoring_weights(scores: pd.DataFrame) -> Iterator[tuple[str, pd.DataFrame]]:
    """The rows of each model that has a known outcome, in order of `moment`."""
    weighted_moments = None
    for model, rows in scores.groupby("model", observed=True):
        if not rows["censored"].all():
            rows = rows.sort_values("moment")
            # Models nearly always score the same rows, and can then share their weights.
            if weighted_moments is None or not np.array_equal(rows["moment"], weighted_moments):
                weighted_moments = rows["moment"].to_numpy()
                weight = censoring_weights(
                    *(rows[name].to_numpy() for name in ("time_point", "exit_time", "censored"))
                )
            yield model, rows.assign(weight=weight)


class _Judged:
    """One model's rows, with the draws that its own tables and its comparisons share."""

    def __init__(self, rows: pd.DataFrame, bootstrap: Bootstrap):
        self.rows, self.bootstrap = rows, bootstrap
        self.known = rows[~rows["censored"]] if rows["censored"].any() else rows
        self.moments = self.known["moment"].to_numpy()
        self.sample = Sample.of(self.known, bootstrap)
        self.by_time = self.sample.by(self.known["time_point"])
        self.sizes, self.time_sizes = self.sample.sizes(), self.by_time.sizes()
        self.time_auroc, at_risk = bootstrap.draws(self.by_time.ranking.auroc)
        self.overall = {
            "auroc_global": risk_set_mean(self.time_auroc, at_risk),
            "auprc": bootstrap.draws(self.sample.ranking.auprc),
            **_auroc_and_accuracy(self.sample),
        }

    def on(self, moments: np.ndarray) -> "_Judged":
        if len(moments) == len(self.moments):
            return self
        return _Judged(self.known[np.isin(self.moments, moments)], self.bootstrap)

    def tables(self, dimensions: Sequence[str]) -> Iterator[pd.DataFrame]:
        by_time = {"auroc": self.time_auroc, **metrics.accuracy(self.by_time)}
        weighted, weighted_by_time = self._censoring_weighted(by_time)
        slope = {"calibration_slope": metrics.calibration_slope(self.sample)}
        yield summarise(self.overall | slope | weighted, analysis="overall", **self.sizes)
        yield summarise(
            by_time | weighted_by_time,
            analysis="time",
            time_point=self.by_time.labels,
            **self.time_sizes,
        )
        for dimension in dimensions:
            groups = self.sample.by(self.known[dimension])
            yield summarise(
                _auroc_and_accuracy(groups),
                analysis="subgroup",
                dimension=dimension,
                subgroup=groups.labels,
                **groups.sizes(),
            )
        tenths = self.sample.by(metrics.risk_tenths(self.sample.risk))
        yield summarise(
            metrics.accuracy(tenths),
            analysis="calibration",
            risk_tenth=tenths.labels,
            **tenths.sizes(),
        )
        yield summarise(
            metrics.net_benefit(self.sample), analysis="decision", threshold=metrics.THRESHOLDS
        )

    def _censoring_weighted(
        self, plain: dict[str, Draws]
    ) -> tuple[dict[str, Draws], dict[str, Draws]]:
        """AUROC and Brier, overall and by time. Without censoring they are the plain ones."""
        area, brier = plain["auroc"], plain["brier"]
        global_area, global_brier = self.overall["auroc_global"], self.overall["brier"]
        if self.known is not self.rows:
            rows = self.rows[self.rows["time_point"].isin(self.by_time.labels)]
            sample = Sample.of(rows, self.bootstrap).by(rows["time_point"])
            sample = replace(sample, weight=rows["weight"].to_numpy())
            area, at_risk = self.bootstrap.draws(sample.ranking.auroc)
            error, size = metrics.brier_parts(sample)
            brier, global_area = ratio(error, size), risk_set_mean(area, at_risk)
            global_brier = risk_set_mean(brier, size)
        return (
            {"auroc_global_ipcw": global_area, "brier_ipcw": global_brier},
            {"auroc_ipcw": area, "brier_ipcw": brier},
        )


def _auroc_and_accuracy(sample: Sample) -> dict[str, Draws]:
    return {"auroc": sample.bootstrap.draws(sample.ranking.auroc)[0], **metrics.accuracy(sample)}


def _differences(model: _Judged, baseline: _Judged) -> Iterator[pd.DataFrame]:
    overall = {name: model.overall[name] - baseline.overall[name] for name in _COMPARED}
    gain = ratio(overall["auroc_global"], baseline.overall["auroc_global"])
    yield summarise(
        overall | {"auroc_global_relative_gain": gain}, analysis="difference", **model.sizes
    )
    by_time = model.time_auroc - baseline.time_auroc
    yield summarise(
        {"auroc": by_time, "auroc_relative_gain": ratio(by_time, baseline.time_auroc)},
        analysis="difference",
        time_point=model.by_time.labels,
        **model.time_sizes,
    )
