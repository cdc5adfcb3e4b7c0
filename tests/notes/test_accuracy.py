"""Mentions against answers from elsewhere: the simulator's truth, and the NegEx test kit."""

import pandas as pd
import pytest

from benchmarks.notes import build_site, negation_f1, negation_rows
from tests.shared_data import shared_data
from tests.sites import dbt, make_site, query
from wardcast.paths import DBT_PROJECT
from wardcast.simulator import Hospital, simulate


def test_mentions_equal_the_simulated_truth(tmp_path):
    simulate(tmp_path / "data", Hospital(admissions=400, monitors=False, readings_per_day=10))
    site = make_site(tmp_path / "site", tmp_path / "data")
    dbt(site, "run", "--select", "+note_mentions")
    truth = pd.read_parquet(tmp_path / "data" / "truth" / "note_mentions.parquet")
    found = query(site, f"select {', '.join(truth.columns)} from features.note_mentions")
    assert truth["assertion"].nunique() == 5
    assert sorted(found.itertuples(index=False)) == sorted(truth.itertuples(index=False))


@pytest.fixture
def clinical_text():
    return shared_data("clinical-text")


def test_negation_f1(clinical_text, tmp_path):
    rows = negation_rows(clinical_text)
    site = build_site(tmp_path, rows["text"])
    assert negation_f1(rows, site) >= 0.98


def test_every_listed_condition_is_shipped(clinical_text):
    listed = pd.read_csv(clinical_text / "snomed.csv")
    shipped = pd.read_csv(DBT_PROJECT / "dictionaries" / "note_concepts.csv")
    assert set(listed["snomed_id"]) <= set(shipped["snomed_id"])
