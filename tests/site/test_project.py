"""Rules that every dbt model must keep, including those written later."""

import re

import pytest

from wardcast.paths import DBT_PROJECT
from wardcast.settings import default_settings

MODELS = DBT_PROJECT / "models"


@pytest.mark.parametrize("path", sorted(MODELS.rglob("*.py")), ids=lambda path: path.stem)
def test_a_python_model_can_be_skipped_when_nothing_is_new(path):
    # dbt gives Python models its own materialization unless the file itself says otherwise.
    assert 'materialized="refreshed"' in path.read_text()


def test_models_past_staging_leave_out_the_rows_set_aside():
    readers = [
        path
        for folder in ("intermediate", "features", "learning")
        for path in (MODELS / folder).rglob("*.sql")
        # Counting those rows is this one's job.
        if "ref('stg_" in path.read_text() and path.stem != "int_findings"
    ]
    assert readers
    for path in readers:
        code = path.read_text()
        assert code.count("set_aside is null") >= code.count("ref('stg_"), path.name


def test_the_settings_page_lists_every_setting_and_no_other():
    page = (DBT_PROJECT.parent / "docs" / "settings.md").read_text()
    first_cells = " ".join(re.findall(r"^\| (`.+?) \|", page, re.MULTILINE))
    assert set(re.findall(r"`(\w+)`", first_cells)) == default_settings().keys()
