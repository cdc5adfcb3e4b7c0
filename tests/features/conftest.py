import shutil
from types import SimpleNamespace

import pandas as pd
import pytest

from tests.sites import dbt, make_site
from wardcast.simulator import Hospital, simulate

# A site's own model with the commonest leak: it goes by when a reading was taken, not released.
LEAKY_MODEL = """
    {{ config(schema='features', materialized='table') }}
    select days.patient_id, days.admission_id, days.scored_at, count(*) as readings
    from {{ ref('cdi_days') }} as days
    join {{ ref('concept_values') }} as readings
        on days.patient_id = readings.patient_id and readings.observed_at <= days.scored_at
    group by all
"""


@pytest.fixture(scope="session")
def hospital(tmp_path_factory):
    """A simulated hospital's input (`data`) and features (`warehouse`).

    `build(name, write)` gives the warehouse of the input that `write(folder)` makes instead.
    """
    folder = tmp_path_factory.mktemp("hospital")
    data, feed = folder / "data", folder / "feed"
    simulate(
        data,
        Hospital(admissions=120, census=40, icu_share=0.5, readings_per_day=20, cdi_rate_ratio=20),
    )
    # Simulated notes name no drugs, and every feature table needs rows to be tested.
    notes = pd.read_parquet(data / "notes.parquet")
    notes["text"] += "\n\nMedications: omeprazole."
    notes.to_parquet(data / "notes.parquet")
    shutil.copytree(data, feed)
    site = make_site(folder / "site", feed, timezone="America/New_York")
    (site.folder / "models").mkdir(exist_ok=True)
    (site.folder / "models" / "leaky.sql").write_text(LEAKY_MODEL)

    def build(name, write):
        shutil.rmtree(feed)
        write(feed)
        dbt(site, "run", "--select", "+config.schema:features", "wardcast.marts.site")
        (folder / name).mkdir()
        return site.warehouse.rename(folder / name / site.warehouse.name)

    warehouse = build("whole", lambda target: shutil.copytree(data, target))
    return SimpleNamespace(data=data, warehouse=warehouse, build=build)
