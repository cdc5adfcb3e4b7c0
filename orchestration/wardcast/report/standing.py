"""Where each task stands: its champion, and what the test patients say of it."""

from dataclasses import dataclass

from wardcast.report import words
from wardcast.report.published import Published, Row


@dataclass(frozen=True)
class Standing:
    """`version`, `auroc`, `calibration` and `alerts` are rows of the marts, or empty."""

    task: str
    why_untrained: str
    version: Row
    auroc: Row
    calibration: Row
    alerts: Row
    why_no_alerts: str = ""

    @property
    def why_no_evidence(self) -> str:
        return self.why_untrained or "No score among these patients has a settled outcome yet."

    @property
    def beats_chance(self) -> bool:
        return (self.auroc.get("lower") or 0) > 0.5

    @property
    def verdict(self) -> str:
        if self.why_untrained:
            return self.why_untrained
        if self.auroc.get("lower") is None:
            return (
                "Too few test patients have had an infection to tell whether the model in use is "
                "better than chance."
            )
        is_close = 0.5 in (round(self.auroc["lower"], 2), round(self.auroc["upper"], 2))
        form = words.thousandths if is_close else words.hundredths
        figure = f"AUROC {words.interval(self.auroc, form)}"
        if self.beats_chance:
            return f"On test patients the model in use ranks risk better than chance: {figure}."
        if self.auroc["upper"] < 0.5:
            return f"On test patients the model in use is worse than chance: {figure}."
        return (
            f"On test patients the model in use is no better than chance: {figure}, an interval "
            "that includes 0.5."
        )


def standings(published: Published) -> dict[str, Standing]:
    return {task: _standing(published, task) for task in words.TASKS}


def _standing(published: Published, task: str) -> Standing:
    version = published.first(
        "from marts.model_versions where task = $task and state = 'in use'", task=task
    )
    status = published.first("select reason from marts.model_status where task = $task", task=task)
    performance = published.rows(
        "from marts.model_performance where task = $task and is_champion and split = 'test'",
        task=task,
    )
    by_metric = {row["metric"]: row for row in performance}
    withheld = published.first(
        "select max(withheld_reason) as reason from marts.alert_thresholds where task = $task",
        task=task,
    )
    return Standing(
        task,
        why_untrained="" if version else f"No model is trained. {status['reason']}",
        version=version,
        auroc=by_metric.get(words.HEADLINE_METRICS[task], {}),
        calibration=by_metric.get("predicted_over_observed", {}),
        alerts=published.first(
            "from marts.alert_thresholds where task = $task and is_in_force and split = 'test'",
            task=task,
        ),
        why_no_alerts=withheld["reason"] or "",
    )
