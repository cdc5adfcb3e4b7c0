"""The ward worklist, with each inpatient's recent risks and vital signs."""

import math
import re
from typing import Any

from wardcast.report.published import Published

# Each sign's axis spans at least this, so that a steady patient's line looks steady.
_VITAL_SIGNS = {
    "heart_rate": (60, 100),
    "mean_arterial_pressure": (60, 100),
    "pulse_pressure": (30, 60),
    "spo2": (90, 100),
    "respiratory_rate": (10, 25),
    "temperature": (36, 38.5),
}
_VITAL_HOURS = 48
_RISK_DAYS = {"icu": 10, "cdi": 28}
# Readings are thinned so that a hospital of any size has at most this many: about 2 MB.
_MOST_READINGS = 240_000
_FINEST_MINUTES = 10

# The two risks are on different scales, so the default order measures each by its threshold.
_PATIENTS = """
select *,
    row_number() over (order by icu_risk desc, cdi_risk desc, unit, bed, admission_id) as by_icu,
    row_number() over (order by cdi_risk desc, icu_risk desc, unit, bed, admission_id) as by_cdi,
    row_number() over (order by unit, bed, admission_id) as by_bed
from marts.worklist
order by
    has_alert desc,
    greatest(icu_risk / nullif(icu_threshold, 0), cdi_risk / nullif(cdi_threshold, 0)) desc,
    by_icu
"""

# Times are sent as minutes before as_of, which is several times shorter than text.
_RISKS = """
with scores as (
    select 'icu' as task, icu_stay_id as stay_id, landmark_at as scored_at, risk, is_champion
    from marts.icu_risk
    union all
    select 'icu', icu_stay_id, landmark_at, risk, is_champion from marts.icu_risk_outside_cohort
    union all
    select 'cdi', admission_id, scored_at, risk, is_champion from marts.cdi_risk
),
recent as (
    select worklist.admission_id, task, stay_id, scored_at, round(scores.risk, 5) as risk,
        date_diff('minute', scored_at, as_of) as ago
    from scores
    join marts.worklist on stay_id = if(task = 'icu', icu_stay_id, worklist.admission_id)
    where is_champion and scored_at > as_of - to_days(if(task = 'icu', $icu, $cdi))
)
select recent.admission_id, task, list(ago order by ago) as ago,
    list(recent.risk order by ago) as risk,
    coalesce(list(ago order by ago) filter (alert_id is not null), []) as alerts
from recent
left join marts.alerts using (task, stay_id, scored_at)
group by all
order by all
"""

# Monitors are published only as the network's bins. Where a sign has both, each step of time
# shows whichever is later.
_VITALS = """
with entries as (
    select distinct icu_stay_id,
        landmark_at - to_minutes(round(60 * landmark_hour)::bigint) as entry
    from features.icu_scoring_rows
    semi join marts.worklist using (icu_stay_id)
),
bins as (
    unpivot (
        select * exclude (patient_id) from features.icu_signals
        semi join marts.worklist using (icu_stay_id)
    )
    on columns(* exclude (icu_stay_id, bin_index)) into name concept value value
),
readings as (
    select admission_id, concept, value, date_diff('minute', observed_at, as_of) as ago
    from features.concept_values
    join marts.worklist using (patient_id)
    where observed_at >= admitted_at and concept in $signs
    union all
    select admission_id, concept, value,
        date_diff('minute', entry, as_of) - (bin_index + 1) * bin_minutes
    from bins
    join entries using (icu_stay_id)
    join marts.worklist using (icu_stay_id)
    cross join features.icu_signals_format
    where concept in $signs
),
thinned as (
    select admission_id, concept, min(ago) as latest, arg_min(value, (ago, value)) as value
    from readings
    where ago >= 0 and ago < $minutes
    group by admission_id, concept, ago // $step
)
select admission_id, concept, list(latest order by latest) as ago,
    list(round(10 * value)::integer order by latest) as tenths
from thinned
group by all
order by all
"""
_LARGE_FEATURES = r"features\.(concept_values|icu_scoring_rows|icu_signals)\b"

_SALIENT = """
select worklist.admission_id, salient_conditions as conditions,
    [date_diff('minute', salient_start_at, as_of), date_diff('minute', salient_end_at, as_of)]
        as ago
from marts.icu_salient_intervals as intervals
join marts.worklist
    on intervals.icu_stay_id = worklist.icu_stay_id and landmark_at = icu_scored_at
where has_signals
"""


def contents(published: Published) -> dict[str, Any]:
    patients = published.rows(_PATIENTS)
    minutes = 60 * _VITAL_HOURS
    readings = len(patients) * len(_VITAL_SIGNS) * minutes
    step = max(_FINEST_MINUTES, math.ceil(readings / _MOST_READINGS))

    details: dict[str, dict[str, Any]] = {
        row["admission_id"]: {"risks": {}, "vitals": {}} for row in patients
    }
    for row in published.rows(_RISKS, **_RISK_DAYS):
        details[row.pop("admission_id")]["risks"][row.pop("task")] = row
    # A Spark site publishes these tables only for the patients who are in hospital.
    is_partial = published.first("from duckdb_tables() where table_name = 'current_icu_signals'")
    vitals = re.sub(_LARGE_FEATURES, r"features.current_\1", _VITALS) if is_partial else _VITALS
    for row in published.rows(vitals, signs=list(_VITAL_SIGNS), minutes=minutes, step=step):
        details[row.pop("admission_id")]["vitals"][row.pop("concept")] = row
    for row in published.rows(_SALIENT):
        details[row.pop("admission_id")]["salient"] = row

    signs = published.rows(
        "select concept, label, unit from features.concepts where concept in $signs "
        "order by list_position($signs, concept)",
        signs=list(_VITAL_SIGNS),
    )
    thresholds = published.first(
        "select max(icu_threshold) as icu, max(cdi_threshold) as cdi from marts.worklist"
    )
    return {
        "patients": patients,
        "units": sorted({row["unit"] or "" for row in patients}),
        "thresholds": thresholds,
        "vital_hours": _VITAL_HOURS,
        "step_minutes": step,
        "details": {
            "as_of": f"{published.site['as_of'] or ''}",
            "minutes": minutes,
            "signs": [sign | {"span": _VITAL_SIGNS[sign["concept"]]} for sign in signs],
            "thresholds": thresholds,
            "patients": list(details.values()),
        },
    }
