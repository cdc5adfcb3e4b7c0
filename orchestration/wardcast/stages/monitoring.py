"""The monitoring stage: whether the champions still fit the patients whom they score."""

from collections.abc import Iterator

import ibis
import pandas as pd
import pyarrow as pa
from ibis import _

from wardcast.settings import Settings
from wardcast.stages.evaluation import fetch, is_event, is_judged, stacked
from wardcast.stages.warehouse import Warehouse
from wardcast_features.views import TASK_VIEWS
from wardcast_models.evaluation import metrics
from wardcast_models.evaluation.bootstrap import Bootstrap, interval, summarise
from wardcast_models.evaluation.drift import FEWEST_PATIENTS, count_patients, drift
from wardcast_models.evaluation.ranking import risk_set_mean
from wardcast_models.evaluation.sample import Sample

_RECENT = pd.Timedelta(days=28)
_MOST_ROWS_PER_PERIOD = 20_000
_MONTHS = 24
# Of a concept's many daily columns, its latest day stands for the rest.
_WATCHED_SUFFIXES = {"covariates": "", "static": "", "aligned": "__lag_1"}

_MODEL = dict.fromkeys(["task", "model", "model_version", "withheld_reason"], "string")
_SIZES = dict.fromkeys(["row_count", "event_count", "patient_count"], "int64")
_DRIFT = ibis.schema(
    _MODEL
    | {"kind": "string", "feature": "string", "recent_after": "timestamp(6)"}
    | dict.fromkeys(["reference_patients", "recent_patients"], "int64")
    | dict.fromkeys(["reference_mean", "recent_mean", "psi", "psi_by_chance"], "float64")
    | dict.fromkeys(["reference_missing_share", "recent_missing_share"], "float64")
    | dict.fromkeys(["values_drifted", "missingness_drifted"], "boolean")
)
_CALIBRATION = ibis.schema(
    _MODEL
    | {"month": "date", "score_count": "int64", "settled_share": "float64"}
    | _SIZES
    | dict.fromkeys(["mean_risk", "event_rate", "lower", "upper"], "float64")
    | {f"predicted_over_observed{end}": "float64" for end in ("", "_lower", "_upper")}
)
_PROSPECTIVE = ibis.schema(
    dict.fromkeys(["task", "model_version", "metric"], "string")
    | dict.fromkeys(["estimate", "lower", "upper"], "float64")
    | dict.fromkeys(["first_scored_at", "last_scored_at"], "timestamp(6)")
    | _SIZES
)


def drift_table(warehouse: Warehouse) -> pa.Table:
    return stacked((_drift(warehouse, task) for task in TASK_VIEWS), _DRIFT)


def calibration_by_month(warehouse: Warehouse) -> pa.Table:
    return stacked((_calibration(warehouse, task) for task in TASK_VIEWS), _CALIBRATION)


def prospective_performance(issued: ibis.Table, times: ibis.Table, settings: Settings) -> pa.Table:
    """Each score as it was first published ahead of its outcome, judged once that has settled."""
    replicates = settings["bootstrap_replicates"]
    key = ["task", "stay_id", "scored_at"]
    first = (
        issued.filter(_.is_prospective)
        .group_by(key)
        .aggregate(risk=_.risk.argmin(_.revision), model_version=_.model_version.argmin(_.revision))
    )
    judged = first.join(times.filter(_is_known(times)), key)
    scores = fetch(
        judged.select(*first.columns, "patient_id", "time_point", event=is_event(judged)).order_by(
            key
        )
    )

    def tables() -> Iterator[pd.DataFrame]:
        for task, rows in scores.groupby("task", observed=True):
            pooled = _performance(rows, replicates)
            yield pooled.assign(task=task, model_version="all")
            for version, own in rows.groupby("model_version", observed=True):
                table = pooled if len(own) == len(rows) else _performance(own, replicates)
                yield table.assign(task=task, model_version=version)

    least = settings["min_group_patients"]
    return stacked((table[table["patient_count"] >= least] for table in tables()), _PROSPECTIVE)


def _performance(rows: pd.DataFrame, replicates: int) -> pd.DataFrame:
    sample = _sample(rows, replicates)
    by_time = sample.bootstrap.draws(sample.by(rows["time_point"]).ranking.auroc)
    draws = {
        "auroc_global": risk_set_mean(*by_time),
        "auroc": sample.bootstrap.draws(sample.ranking.auroc)[0],
        **metrics.accuracy(sample),
    }
    return summarise(draws, **sample.sizes()).assign(
        first_scored_at=rows["scored_at"].min(), last_scored_at=rows["scored_at"].max()
    )


