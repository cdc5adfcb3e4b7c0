"""How well one task's models predict, on one split of the patients."""

from wardcast.report import words
from wardcast.report.blocks import Chart, Page, Section, Table
from wardcast.report.charts import axis, forest, guide, level, lines, percent_axis
from wardcast.report.pages.metrics import (
    SIZES,
    metric_column,
    metric_columns,
    model_label,
    side_by_side,
)
from wardcast.report.pages.monitoring import prospective
from wardcast.report.published import Published, Row
from wardcast.report.standing import Standing

# These pages are passed round, so they leave out groups in which someone could be recognised.
_LAST_HOSPITAL_DAY = 28
_MOST_ALERTS_PER_100_DAYS = 50
_TABS = {"icu": "ICU model", "cdi": "C. difficile model"}
_DIMENSIONS = {"sex": "Sex", "age_band": "Age", "ethnicity": "Ethnicity", "unit": "Unit"}


def page(published: Published, standing: Standing, split: str) -> Page:
    task = standing.task
    evidence = _Evidence(published, standing, split)
    sections = [evidence.status()]
    if not standing.why_untrained:
        sections = [
            evidence.performance(),
            evidence.calibration(),
            evidence.alerts(),
            evidence.subgroups(),
            evidence.differences(),
            prospective(published, task),
            *sections,
        ]
    files = {name: f"{task}-{name.replace('_', '-')}.html" for name in words.SPLITS}
    return Page(
        files[split],
        _TABS[task],
        f"{words.TASKS[task]}: model evidence",
        sections,
        "model_evidence.html",
        {"standing": standing, "split": split, "files": files},
    )


