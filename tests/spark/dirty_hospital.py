"""A small simulated hospital, with a later delivery of the rows that engines disagree about."""

import pandas as pd

from tests.labels.drug_cases import DRUG_CASES
from tests.notes import cases
from wardcast.simulator import Hospital, simulate

HOSPITAL = Hospital(
    admissions=120, seed=3, icu_share=0.5, census=30, readings_per_day=12, cdi_rate_ratio=30
)
# Quotes, a backslash, and what Spark would take for a variable or for a pattern's group.
AWKWARD = 'St Mary\'s \\n "${env:HOME}" $1 %s'
SETTINGS = {"timezone": "Europe/Amsterdam", "max_bad_row_share": 0.5}

NOTES = [
    *cases.CASES,
    cases.LONG_LINE + "\r\ndiarrhea or pneumonia.\r\n\r\nFamily history:\n\n1. Diabetes\n2) CHF",
    "Dr. Müller: PNEUMONÍA, no anémia. Diabetes\u0301 “sepsis” ﬁne… E. coli; hx. of C. diff",
    "No cough " + "and more words " * 200 + "but sepsis " + "x" * 2100 + " pneumonia",
    f"Allergies: penicillin\n\nOn vancomycin.Denies HTN\x0b- CKD {AWKWARD} 😀 dementia",
]
ORDERS = [*DRUG_CASES, ("MÉROPENEM", None), (AWKWARD, AWKWARD)]


def write_hospital(folder):
    simulate(folder, HOSPITAL)
    tables = {path.stem: pd.read_parquet(path) for path in folder.glob("*.parquet")}
    for name, rows in _later_rows(**tables).items():
        (folder / name).mkdir()
        if name in tables:
            (folder / f"{name}.parquet").rename(folder / name / "day9.parquet")
        written = pd.concat(part.astype("string") for part in rows)
        written.to_csv(folder / name / "day10.csv", index=False)
    return folder


def _later_rows(admissions, unit_stays, observations, monitor_vitals, medications, **others):
    notes, tests = others["notes"], others["microbiology"]
    closed = admissions.dropna(subset="discharged_at")
    readmitted = closed[closed.duplicated("patient_id", keep="last")]
    longest_open = admissions[admissions.discharged_at.isna()].nsmallest(1, "admitted_at")
    pulses = observations.query("concept == 'heart_rate'")
    temperatures = observations.query("concept == 'temperature'")
    icu = unit_stays.query("is_icu").dropna().merge(closed[["admission_id", "patient_id"]])
    long_stays = icu[icu.left_at - icu.entered_at > pd.Timedelta(days=4)]
    reviews = pd.DataFrame(
        {
            "patient_id": long_stays.patient_id,
            "onset_at": long_stays.entered_at + pd.Timedelta(hours=70),
        }
    )
    return {
        "admissions": [
            closed[:3],
            _dates_only(closed[3:6], "discharged_at"),
            closed[6:8].assign(insurance=AWKWARD),
            closed[8:9].assign(died=None, died_at=None),
            closed[8:9].assign(died=None, died_at=closed.discharged_at, discharged_at=None),
            closed[9:10].assign(admission_id="twin"),
            readmitted[-1:].assign(discharged_at=None, died=None),
            longest_open.assign(
                admission_id="day case",
                admitted_at=longest_open.admitted_at + pd.Timedelta(hours=30),
                discharged_at=longest_open.admitted_at + pd.Timedelta(hours=35),
            ),
            closed[10:11].assign(admission_id="undated", admitted_at=None),
        ],
        "unit_stays": [
            unit_stays[20:24].assign(unit=AWKWARD, left_at=None),
            unit_stays.query("is_icu")[10:14].assign(unit="Other ICU", left_at=None),
            _dates_only(unit_stays[30:34].dropna(), "left_at"),
            unit_stays[40:41].assign(entered_at=None),
        ],
        "observations": [
            observations[::97],
            pulses[::31].assign(value=pulses.value + 0.25),
            # Halves in the seventh place, where sums are rounded.
            pulses[3::4].assign(value=(pulses.value + 5e-7 + pulses.index * 1e-6).round(7)),
            _dates_only(pulses[5::61], "observed_at"),
            pulses[7:9].assign(unit=AWKWARD),
            pulses[9:11].assign(concept=AWKWARD, unit=None),
            pulses[11:13].assign(value=999),
            pulses[13:14].assign(patient_id="nobody"),
            temperatures[::7].assign(value=101.3, unit="deg. F"),
        ],
        "monitor_vitals": [monitor_vitals[::997], monitor_vitals[5::997].assign(spo2=-1)],
        "medications": [
            medications[::9].assign(stopped_at=None),
            _dates_only(medications[4::23], "started_at"),
            *(
                medications[at : at + 1].assign(drug=drug, route=route)
                for at, (drug, route) in enumerate(ORDERS)
            ),
        ],
        "microbiology": [
            tests[::11].assign(result="pending", available_at=None),
            _dates_only(tests[3::17], "collected_at"),
        ],
        "notes": [
            notes[at : at + 1].assign(note_id=f"extra{at}", text=text)
            for at, text in enumerate(NOTES)
        ],
        "infection_reviews": [
            reviews[:2].assign(decision="add"),
            _dates_only(reviews[2:4], "onset_at").assign(decision="Rejected"),
        ],
    }


def _dates_only(rows, column):
    return rows.assign(**{column: rows[column].dt.strftime("%Y-%m-%d")})
