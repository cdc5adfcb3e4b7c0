"""Mentions and history flags, on one site that holds every case."""

import random

import duckdb
import pandas as pd
import pytest

from tests.notes.cases import CASES, IDS, SITE_TERMS
from tests.notes.release import write_release
from tests.sites import dbt, make_site, query, write_tables
from wardcast.errors import WardcastError
from wardcast.loading import snomed

NAMES = {snomed_id: name for name, snomed_id in IDS.items()}
MODELS = ["+int_note_history", "+note_mentions", "note_drug_mentions"]

# Each patient stays from 1 to 9 January and from 1 to 9 March, both at 10:00.
IN_FIRST, AFTER_FIRST, IN_SECOND = "2020-01-03 08:00", "2020-01-10 08:00", "2020-03-03 08:00"
EMERGENCY, READMITTED = "2020-01-01 06:00", "2020-03-01 10:00"
HISTORIES = [
    ("progress", IN_FIRST, "h/o DM2", {"diabetes": IN_FIRST}),
    ("progress", IN_FIRST, "Deep fizz", {"diabetes": IN_FIRST}),
    ("progress", IN_FIRST, "Lymphoma", {"lymphoma": IN_FIRST, "cancer": IN_FIRST}),
    ("progress", IN_FIRST, "Alpha beta", {"own_malady": IN_FIRST}),
    ("progress", IN_FIRST, "No CHF. Father had cancer. Possible sepsis.", {}),
    ("progress", IN_FIRST, "Allergic to amoxicillin. Uses mupirocin.", {}),
    ("progress", IN_FIRST, "Takes a PPI", {"proton_pump_inhibitors": IN_FIRST}),
    ("progress", IN_FIRST, "Cipro", {"antibiotics": IN_FIRST, "high_risk_antibiotics": IN_FIRST}),
    ("ward", IN_FIRST, "Quinolones", {"antibiotics": IN_FIRST, "high_risk_antibiotics": IN_FIRST}),
    ("Discharge summary", IN_FIRST, "COPD", {"copd": READMITTED}),
    ("DS", AFTER_FIRST, "COPD", {"copd": READMITTED}),
    ("discharge_summary", "2020-03-01 02:00", "COPD", {"copd": READMITTED}),
    ("discharge_summary", IN_SECOND, "COPD", {}),
    ("progress", IN_FIRST, "C. diff colitis", {"c_difficile": READMITTED}),
    ("triage", EMERGENCY, "C. diff", {"c_difficile": READMITTED}),
    ("progress", IN_SECOND, "Has C. diff and diarrhea", {}),
    ("progress", IN_FIRST, "Started oral vancomycin", {"antibiotics": READMITTED}),
    ("progress", IN_SECOND, "Flagyl for possible C. diff", {}),
]


def shuffled_notes():
    """Cases joined as paragraphs, in any letter case, keep the mentions that each has alone."""
    rng = random.Random(0)
    for _ in range(100):
        parts = rng.sample(sorted(CASES), 6)
        text = rng.choice([str.upper, str.lower])("\n\n".join(parts))
        yield text, " ".join(CASES[part] for part in parts)


SHUFFLED = dict(shuffled_notes())
ENDLESS = "no diabetes " * 20_000
TEXTS = [*CASES, *SHUFFLED, ENDLESS]


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("notes")
    rows = [(f"t{n}", "reader", "progress", IN_FIRST, text) for n, text in enumerate(TEXTS)]
    rows += [(f"h{n}", f"p{n}", *history[:3]) for n, history in enumerate(HISTORIES)]
    notes = pd.DataFrame(rows, columns=["note_id", "patient_id", "note_type", "written_at", "text"])
    patients = notes[["patient_id"]].drop_duplicates()
    admissions = pd.concat(
        patients.assign(
            admission_id=patients["patient_id"] + month,
            admitted_at=f"2020-{month}-01 10:00",
            discharged_at=f"2020-{month}-09 10:00",
        )
        for month in ("01", "03")
    )
    data = write_tables(
        folder / "data",
        patients=patients,
        admissions=admissions,
        unit_stays=admissions.assign(unit="A", is_icu=False, entered_at=admissions["admitted_at"]),
        notes=notes.assign(available_at=notes["written_at"]),
    )
    site = make_site(folder / "site", data, snomed_path=str(write_release(folder / "rf2")))
    write_tables(
        site.dictionaries,
        note_terms=SITE_TERMS,
        note_cues="cue,side,kind,reach\nzilch,before,negated,3",
        note_features="feature,snomed_id\nhistory_of_own_malady,9100",
    )
    dbt(site, "run", "--select", *MODELS)
    return site


@pytest.fixture(scope="module")
def mentions(site):
    rows = query(
        site,
        "select note_id, mention_number, snomed_id as meaning, assertion "
        "from features.note_mentions union all "
        "select note_id, mention_number, coalesce(ingredient, drug_group), assertion "
        "from features.note_drug_mentions order by mention_number",
    )
    labels = rows["meaning"].replace(NAMES) + ":" + rows["assertion"]
    by_note = labels.groupby(rows["note_id"]).agg(list)
    return {text: by_note.get(f"t{n}", []) for n, text in enumerate(TEXTS)}


@pytest.mark.parametrize("text", CASES)
def test_mentions(mentions, text):
    assert mentions[text] == CASES[text].split()


def test_neither_other_paragraphs_nor_letter_case_change_a_mention(mentions):
    for text, expected in SHUFFLED.items():
        assert mentions[text] == expected.split(), text


def test_a_sentence_without_an_end_keeps_every_mention(mentions):
    assert len(mentions[ENDLESS]) == 20_000


@pytest.mark.parametrize("number", range(len(HISTORIES)))
def test_history_is_known_only_once_it_may_be_used(site, number):
    rows = query(site, f"from intermediate.int_note_history where patient_id = 'p{number}'")
    assert dict(zip(rows["feature"], rows["known_at"], strict=True)) == {
        f"history_of_{flag}": pd.Timestamp(at) for flag, at in HISTORIES[number][3].items()
    }


def test_an_unknown_kind_of_cue_is_refused(site, mentions):
    write_tables(site.dictionaries, note_cues="cue,side,kind\nzilch,before,negative")
    output = dbt(site, "run", "--select", "int_note_phrases", succeeds=False)
    assert 'note_cues.csv has the kind "negative"' in output


def test_a_folder_without_a_release_is_refused(tmp_path):
    with pytest.raises(WardcastError, match="no sct2_Concept_Snapshot file"):
        snomed.load(duckdb.connect(), "release", {"snomed_path": str(tmp_path)})


def test_a_damaged_release_is_refused(tmp_path):
    (write_release(tmp_path) / "sct2_Concept_Snapshot_XX.txt").write_text("id\n1\t2\n")
    with pytest.raises(WardcastError, match="Unpack the RF2 release again"):
        snomed.load(duckdb.connect(), "release", {"snomed_path": str(tmp_path)})
