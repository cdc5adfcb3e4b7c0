"""Whether the models in use still fit the patients."""

from wardcast.report import words
from wardcast.report.blocks import Chart, Column, Page, Section, Table
from wardcast.report.charts import lines, month_axis, percent_axis
from wardcast.report.pages.metrics import SIZES, metric_columns, side_by_side
from wardcast.report.published import Published, Row

_LISTED_FEATURES = 8
_LISTED_MONTHS = 6


def page(published: Published) -> Page:
    sections = [
        section(published, task)
        for task in words.TASKS
        for section in (prospective, _calibration, _drift)
    ]
    return Page("monitoring.html", "Monitoring", "Monitoring", sections)


def prospective(published: Published, task: str) -> Section:
    rows = published.rows(
        """
        select *, model_version = 'all' as is_marked from marts.prospective_performance
        where task = $task order by is_marked desc, first_scored_at desc, model_version
        """,
        task=task,
    )
    metrics = metric_columns(words.HEADLINE_METRICS[task], "predicted_over_observed")
    columns: dict[str, Column] = {
        "Version": "model_version",
        "Since": ("first_scored_at", words.moment),
    }
    return Section(
        f"{words.TASKS[task]}: prospective performance",
        "Scores as they were first published, before the time that they looked ahead to had "
        "passed. Later corrections and retraining do not change those risks.",
        [Table("", side_by_side(rows, "model_version"), {**columns, **SIZES, **metrics})],
        "prospective_performance",
        "No score that was published in advance has a settled outcome yet. This fills in after "
        "some days of regular refreshes with a trained model.",
    )


def _calibration(published: Published, task: str) -> Section:
    rows = published.rows(
        "from marts.calibration_by_month where task = $task order by month", task=task
    )
    months = [row for row in rows if row["month"]]
    chart = lines(
        [
            row | {"x": row["month"], "y": row[key], "series": name}
            for key, name in {"event_rate": "Observed", "mean_risk": "Predicted"}.items()
            for row in months
        ],
        month_axis(len(months)),
        percent_axis("Risk"),
        whiskers=True,
        height=280,
    )
    table = Table(
        "The latest months",
        months[-_LISTED_MONTHS:],
        {
            "Month": ("month", words.month),
            "Scores": ("score_count", words.count),
            "Outcome settled": ("settled_share", words.whole_percent),
            "Predicted": ("mean_risk", words.percent),
            "Observed": lambda row: words.interval(row, words.percent, "event_rate"),
            "Predicted ÷ observed": lambda row: words.interval(
                row, words.hundredths, "predicted_over_observed", "predicted_over_observed_"
            ),
        },
    )
    return Section(
        f"{words.TASKS[task]}: calibration by month",
        "The model in use, on the scores whose outcome can no longer change.",
        [Chart("", chart, width="full"), table],
        "calibration_by_month",
        _withheld(rows),
    )


def _drift(published: Published, task: str) -> Section:
    rows = published.rows(
        """
        select *, values_drifted or missingness_drifted as is_marked from marts.drift
        where task = $task
        order by kind != 'score', is_marked desc, psi / psi_by_chance desc, feature
        """,
        task=task,
    )
    compared = [row for row in rows if not row["withheld_reason"]]
    drifted = sum(row["is_marked"] for row in compared)
    table = Table(
        f"{drifted} of {len(compared)} have drifted",
        [row for place, row in enumerate(compared) if place < _LISTED_FEATURES or row["is_marked"]],
        {
            "What": lambda row: (
                "The risk itself"
                if row["kind"] == "score"
                else published.feature_label(row["feature"])
            ),
            "Mean then": lambda row: _mean(row, "reference_mean"),
            "Mean now": lambda row: _mean(row, "recent_mean"),
            "Missing then": ("reference_missing_share", words.whole_percent),
            "Missing now": ("recent_missing_share", words.whole_percent),
            "PSI": ("psi", words.hundredths),
            "PSI by chance": ("psi_by_chance", words.hundredths),
            "Drift": _drift_kind,
        },
        "Listed are the risk, everything that has drifted, and what comes closest. The population "
        "stability index (PSI) is 0 for no change; drift needs 0.2 or more, and more than chance "
        "gives with so many patients.",
    )
    since = "".join(f" since {words.moment(row['recent_after'])}" for row in compared[:1])
    return Section(
        f"{words.TASKS[task]}: drift",
        f"Recent patients{since} against those of the training period.",
        [table],
        "drift",
        _withheld(rows),
    )


def _mean(row: Row, key: str) -> str:
    return (words.percent if row["kind"] == "score" else words.hundredths)(row[key])


def _drift_kind(row: Row) -> str:
    kinds = [kind for kind in ("values", "missingness") if row[f"{kind}_drifted"]]
    return words.sentence_case(" and ".join(kinds) or "no")


def _withheld(rows: list[Row]) -> str:
    return f"Withheld: {rows[0]['withheld_reason']}" if rows else "There is no score to follow."
