import pytest

from tests.labels.cdi_cases import CDI_CASES, day
from tests.labels.drug_cases import DRUG_CASES, SITE_DICTIONARIES
from tests.labels.icu_cases import ICU_CASES
from tests.labels.plain_rules import tangled_patients
from tests.labels.records import Records
from tests.sites import dbt, make_site, write_tables


@pytest.fixture(scope="session")
def tangled():
    return tangled_patients(1000)


@pytest.fixture(scope="session")
def records(tangled):
    records = Records()
    for name, (record, _) in ICU_CASES.items():
        record(records.patient(name).admit())
    for name, (record, _) in CDI_CASES.items():
        record(records.patient(f"stool: {name}").admit(23, day(101), {"East": 23, "West": 90}))
    for number, (drug, route) in enumerate(DRUG_CASES):
        records.patient(f"drug {number}").order(drug, 10, 20, route)
    for name, patient in tangled.items():
        patient.record(records.patient(name))
    records.patient("child", born="2010-01-01").admit(units={"PICU": 0}).order("Zosyn", 80)
    records.patient("still here").admit(day(115), None, {"North": day(115)})
    records.order("Zosyn", day(116), day(118)).order("Linezolid", day(117)).order(
        "Diflucan", day(115)
    )
    return records


@pytest.fixture(scope="session")
def cases_site(tmp_path_factory, records):
    folder = tmp_path_factory.mktemp("labels")
    site = make_site(folder / "site", records.write(folder / "data"), as_of="2020-06-28 18:00")
    write_tables(site.folder / "dictionaries", **SITE_DICTIONARIES)
    dbt(
        site, "run", "--select", "+marts.surveillance +int_icu_antimicrobial_exposure +int_findings"
    )
    return site
