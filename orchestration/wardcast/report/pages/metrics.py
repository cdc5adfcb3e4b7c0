"""Turning the marts' long tables of metrics into rows with a column for each."""

from collections.abc import Sequence

from wardcast.report import words
from wardcast.report.blocks import Column
from wardcast.report.charts import grouped
from wardcast.report.published import Row

_METRICS = {
    "auroc_global": ("AUROC within time", words.hundredths),
    "auroc": ("AUROC", words.hundredths),
    "auprc": ("AUPRC", words.thousandths),
    "brier": ("Brier score", words.number_format(".4f")),
    "event_rate": ("Observed risk", words.percent),
    "mean_risk": ("Predicted risk", words.percent),
    "predicted_over_observed": ("Predicted ÷ observed", words.hundredths),
    "calibration_slope": ("Calibration slope", words.hundredths),
}

SIZES: dict[str, Column] = {
    "Patients": ("patient_count", words.count),
    "Scores": ("row_count", words.count),
    "Before an infection": ("event_count", words.count),
}


def side_by_side(rows: Sequence[Row], *keys: str) -> list[Row]:
    """One row for each value of the keys, holding each metric's own row under its name."""
    groups = grouped(rows, lambda row: tuple(row[key] for key in keys))
    return [group[0] | {row["metric"]: row for row in group} for group in groups.values()]


def metric_column(metric: str, form: words.Format) -> Column:
    return lambda row: words.interval(row.get(metric, {}), form)


def metric_columns(*metrics: str) -> dict[str, Column]:
    return {_METRICS[name][0]: metric_column(name, _METRICS[name][1]) for name in metrics}


def model_label(row: Row) -> str:
    return words.model_name(row["model"]) + (" (in use)" if row.get("is_champion") else "")
