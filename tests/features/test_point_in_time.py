"""No table of the features schema may change when later data, or another patient, arrives."""

import duckdb
import pyarrow.compute as pc
import pyarrow.parquet as pq
import pytest

from wardcast.simulator import cut_feed

IDENTIFIERS = ["patient_id", "admission_id", "icu_stay_id", "stay_id"]
TIMES = ["landmark_at", "scored_at", "bin_index"]

# Each query gives scoring times, with how many results were then on their way.
PENDING = {
    "laboratory results at midnight": """
        select scored_at, count(*) from features.cdi_days join features.concept_values
        using (patient_id)
        where observed_at < scored_at and known_at > scored_at + interval 20 minute
        group by 1""",
    "a positive C. difficile test at midnight": """
        select scored_at, count(*) from features.cdi_days, marts.cdi_events
        where collected_at < scored_at and known_at > scored_at + interval 1 hour group by 1""",
    "a positive culture and other results at a landmark": """
        select landmark_at, count(*) from features.icu_landmarks
        join features.concept_values as readings using (patient_id)
        where observed_at < landmark_at and readings.known_at > landmark_at and exists (
            from staging.stg_microbiology as cultures
            where result = 'positive' and collected_at < landmark_at
                and cultures.known_at > landmark_at
        ) group by 1""",
}


def one(warehouse, sql):
    with duckdb.connect(warehouse, read_only=True) as connection:
        return connection.sql(sql).fetchall()[0]


def changed_tables(whole, part, patient_id=None):
    """The feature tables that differ between two builds, and how many rows each had in common."""
    database = duckdb.connect()
    database.execute(f"attach '{whole}' as whole (read_only); attach '{part}' as part (read_only)")
    [(as_of,)] = database.sql("select as_of from part.marts.site").fetchall()
    tables = database.sql(
        """select table_name, list(column_name) from duckdb_columns()
        where database_name = 'whole' and schema_name = 'features' group by 1"""
    ).fetchall()
    changed, compared = set(), {}
    for name, columns in tables:
        if "patient_id" not in columns:
            assert not set(columns) & {*IDENTIFIERS, *TIMES}, f"{name} needs a patient_id"
            continue
        hindsight = [
            c for c in columns if c in ("outcome", "exit_hour") or c.startswith("outcome_")
        ]
        of_others = [c for c in columns if patient_id and c.startswith("unit_cdi_")]
        kept = ", ".join(f'"{c}"' for c in columns if c not in hindsight + of_others)
        old, new = (
            database.table(f"{build}.features.{name}").set_alias(build)
            for build in ("whole", "part")
        )
        if patient_id:
            old = old.filter(f"patient_id = '{patient_id}'")
        if "known_at" in columns:
            old = old.filter(f"known_at <= '{as_of}'")
        elif not patient_id:
            # Hindsight adds and removes scoring times, but never a concept at one of them.
            keys = ", ".join(c for c in IDENTIFIERS + TIMES if c in columns)
            old, new = old.join(new, keys, "semi"), new.join(old, keys, "semi")
        old, new = (rows.select(kept).order(kept).fetchall() for rows in (old, new))
        compared[name] = len(new)
        if old != new:
            changed.add(name)
    database.close()
    return changed, compared


@pytest.mark.parametrize("waiting_for", PENDING)
def test_a_cut_feed_gives_the_same_features_and_exposes_a_leak(hospital, waiting_for):
    scored_at, _ = one(
        hospital.warehouse,
        f"""from ({PENDING[waiting_for]}) as times(moment, pending)
        where moment < (select as_of - interval 3 day from marts.site)
            and moment > (select quantile_disc(scored_at, 0.3) from features.cdi_days)
        order by pending desc, moment desc""",
    )
    # The first record from then on, so that the feed is complete up to the scoring time.
    (cut_at,) = one(
        hospital.warehouse,
        f"""select min(observed_at) from (
            select observed_at from staging.stg_observations
            union all select known_at from staging.stg_monitor_vitals
        ) where observed_at >= '{scored_at}'""",
    )
    cut = hospital.build(waiting_for, lambda feed: cut_feed(hospital.data, feed, cut_at))

    changed, compared = changed_tables(hospital.warehouse, cut)

    assert one(cut, "select as_of from marts.site") == (cut_at,)
    assert min(compared.values()) > 20
    assert changed - {"leaky"} == set()
    if waiting_for == "laboratory results at midnight":
        assert "leaky" in changed
    if "C. difficile" in waiting_for:
        scored = f"select count(*) from features.cdi_days where scored_at = '{scored_at}'"
        assert one(cut, scored) > one(hospital.warehouse, scored)


def test_a_patient_alone_has_the_same_features_as_in_a_batch(hospital):
    (patient_id,) = one(
        hospital.warehouse,
        """select patient_id from features.icu_landmarks
        anti join (from features.stays where outcome_ended_at is null) using (patient_id)
        group by 1 order by count(*) desc, 1""",
    )

    def write_alone(feed):
        feed.mkdir()
        own = pc.field("patient_id") == patient_id
        admissions = pq.read_table(hospital.data / "admissions.parquet", filters=own)
        for file in hospital.data.glob("*.parquet"):
            by_admission = pc.field("admission_id").isin(admissions["admission_id"])
            rows = pq.read_table(file, filters=by_admission if file.stem == "unit_stays" else own)
            pq.write_table(rows, feed / file.name)

    alone = hospital.build("alone", write_alone)

    changed, compared = changed_tables(hospital.warehouse, alone, patient_id)
    assert changed == set()
    assert min(compared.values()) > 0
