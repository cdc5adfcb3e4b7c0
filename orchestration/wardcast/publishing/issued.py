"""The append-only record of the scores and alerts that were published."""

from duckdb import DuckDBPyConnection

from wardcast.registry import transaction
from wardcast.run import Run
from wardcast.site import Site

_IS_CURRENT = """site.as_of < scored_at + to_hours(
    if(task = 'icu', site.icu_horizon_hours, 24 * site.cdi_horizon_days)
)"""

# A score whose horizon has passed is issued once, as history. A current one is issued again
# whenever a correction or another model changes what the ward is shown.
_ISSUE_SCORES = f"""
insert into registry.issued_scores by name
with latest as (
    select task, stay_id, scored_at, max(revision) as revision,
        arg_max(risk, revision) as risk, arg_max(model_version, revision) as model_version
    from registry.issued_scores
    group by all
),
scores as (
    select scores.*, site.as_of, timezone(site.timezone, now()) as issued_at,
        {_IS_CURRENT} as is_prospective
    from learning.judged_scores as scores, marts.site
    where is_champion
)
select
    task, scores.patient_id, admission_id, stay_id, scored_at, model, scores.model_version,
    scores.risk, coalesce(latest.revision, 0) + 1 as revision, is_prospective, issued_at, as_of,
    $publication as publication
from scores
left join latest using (task, stay_id, scored_at)
where latest.revision is null or is_prospective and (
    scores.model_version != latest.model_version or abs(scores.risk - latest.risk) > 1e-6
)
"""

# Retraining replays past alerts, and a correction can move one: neither may call a ward twice.
_ISSUE_ALERTS = f"""
insert into registry.issued_alerts by name
select
    alert_id, task, alerts.patient_id, alerts.admission_id, stay_id, scored_at, alerts.model,
    alerts.model_version, alerts.risk, threshold, as_of, $publication as publication,
    timezone(site.timezone, now()) as issued_at
from marts.alerts, marts.site
where {_IS_CURRENT} and not exists (
    from registry.issued_alerts as earlier
    where earlier.task = alerts.task and earlier.stay_id = alerts.stay_id and (
        earlier.scored_at = alerts.scored_at
        or abs(epoch(earlier.scored_at - alerts.scored_at)) / 3600
        < if(alerts.task = 'icu', $icu_silence, $cdi_silence)
    )
)
"""


def issue(connection: DuckDBPyConnection, run: Run, publication: str) -> None:
    """Record what a publication adds. It stands only if that publication goes on to be shown."""
    with transaction(connection) as cursor:
        cursor.execute("insert into registry.pending_publications values (?)", [publication])
        cursor.execute(_ISSUE_SCORES, {"publication": publication})
        cursor.execute(
            _ISSUE_ALERTS,
            {
                "publication": publication,
                "icu_silence": run.settings["icu_alert_silence_hours"],
                "cdi_silence": run.settings["cdi_alert_silence_hours"],
            },
        )


def settle(connection: DuckDBPyConnection, site: Site) -> None:
    """Confirm what was issued with the publication on show, and withdraw any that never was."""
    with transaction(connection) as cursor:
        for table in ("issued_scores", "issued_alerts"):
            cursor.execute(
                f"delete from registry.{table} where publication != ? "
                "and publication in (from registry.pending_publications)",
                [site.published.resolve().name],
            )
        cursor.execute("delete from registry.pending_publications")