def _drift(warehouse: Warehouse, task: str) -> pd.DataFrame:
    champion, scores = _champion(warehouse, task)
    if champion["withheld_reason"]:
        return pd.DataFrame([champion])
    recent_after = warehouse.as_of - _RECENT
    reference = scores.filter(_.scored_at <= recent_after, _.scored_at <= _.trained_as_of)
    periods = [reference, scores.filter(_.scored_at > recent_after)]
    rows = pd.concat(map(_some_patients, periods), ignore_index=True)
    is_recent = (rows["scored_at"] > recent_after).to_numpy()
    patient, _names = pd.factorize(rows["patient_id"])
    before, since = count_patients(is_recent, patient)
    shared = {"recent_after": recent_after, "reference_patients": before, "recent_patients": since}
    if min(before, since) < FEWEST_PATIENTS:
        reason = (
            f"This needs {FEWEST_PATIENTS} scored patients in the last {_RECENT.days} days and as "
            f"many in the training period before them; there are {since} and {before}."
        )
        return pd.DataFrame([champion | shared | {"withheld_reason": reason}])

    found = [
        {"kind": "score", "feature": "risk"} | drift(rows["risk"].to_numpy(), is_recent, patient)
    ]
    for feature_set, view in TASK_VIEWS[task].feature_sets.items():
        if feature_set in _WATCHED_SUFFIXES:
            names = [
                name
                for name in view.columns(warehouse.backend)
                if name.endswith(_WATCHED_SUFFIXES[feature_set]) and not name.endswith("_missing")
            ]
            features = view.read(warehouse.backend, rows, names).dropna(axis="columns", how="all")
            found += [
                {"kind": "feature", "feature": name} | drift(column.to_numpy(), is_recent, patient)
                for name, column in features.items()
            ]
    return pd.DataFrame(found).assign(**champion, **shared)


def _some_patients(scores: ibis.Table) -> pd.DataFrame:
    """A fixed sample of whole patients, so that the cost does not grow with the hospital."""
    rows = scores.select("patient_id", "stay_id", "scored_at", "risk")
    order = [_.patient_id.hexdigest("md5"), "stay_id", "scored_at"]
    return rows.order_by(order).limit(_MOST_ROWS_PER_PERIOD).to_pandas()


def _calibration(warehouse: Warehouse, task: str) -> pd.DataFrame:
    champion, scores = _champion(warehouse, task)
    if champion["withheld_reason"]:
        return pd.DataFrame([champion])
    first_month = (warehouse.as_of.to_period("M") - (_MONTHS - 1)).start_time
    scores = scores.filter(_.in_cohort, _.scored_at >= first_month)
    rows = fetch(
        scores.order_by("stay_id", "scored_at").select(
            "patient_id",
            "risk",
            "outcome_is_settled",
            month=_.scored_at.truncate("M"),
            event=is_event(scores),
            is_known=_is_known(scores),
        )
    )
    known = rows[rows["is_known"].astype(bool)]
    least = warehouse.settings["min_group_patients"]
    known = known[known.groupby("month")["patient_id"].transform("nunique") >= least]
    if known.empty:
        reason = f"None of the last {_MONTHS} months has {least} patients with a settled outcome."
        return pd.DataFrame([champion | {"withheld_reason": reason}])

    sample = _sample(known, warehouse.settings["bootstrap_replicates"]).by(known["month"])
    draws = metrics.accuracy(sample)
    ratio = "predicted_over_observed"
    judged = pd.DataFrame(sample.sizes(), index=sample.labels)
    judged["mean_risk"] = draws["mean_risk"][:, 0]
    judged["event_rate"], judged["lower"], judged["upper"] = interval(draws["event_rate"])
    judged[ratio], judged[f"{ratio}_lower"], judged[f"{ratio}_upper"] = interval(draws[ratio])
    months = rows.groupby("month")["outcome_is_settled"].agg(
        score_count="size", settled_share="mean"
    )
    return months.join(judged).fillna(dict.fromkeys(_SIZES, 0)).reset_index().assign(**champion)


def _champion(warehouse: Warehouse, task: str) -> tuple[dict[str, object], ibis.Table]:
    """The champion's name and any reason why it cannot be followed over time, and its scores."""
    is_ours = [_.task == task, _.is_champion]
    models = warehouse.table("learning", f"{task}_models").filter(is_ours)
    named = models.select("model", "model_version").to_pyarrow().to_pylist()
    reason = None if named else "No model is trained."
    if warehouse.settings["shifted_dates"]:
        reason = "Dates are shifted per patient, so patients share no calendar."
    champion = {"task": task, "withheld_reason": reason, **(named[0] if named else {})}
    return champion, warehouse.table("learning", "judged_scores").filter(is_ours)


def _is_known(scores: ibis.Table) -> ibis.ir.BooleanValue:
    return is_judged(scores) & (scores.outcome != "censored")


def _sample(rows: pd.DataFrame, replicates: int) -> Sample:
    patient, patients = pd.factorize(rows["patient_id"], sort=True)
    return Sample.of(rows.assign(patient=patient), Bootstrap(len(patients), replicates))
