"""Finding mentions in notes: speed and negation F1, beside medspaCy with spaCy's sentencizer.

Both start and end in memory, on one core, and compile their terms before the clock starts.
medspaCy needs an older NumPy than wardcast does, so it runs in an interpreter of its own.
"""

import argparse
import json
import random
import re
import subprocess
import sys
import time
from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

from benchmarks.in_memory import ModelsInMemory
from tests.shared_data import ROOT
from tests.sites import dbt, make_site, query, write_tables
from wardcast.site import Site

STAND_IN, STAND_IN_ID = "sepsis", "91302008"
PHRASES = "intermediate.int_note_phrases"
MODELS = [f"intermediate.int_note_{step}" for step in ("sentences", "marks", "assertions")]


def build_site(folder: Path, texts: Iterable[str]) -> Site:
    """A site whose notes are numbered from 0, with its mentions built."""
    notes = pd.DataFrame({"text": list(texts)}).rename_axis("note_id").reset_index()
    data = write_tables(
        folder / "data",
        patients="patient_id\np",
        admissions="admission_id,patient_id,admitted_at,discharged_at\na,p,2020-01-01,2020-01-09",
        unit_stays="admission_id,unit,is_icu,entered_at\na,ward,false,2020-01-01",
        notes=notes.assign(patient_id="p", written_at="2020-01-02 10:00"),
    )
    site = make_site(folder / "site", data)
    dbt(site, "run", "--select", "+note_mentions")
    return site


def negation_rows(clinical_text: Path) -> pd.DataFrame:
    """The labelled sentences, with one dictionary term in each finding's place."""
    rows = pd.read_csv(clinical_text / "negation.csv")
    rows["text"] = [
        re.sub(r"\s+".join(map(re.escape, finding.split())), STAND_IN, sentence, flags=re.I)
        for finding, sentence in zip(rows["concept"], rows["sentence"], strict=True)
    ]
    return rows


def _f1(rows: pd.DataFrame, negated: Iterable[int]) -> float:
    called, truth = rows.index.isin(negated), rows["negation"] == "Negated"
    return float(2 * (called & truth).sum() / (called.sum() + truth.sum()))


def negation_f1(rows: pd.DataFrame, site: Site) -> float:
    negated = query(
        site,
        "select cast(note_id as integer) as number from features.note_mentions "
        f"where snomed_id = '{STAND_IN_ID}' and assertion = 'negated'",
    )
    return _f1(rows, negated["number"])


def _run_peer(python: str, texts: list[str], terms: list[str]) -> tuple[float, pd.DataFrame]:
    script = Path(__file__).with_name("notes_medspacy.py")
    request = json.dumps({"texts": texts, "terms": terms})
    answer = json.loads(subprocess.check_output([python, "-I", script], input=request, text=True))
    return answer["seconds"], pd.DataFrame(answer["mentions"], columns=["note", "term", "negated"])


def _run_ours(site: Site, terms: list[str]) -> tuple[float, pd.DataFrame]:
    """CPU seconds of the models' own SQL with these terms alone."""
    models = ModelsInMemory(site, [PHRASES, *MODELS])
    with models.connection as connection:
        connection.execute("set threads = 1")
        for table in ("note_terms", "note_concepts", "drugs"):
            connection.execute(f"delete from dictionaries.{table}")
        connection.execute(
            "insert into dictionaries.note_terms select term, term, null from unnest(?) as t(term)",
            [terms],
        )
        models.build([PHRASES])
        started = time.process_time()
        models.build(MODELS)
        return time.process_time() - started, connection.sql(
            "select cast(note_id as integer) as note, snomed_id as term, "
            "assertion = 'negated' as negated from intermediate.int_note_assertions"
        ).df()


def _terms(site: Site, sections: list[str]) -> tuple[list[str], list[str]]:
    """100 shipped terms, and those with 9,900 more made of the notes' own words."""
    rng = random.Random(0)
    shipped = query(
        site,
        "select lower(name) as term from dictionaries.note_concepts union all "
        "(select lower(term) from dictionaries.note_terms where snomed_id is not null "
        "order by md5(term)) limit 100",
    )["term"].tolist()
    vocabulary = sorted(set(re.findall("[a-z]{4,}", " ".join(sections).lower())))
    more = [" ".join(rng.sample(vocabulary, rng.randint(2, 4))) for _ in range(9_900)]
    return shipped, shipped + more


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--small", action="store_true", help="a smoke run")
    parser.add_argument("--peer-python", default=sys.executable, help="a Python with medspaCy")
    arguments = parser.parse_args()
    note_count, peer_count = (2_000, 100) if arguments.small else (10_000, 1_000)
    sections = pd.read_csv(ROOT / "clinical-text" / "note_sections.csv")["section_text"].tolist()
    rng = random.Random(0)
    texts = ["\n\n".join(rng.sample(sections, 12)) for _ in range(note_count)]

    with TemporaryDirectory() as scratch:
        site = build_site(Path(scratch) / "speed", texts)
        few, many = _terms(site, sections)
        few_seconds, ours = _run_ours(site, few)
        many_seconds, _ = _run_ours(site, many)
        rows = negation_rows(ROOT / "clinical-text")
        our_f1 = negation_f1(rows, build_site(Path(scratch) / "negation", rows["text"]))
    peer_seconds, theirs = _run_peer(arguments.peer_python, texts[:peer_count], few)
    _, judged = _run_peer(arguments.peer_python, rows["text"].tolist(), [STAND_IN])

    found = set(ours[ours["note"] < peer_count].itertuples(index=False))
    peer_found = set(theirs.itertuples(index=False))
    agreement = len(found & peer_found) / len(found | peer_found)
    assert agreement > 0.85, f"only {agreement:.1%} of mentions agree with medspaCy's"

    megabytes = sum(map(len, texts)) / 1e6
    peer_speed = sum(map(len, texts[:peer_count])) / 1e6 / peer_seconds
    print(f"{megabytes:.0f} MB of notes; medspaCy reads the first {peer_count:,} of {note_count:,}")
    print(f"{'':24}{'MB per CPU second':>18}{'times medspaCy':>16}")
    for name, speed in {
        "medspaCy, 100 terms": peer_speed,
        "wardcast, 100 terms": megabytes / few_seconds,
        "wardcast, 10,000 terms": megabytes / many_seconds,
    }.items():
        print(f"{name:24}{speed:18.2f}{speed / peer_speed:16.1f}")
    print(f"10,000 terms take {many_seconds / few_seconds:.2f} times as long as 100")
    print(f"same note, term and negation: {agreement:.1%}")
    peer_f1 = _f1(rows, judged.loc[judged["negated"], "note"])
    print(f"negation F1 on {len(rows):,} sentences: wardcast {our_f1:.3f}, medspaCy {peer_f1:.3f}")


if __name__ == "__main__":
    main()
