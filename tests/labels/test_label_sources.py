"""One site with shifted dates, whose feed gains tables between runs."""

import pytest

from tests.labels.records import Records, hour_of
from tests.sites import dbt, make_site, query, write_tables


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sources")
    records = Records()
    for name in ("early", "at exit", "after exit", "rejected"):
        records.patient(name).admit(0, 300, {"ICU": 0, "Ward": 200})
    data = records.write(folder / "data")
    site = make_site(folder / "site", data, shifted_dates=True, min_group_patients=4)

    def run(**tables):
        write_tables(data, **tables)
        dbt(site, "run", "--select", "+infection_rates", "+antibiotic_days")
        marts = ("icu_infections", "infection_rates", "antibiotic_days")
        return [query(site, f"from marts.{name}") for name in marts]

    return {
        "nothing": run(medications="patient_id,drug,started_at\nstranger,meropenem,2020-03-05"),
        "empty onsets": run(
            medications="patient_id,drug,started_at\nearly,meropenem,2020-03-05 10:00",
            infection_onsets="patient_id,onset_at",
        ),
        "onsets": run(
            infection_onsets="""
                patient_id,onset_at
                early,2020-03-01 00:00:00
                early,2020-03-06 00:00:00
                at exit,2020-03-09 08:00:00
                after exit,2020-03-09 08:01:00
                rejected,2020-03-04 10:00:00
                """,
            infection_reviews="patient_id,onset_at,decision\nrejected,2020-03-04 10:00,reject",
        ),
    }


def test_without_a_label_rates_are_withheld_and_not_zero(runs):
    _, rates, antibiotics = runs["nothing"]
    assert antibiotics.empty
    assert rates["measure"].nunique() == 3
    assert rates[["events", "rate", "upper"]].isna().all(axis=None)
    assert rates["withheld_reason"].notna().all()


def test_an_empty_table_of_onsets_means_no_infections(runs):
    infections, rates, _ = runs["empty onsets"]
    assert infections.empty
    assert rates.query("measure == 'icu_infection' and level == 'hospital'")["rate"].item() == 0


def test_adjudicated_onsets_count_from_entry_through_exit(runs):
    infections, _, _ = runs["onsets"]
    onsets = infections.set_index("patient_id")["onset_at"].map(hour_of)
    assert onsets.to_dict() == {"early": 0, "at exit": 200}


def test_shifted_dates_withhold_months_and_keep_units(runs):
    rates = runs["onsets"][1].query("measure == 'icu_infection'").set_index("level")
    assert rates["month"].isna().all()
    assert (
        rates.loc[["unit_month", "hospital_month"], "withheld_reason"].str.contains("shift").all()
    )
    assert rates.loc["unit", ["unit", "events", "days"]].tolist() == ["ICU", 2, 32]
