"""The evaluation stage: from the stored scores of both tasks to every estimate about them."""

from collections.abc import Iterable, Iterator

import ibis
import pandas as pd
import pyarrow as pa

from wardcast.settings import Settings
from wardcast.stages.warehouse import typed_table
from wardcast_models.evaluation.evidence import evaluate

MODEL_COLUMNS = {
    "task": "string",
    "model": "string",
    "model_version": "string",
    "is_champion": "boolean",
    "split": "string",
}
_ESTIMATES = ibis.schema(
    MODEL_COLUMNS
    | dict.fromkeys(["analysis", "baseline_model", "dimension", "subgroup", "metric"], "string")
    | dict.fromkeys(["time_point", "risk_tenth"], "int64")
    | dict.fromkeys(["threshold", "estimate", "lower", "upper"], "float64")
    | dict.fromkeys(["row_count", "event_count", "patient_count"], "int64")
)
_AGE_BANDS = {80: "80 and over", 65: "65 to 79", 45: "45 to 64", 18: "18 to 44", 0: "0 to 17"}


def estimates(scores: ibis.Table, settings: Settings) -> pa.Table:
    """All analyses of every task, split and model, as one long table."""
    dimensions = {
        "sex": scores.sex,
        "age_band": ibis.cases(*((scores.age >= age, band) for age, band in _AGE_BANDS.items())),
        "ethnicity": scores.ethnicity,
        "unit": scores.unit,
    }
    judged = scores.filter(is_judged(scores)).select(
        *("task", "split", "model", "patient_id", "stay_id", "time_point", "exit_time", "risk"),
        event=is_event(scores),
        censored=scores.outcome == "censored",
        **{name: column.fill_null("unknown") for name, column in dimensions.items()},
    )
    models = model_list(scores)

    def tables() -> Iterator[pd.DataFrame]:
        for (task, split), listed in models.groupby(["task", "split"]):
            rows = fetch(judged.filter(judged.task == task, judged.split == split))
            table = evaluate(rows, list(dimensions), settings["bootstrap_replicates"])
            if len(table):
                yield _of_enough_patients(table, settings).merge(listed, on="model")

    return stacked(tables(), _ESTIMATES)


def _of_enough_patients(table: pd.DataFrame, settings: Settings) -> pd.DataFrame:
    """An estimate from a handful of patients says little of the model, and much of them."""
    # Decision curves carry no count, and rest on all of a model's patients.
    of_model = table.groupby("model")["patient_count"].transform("max")
    return table[table["patient_count"].fillna(of_model) >= settings["min_group_patients"]]


def is_judged(scores: ibis.Table) -> ibis.ir.BooleanValue:
    return scores.in_cohort & scores.outcome_is_settled


def is_event(scores: ibis.Table) -> ibis.ir.BooleanValue:
    return scores.outcome.isin(["infection", "cdi"])


def model_list(scores: ibis.Table) -> pd.DataFrame:
    """Each model that has scores, once for each split that it has them in."""
    return scores.select(*MODEL_COLUMNS).distinct().order_by(*MODEL_COLUMNS).to_pandas()


def fetch(table: ibis.Table) -> pd.DataFrame:
    """Text comes as sorted categories: small, and numbered alike whatever the order of the rows."""
    frame = table.to_pyarrow().to_pandas(strings_to_categorical=True)
    for name, column in frame.select_dtypes("category").items():
        frame[name] = column.cat.reorder_categories(column.cat.categories.sort_values())
    return frame


def stacked(frames: Iterable[pd.DataFrame], schema: ibis.Schema) -> pa.Table:
    """The frames as one table, which has its columns even if there is no frame."""
    columns = schema.to_pyarrow()
    return pa.concat_tables(typed_table(frame, columns) for frame in (pd.DataFrame(), *frames))