class _Evidence:
    def __init__(self, published: Published, standing: Standing, split: str) -> None:
        self.published, self.task, self.split = published, standing.task, split
        self.if_empty = standing.why_no_evidence
        self.headline = words.HEADLINE_METRICS[self.task]

    def rows(self, table: str, columns: str = "", where: str = "true", by: str = "1") -> list[Row]:
        """The champion's rows come first, so that it is drawn alike in every chart."""
        return self.published.rows(
            f"""
            select *, is_champion as is_marked, {columns} from marts.{table}
            where task = $task and split = $split and {where}
            order by is_champion desc, model, {by}
            """,
            task=self.task,
            split=self.split,
        )

    def status(self) -> Section:
        rows = self.published.rows(
            "select *, is_champion as is_marked from marts.model_status where task = $task",
            task=self.task,
        )
        table = Table(
            "",
            rows,
            {
                "Model": model_label,
                "Name in the tables": "model",
                "Version": "model_version",
                "Status": lambda row: (
                    row["status"].capitalize()
                    + ("" if row["is_risk"] else "; only feeds another model")
                ),
                # With nothing trained, the page has already given the one reason.
                **({"Reason": "reason"} if any(row["is_trained"] for row in rows) else {}),
            },
        )
        text = "The model in use is the one that ranked best in cross-validation."
        return Section("Models", text, [table], "model_status", "")

    def performance(self) -> Section:
        overall = side_by_side(self.rows("model_performance"), "model")
        metrics = (self.headline, "auprc", "brier", "predicted_over_observed", "calibration_slope")
        by_time = self.rows(
            "performance_by_time",
            "time_point as x, estimate as y",
            f"metric = 'auroc' and (task = 'icu' or time_point <= {_LAST_HOSPITAL_DAY})",
            "time_point",
        )
        sizes = "".join(
            f"{row['patient_count']:,} patients and {row['row_count']:,} scores, of which "
            f"{row['event_count']:,} ({words.percent(row['event_rate']['estimate'])}) came before "
            "an infection. Brackets hold 95% intervals."
            for row in overall[:1]
        )
        chart = lines(
            by_time,
            axis(words.TIMES[self.task]),
            axis("AUROC", range=[0, 1.02]),
            shapes=[level("Chance", y=0.5)],
        )
        return Section(
            "Performance",
            "AUROC is the chance that a patient who goes on to an infection is ranked above one "
            "who does not: 0.5 is a coin toss and 1 is perfect. AUPRC is to be read against the "
            "share of scores before an infection. A lower Brier score is better. Both measures of "
            "calibration are ideally 1.",
            [
                Table("", overall, {"Model": model_label, **metric_columns(*metrics)}, sizes),
                Chart(
                    "AUROC through the stay",
                    chart,
                    "The band is the 95% interval of the model in use. Times with few infections "
                    "have no band, and those with none have no point. Select a name in a legend to "
                    "show or hide it.",
                    "full",
                ),
            ],
            "model_performance, performance_by_time",
            self.if_empty,
        )

    def calibration(self) -> Section:
        tenths = self.rows("calibration_curves", "mean_risk as x, event_rate as y", by="risk_tenth")
        top = max((row["x"] for row in tenths), default=0)
        calibration = lines(
            tenths,
            percent_axis("Predicted risk"),
            percent_axis("Observed risk"),
            whiskers=True,
            guides=[guide("Ideal", [0, top], [0, top])],
            height=400,
        )
        benefits = self.rows(
            "decision_curves",
            "threshold as x, 100 * net_benefit as y, 100 * lower as lower, 100 * upper as upper",
            f"threshold <= {max(3 * top, 0.01)}",
            "threshold",
        )
        champion = [row for row in benefits if row["is_champion"]]
        thresholds = [row["x"] for row in champion]
        everyone = [100 * row["net_benefit_of_all"] for row in champion]
        best = max([0.01, *everyone, *(row["upper"] or 0 for row in champion)])
        decisions = lines(
            benefits,
            percent_axis("Risk at which one would act"),
            axis("Net benefit per 100 scores", range=[-0.3 * best, 1.05 * best]),
            guides=[guide("Act on everyone", thresholds, everyone, "dot")],
            shapes=[level("Act on nobody", y=0)],
            height=400,
        )
        return Section(
            "Calibration and net benefit",
            "Does a risk of 5% mean 5%, and is acting on it better than a blanket policy?",
            [
                Chart(
                    "Calibration, by tenth of risk",
                    calibration,
                    "Points under the diagonal overstate the risk.",
                ),
                Chart(
                    "Decision curve",
                    decisions,
                    "A model helps where it is above both grey lines.",
                ),
            ],
            "calibration_curves, decision_curves",
            self.if_empty,
        )

    def alerts(self) -> Section:
        rows = self.rows(
            "alert_thresholds",
            "alerts_per_100_days as x, sensitivity as y, is_in_force as is_marked, "
            "sensitivity_lower as lower, sensitivity_upper as upper",
            f"(is_in_force or alerts > 0 and alerts_per_100_days <= {_MOST_ALERTS_PER_100_DAYS})",
            "threshold",
        )
        chart = lines(
            rows,
            axis("Alerts per 100 patient-days", rangemode="tozero"),
            percent_axis("Infections caught", range=[0, 1.02]),
            shapes=[level("Threshold in force", x=row["x"]) for row in rows if row["is_in_force"]],
        )
        # Of thresholds that raise the same alerts, the highest stands for the rest.
        distinct = {(row["alerts"], row["is_in_force"]): row for row in rows if row["is_champion"]}
        table = Table(
            "The model in use, at each threshold",
            list(distinct.values()),
            {
                "Threshold": lambda row: (
                    words.percent(row["threshold"]) + (" (in force)" if row["is_in_force"] else "")
                ),
                "Alerts per 100 days": ("alerts_per_100_days", words.tenths),
                "Infections caught": lambda row: (
                    f"{row['infections_caught']} of {row['infections']}"
                ),
                "Sensitivity": lambda row: words.interval(row, words.whole_percent, "sensitivity"),
                "False alerts": ("false_alerts", words.count),
                "Alerts per true alert": lambda row: words.interval(
                    row, words.count, "number_needed_to_evaluate", "number_needed_to_evaluate_"
                ),
                "Median warning": ("median_lead_hours", words.hours),
            },
        )
        return Section(
            "Alert thresholds",
            "What the alerts would have cost and caught, with the silence period applied. Choose "
            "a threshold on cross-validation, and read what to expect from the test patients.",
            [Chart("Infections caught against workload", chart, width="full"), table],
            "alert_thresholds",
            "No threshold raises an alert among these patients.",
        )

    def subgroups(self) -> Section:
        rows = self.rows(
            "performance_by_subgroup",
            where="is_champion",
            by=f"list_position({list(_DIMENSIONS)}, dimension), subgroup",
        )
        groups = [
            row | {"label": f"{_DIMENSIONS[row['dimension']]}: {row['subgroup']}"}
            for row in side_by_side(rows, "dimension", "subgroup")
        ]
        chart = forest(
            [
                row["auroc"] | {"label": row["label"], "x": row["auroc"]["estimate"]}
                for row in groups
            ],
            axis("AUROC", range=[0, 1.02]),
            shapes=[level("Chance", x=0.5)],
        )
        table = Table(
            "",
            [row | {"is_marked": False} for row in groups],
            {"Group": "label", **SIZES, **metric_columns("auroc", "predicted_over_observed")},
            "Groups of only a few patients are left out. A figure without an "
            "interval, hollow in the chart, rests on too few infections to mean much.",
        )
        return Section(
            "Subgroups",
            "For whom the model in use works, with all times of the stay pooled.",
            [Chart("", chart, width="full"), table],
            "performance_by_subgroup",
            "No group has enough patients with a settled outcome.",
        )

    def differences(self) -> Section:
        rows = self.rows(
            "model_differences",
            "false as is_marked",
            "is_champion and period = 'all'",
            "baseline_model",
        )
        table = Table(
            "",
            side_by_side(rows, "baseline_model"),
            {
                "Compared with": ("baseline_model", words.model_name),
                "Gain in AUROC": metric_column(self.headline, words.signed),
                "Gain in AUPRC": metric_column("auprc", words.signed),
                "The model in use is": lambda row: _comparison(row[self.headline]),
            },
        )
        return Section(
            "Differences between models",
            "The model in use less each other model, on the same scores and resampled patients.",
            [table],
            "model_differences",
            "No second model has settled scores to compare with.",
        )


def _comparison(difference: Row) -> str:
    if difference["lower"] is None:
        return "Alike" if difference["estimate"] == 0 else "Too few infections to tell"
    if difference["lower"] > 0:
        return "Better"
    return "Worse" if difference["upper"] < 0 else "No clear difference"
