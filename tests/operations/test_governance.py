import zipfile
from dataclasses import replace

import pandas as pd
import pytest

from tests.sites import copy_site, dbt, make_site, query, wardcast
from wardcast.errors import WardcastError
from wardcast.operations.session import open_warehouse
from wardcast.simulator import Hospital, simulate
from wardcast.stages.training import _fit, train_if_needed
from wardcast.tasks import get_task
from wardcast.tasks.task import Listed
from wardcast_models.risk_model import RiskModel


class Memoriser(RiskModel):
    """Stands for a retrained model of known merit: perfect, or perfectly wrong."""

    is_right = True

    def fit(self, cohort):
        self.risk_ = (cohort.rows["event"] == self.is_right).astype(float)
        return self

    def predict(self, cohort):
        return pd.DataFrame({"risk": self.risk_})

    def to_files(self):
        return {"nothing": b""}

    @classmethod
    def from_files(cls, files):
        return cls()


def retrain(site, monkeypatch, is_right):
    task = get_task("icu")
    monkeypatch.setattr(Memoriser, "is_right", is_right)
    monkeypatch.setattr(
        "wardcast.stages.training._fit",
        lambda warehouse, _, rows: _fit(
            warehouse, replace(task, models=(Listed("lmcr", Memoriser),)), rows
        ),
    )
    with open_warehouse(site) as connection:
        connection.execute(
            "update staging.settings "
            """set settings_json = json_merge_patch(settings_json, '{"retrain": true}')"""
        )
        train_if_needed(connection, "icu")


def icu_states(site):
    lines = [line.split() for line in wardcast("models", "--site", site.folder).splitlines()]
    return [words[1] for words in lines if words[0].startswith("icu-")]


def test_only_a_version_that_is_no_worse_takes_over_and_a_person_can_overrule(
    trained_site, tmp_path, monkeypatch
):
    site = copy_site(trained_site, tmp_path / "site")
    retrain(site, monkeypatch, is_right=False)
    assert icu_states(site) == ["in", "challenger"]
    retrain(site, monkeypatch, is_right=True)
    assert icu_states(site) == ["retired", "challenger", "in"]

    wardcast("models", "--site", site.folder, "promote", "icu-2")
    assert icu_states(site) == ["retired", "in", "retired"]
    assert "icu-3 is in use" in wardcast("models", "rollback", "icu", "--site", site.folder)
    assert "icu-1 is in use" in wardcast("models", "rollback", "icu", "--site", site.folder)
    for arguments, message in [
        (["rollback", "icu"], "No earlier icu version"),
        (["promote", "icu-9"], "no model version icu-9"),
    ]:
        assert message in wardcast("models", *arguments, "--site", site.folder, succeeds=False)


def test_another_site_validates_and_recalibrates_an_exported_version(trained_site, tmp_path):
    source, exported = copy_site(trained_site, tmp_path / "source"), tmp_path / "cdi.zip"
    wardcast("models", "export", "cdi-1", exported, "--site", source.folder)
    with zipfile.ZipFile(exported) as archive:
        content = b"".join(archive.read(name) for name in archive.namelist())
    patients = query(source, "from registry.patients")["patient_id"]
    assert not [patient for patient in patients[:50] if patient.encode() in content]

    hospital = Hospital(
        admissions=700, seed=8, readings_per_day=12, monitors=False, cdi_rate_ratio=40
    )
    simulate(tmp_path / "data", hospital)
    site = make_site(tmp_path / "site", tmp_path / "data")
    wardcast("models", "import", exported, "--site", site.folder)
    observed_over_predicted = """
        select sum((outcome = 'cdi')::int) / sum(risk) as ratio
        from learning.cdi_scores as scores
        join features.cdi_days as days
            on stay_id = admission_id and scores.scored_at = days.scored_at
        join features.patient_splits as splits on splits.patient_id = days.patient_id
        where is_champion and outcome_is_settled and outcome != 'censored' and split = 'train'
    """
    assert "Training" not in dbt(site, "run", "--select", "+cdi_scores")
    assert not query(site, "from learning.cdi_scores")["was_trained_on"].any()
    assert query(site, observed_over_predicted)["ratio"][0] > 1.5

    assert "cdi-2 is in use" in wardcast("models", "recalibrate", "cdi", "--site", site.folder)
    dbt(site, "run", "--select", "cdi_models", "cdi_scores")
    assert query(site, observed_over_predicted)["ratio"][0] == pytest.approx(1, abs=0.01)
    used = query(site, "from registry.patients join features.patient_splits using (patient_id)")
    assert set(used["split"]) == {"train"}


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (
            "update dictionaries.note_features set snomed_id = '44054006' "
            "where feature = 'history_of_diabetes'",
            "history_of_diabetes was a mention of 73211009 when it was trained",
        ),
        (
            "alter table features.icu_scoring_rows drop column on_ventilator",
            "its feature on_ventilator no longer exists",
        ),
    ],
)
def test_a_version_stops_when_a_feature_is_redefined_or_gone(
    trained_site, tmp_path, change, message
):
    with open_warehouse(copy_site(trained_site, tmp_path / "site")) as connection:
        connection.execute(change)
        with pytest.raises(WardcastError, match=message):
            train_if_needed(connection, "icu")
