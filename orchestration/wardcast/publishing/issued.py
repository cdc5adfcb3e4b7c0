"""The append-only record of the scores and alerts that were published."""

import glob

from duckdb import DuckDBPyConnection

from wardcast.errors import WardcastError
from wardcast.registry import transaction
from wardcast.run import Run
from wardcast.site import Site

# A score is current if a ward can still act on it: its patient is still being scored and at risk,
# and it is their latest, or is newer than the last publication.
_CURRENT = """
create or replace temp table current_times as
select task, stay_id, scored_at
from learning.scoring_times, marts.site
window stay as (partition by task, stay_id)
qualify outcome = 'censored'
    and as_of < scored_at + to_hours(if(task = 'icu', icu_horizon_hours, 24 * cdi_horizon_days))
    and as_of < max(scored_at) over stay + to_hours(if(task = 'icu', $icu_step, 24))
    and (
        scored_at = max(scored_at) over stay
        or scored_at > (select max(earlier.as_of) from registry.issued_scores as earlier)
    )
"""

# Any other score is issued once, as history. A current one is issued again whenever a correction
# or another model changes what the ward is shown.
_ISSUE_SCORES = """
insert into registry.issued_scores by name
with latest as (
    select task, stay_id, scored_at, max(revision) as revision,
        arg_max(risk, revision) as risk, arg_max(model_version, revision) as model_version
    from registry.issued_scores
    group by all
)
select
    task, patient_id, admission_id, stay_id, scored_at, model, scores.model_version, scores.risk,
    coalesce(latest.revision, 0) + 1 as revision, current_times.task is not null as is_prospective,
    timezone(site.timezone, now()) as issued_at, as_of, $publication as publication
from learning.judged_scores as scores
left join latest using (task, stay_id, scored_at)
left join current_times using (task, stay_id, scored_at)
cross join marts.site
where is_champion and (
    latest.revision is null or is_prospective and (
        scores.model_version != latest.model_version or abs(scores.risk - latest.risk) > 1e-6
    )
)
"""

# Retraining replays past alerts, and a correction can move one: neither may call a ward twice.
_ISSUE_ALERTS = """
insert into registry.issued_alerts by name
select
    alert_id, task, patient_id, admission_id, stay_id, scored_at, model, model_version, risk,
    threshold, timezone(site.timezone, now()) as issued_at, as_of, $publication as publication
from marts.alerts
semi join current_times using (task, stay_id, scored_at)
cross join marts.site
where not exists (
    from registry.issued_alerts as earlier
    where earlier.task = alerts.task and earlier.stay_id = alerts.stay_id and (
        earlier.scored_at = alerts.scored_at
        or abs(epoch(earlier.scored_at - alerts.scored_at)) / 3600
        < if(alerts.task = 'icu', $icu_silence, $cdi_silence)
    )
)
"""
_RECORDS = ("issued_scores", "issued_alerts")


def issue(connection: DuckDBPyConnection, run: Run, publication: str) -> None:
    """Record what a publication adds. It stands only if that publication goes on to be shown."""
    with transaction(connection) as cursor:
        cursor.execute("insert into registry.pending_publications values (?)", [publication])
        cursor.execute(_CURRENT, {"icu_step": run.settings["icu_landmark_step_hours"]})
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
        for table in _RECORDS:
            cursor.execute(
                f"delete from registry.{table} where publication != ? "
                "and publication in (from registry.pending_publications)",
                [site.published.resolve().name],
            )
        cursor.execute("delete from registry.pending_publications")


def recover_from_publication(connection: DuckDBPyConnection, site: Site) -> None:
    """Take back what is on show but not in the registry, which was lost or is an older backup."""
    for table in _RECORDS:
        if (file := site.published / f"{table}.parquet").exists():
            connection.execute(
                f"insert into registry.{table} by name from read_parquet(?) "
                f"where publication not in (select publication from registry.{table})",
                [glob.escape(str(file))],
            )


def check_registry_is_whole(connection: DuckDBPyConnection, site: Site, retrain: bool) -> None:
    """A site that has issued scores must not train anew just because its warehouse is gone."""
    if connection.sql("from registry.versions limit 1").fetchall():
        return
    recover_from_publication(connection, site)
    if connection.sql("from registry.issued_scores limit 1").fetchall() and not retrain:
        raise WardcastError(
            "This site has published scores, but its warehouse no longer holds their models. Run "
            "`wardcast restore FILE`, or train anew with `dbt run --vars '{retrain: true}'`."
        )
