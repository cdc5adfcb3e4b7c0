"""`wardcast check`, the limit on bad rows, and the mapping that the documentation shows."""

import re
from pathlib import Path

import pytest

from tests.sites import make_site, write_tables
from wardcast.check import check_site
from wardcast.errors import WardcastError

PAGE = (Path(__file__).parents[2] / "docs" / "own-tables.md").read_text(encoding="utf-8")


def one_patient(folder, **tables):
    return write_tables(
        folder,
        patients="patient_id\n007",
        admissions="admission_id,patient_id,admitted_at\n1,007,2024-01-30 08:00",
        unit_stays="admission_id,unit,is_icu,entered_at\n1,A,no,2024-02-02 08:00",
        **tables,
    )


def test_too_many_bad_rows_stop_the_run_and_a_check_leaves_no_trace(tmp_path):
    lines = [f"007,2024-01-31 08:{n:02},crp,{'SECRET' if n < 11 else 5}" for n in range(60)]
    observations = "\n".join(["patient_id,observed_at,concept,value", *lines])
    site = make_site(tmp_path / "site", one_patient(tmp_path / "data", observations=observations))
    before = set(site.folder.rglob("*"))
    with pytest.raises(WardcastError) as error:
        check_site(site)
    message = str(error.value)
    assert re.search(r"observations\n +49 +used", message)
    assert re.search(
        r"11 of the 60 rows.*max_bad_row_share.*observations\.csv.*value is not a number\. Write",
        message,
    )
    assert "SECRET" not in message
    assert set(site.folder.rglob("*")) == before


def test_the_documented_mapping_and_one_with_loose_types(tmp_path):
    data = one_patient(tmp_path / "data")
    site = make_site(tmp_path / "site", data, timezone="Asia/Tokyo")
    files = re.findall(r"`(DATA|SITE)/(\S+)`:\n\n```\w+\n(.*?)```", PAGE, re.DOTALL)
    assert len(files) == 3
    for root, name, text in files:
        path = {"DATA": data, "SITE": site.folder}[root] / name
        path.parent.mkdir(exist_ok=True)
        path.write_text(text, encoding="utf-8")
    with (site.folder / "dbt_project.yml").open("a") as project:
        project.write(re.search(r"```yaml\n( +mapped_tables.*)\]", PAGE)[1] + ", devices]\n")
    (site.folder / "models" / "contract_devices.sql").write_text("""
        select '007' as patient_id, 'Isolation' as device, date '2024-01-31' as stopped_at,
            unnest(['2024-01-31 10:00', 'SECRET', '2024-01-31T20:00:00Z']) as started_at
    """)

    report = check_site(site)
    assert re.search(r"observations\n +2 +used", report)
    assert re.search(r"1 +set aside +unmapped concept: FERR", report)
    assert re.search(r"1 +bad +result is not a number", report)
    # Had the date been taken for midnight, the period would stop before it starts.
    assert re.search(r"devices\n +1 +used.*\n +1 +bad +started_at is not a timestamp", report)
    # In Tokyo, that evening is the next morning.
    assert re.search(r"1 +set aside +stopped_at before started_at", report)
