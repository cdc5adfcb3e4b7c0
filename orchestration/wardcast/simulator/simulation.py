"""Draws a hospital, and writes its files and its truth."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
from sklearn.metrics import roc_auc_score

from wardcast.errors import WardcastError
from wardcast.paths import MARKER_FILE
from wardcast.simulator import stool_tests
from wardcast.simulator.admissions import admission_table, draw_admissions, patient_table
from wardcast.simulator.cdi_cases import Outbreak
from wardcast.simulator.cdi_risk import CDI_LOG_HAZARD_RATIOS, own_risk_factors, patient_days
from wardcast.simulator.clock import CALENDAR_END, END
from wardcast.simulator.cultures import draw_routine_cultures
from wardcast.simulator.feed import (
    COLUMNS,
    TEXT,
    TIME,
    as_known_at,
    table_files,
    write_table,
)
from wardcast.simulator.hospital import Hospital
from wardcast.simulator.icu import ICU_LOG_HAZARD_RATIOS, true_icu_risk
from wardcast.simulator.labs import draw_labs
from wardcast.simulator.monitors import draw_patterns, monitor_batches
from wardcast.simulator.notes import draw_notes
from wardcast.simulator.observations import observation_slices
from wardcast.simulator.prescribing import Prescriber
from wardcast.simulator.vitals import Physiology
from wardcast.simulator.wards import draw_devices, draw_unit_stays, isolate

TRUTH_COLUMNS = {
    "icu_infections": "patient_id admission_id onset_at known_at",
    "icu_risk": "admission_id landmark_hour landmark_at risk event",
    "icu_effects": "cause covariate log_hazard_ratio",
    "vital_patterns": "patient_id admission_id started_at stopped_at precedes_infection",
    "cdi_events": "patient_id admission_id specimen_id collected_at onset episode",
    "cdi_risk": "admission_id scored_at risk event",
    "cdi_effects": "factor_group factor log_hazard_ratio",
    "note_mentions": "note_id patient_id snomed_id assertion",
}


@dataclass(frozen=True)
class Summary:
    """What was written. An AUROC is that of the true risk, and None without both outcomes."""

    rows: dict[str, int]
    in_hospital: int
    icu_stays: int
    icu_infections: int
    hospital_onset_cdi: int
    icu_auroc: float | None
    cdi_auroc: float | None


def simulate(folder: str | Path, hospital: Hospital | None = None) -> Summary:
    """Writes a hospital's input files into `folder`, and what really happened into `folder/truth`.

    An earlier simulation in the folder is replaced. A folder with any other content is refused.
    """
    folder, hospital = Path(folder), hospital or Hospital()
    _prepare(folder, hospital)
    stays, tables, truth = _draw(hospital)
    rows = {
        name: write_table(
            folder / f"{name}.{hospital.file_format}",
            (
                as_known_at(name, _to_arrow(part, COLUMNS[name], stays), CALENDAR_END)
                for part in parts
            ),
        )
        for name, parts in tables.items()
    }
    for name, columns in TRUTH_COLUMNS.items():
        table = _to_arrow(truth[name], columns.split(), stays)
        write_table(folder / "truth" / f"{name}.parquet", [table])
    cases = truth["cdi_events"]
    return Summary(
        rows=rows,
        in_hospital=int((stays["discharged_at"] > END).sum()),
        icu_stays=int((stays["icu_entered_at"] <= END).sum()),
        icu_infections=len(truth["icu_infections"]),
        hospital_onset_cdi=len(cases.query("onset == 'hospital' and episode == 'incident'")),
        icu_auroc=_auroc(truth["icu_risk"]),
        cdi_auroc=_auroc(truth["cdi_risk"]),
    )


def _prepare(folder: Path, hospital: Hospital) -> None:
    if folder.exists() and any(folder.iterdir()) and not (folder / MARKER_FILE).exists():
        raise WardcastError(
            f"{folder} holds files that were not simulated: give a new or empty folder"
        )
    for path in table_files(folder):
        path.unlink()
    (folder / "truth").mkdir(parents=True, exist_ok=True)
    (folder / MARKER_FILE).write_text(
        f"Every patient in this folder is simulated, as is every figure from it.\n{hospital}\n"
    )


def _draw(
    hospital: Hospital,
) -> tuple[pd.DataFrame, dict[str, Iterable[pd.DataFrame]], dict[str, pd.DataFrame]]:
    """The stays, each input table in parts, and the truth. Large parts are made on demand."""
    random = hospital.random
    stays, icu_days = draw_admissions(hospital)
    moves = draw_unit_stays(random("units"), stays)
    prescriber = Prescriber(random("orders"), stays, moves)
    notes, mentions = draw_notes(random("notes"), stays)
    labs = draw_labs(random("labs"), stays, icu_days)
    physiology = Physiology(random("vitals"), stays)
    patterns = draw_patterns(random("patterns"), stays)
    if not (hospital.monitors and hospital.vital_pattern):
        patterns = patterns.head(0)

    days = patient_days(stays, moves, icu_days)
    factors = own_risk_factors(days, stays, prescriber.orders, mentions, labs)
    outbreak = Outbreak(random("c_difficile"), stays, days, factors, hospital.cdi_rate_ratio)
    cultures = pd.concat([prescriber.blood_cultures, draw_routine_cultures(random("swabs"), stays)])
    cases, microbiology = _microbiology(random("stool"), stays, outbreak.cases, cultures)
    carriers = cultures.query("test == 'screen' and result == 'positive'")
    isolation = isolate(stays, pd.concat([cases, carriers]))
    treatment = stool_tests.treat(random("treatment"), stays, cases)

    onsets = stays[["onset_at"]].assign(known_at=prescriber.onset_known_at)
    onsets = onsets[stays["adult"] & (onsets["known_at"] <= END)].reset_index()
    tables: dict[str, Iterable[pd.DataFrame]] = {
        "patients": [patient_table(stays)],
        "admissions": [admission_table(random("paperwork"), stays)],
        "unit_stays": [moves],
        "observations": observation_slices(hospital, stays, moves, labs, physiology),
        "medications": [_in_order("started_at", prescriber.orders, treatment)],
        "microbiology": [microbiology],
        "devices": [_in_order("started_at", draw_devices(random("devices"), stays), isolation)],
        "notes": [notes],
    }
    if hospital.monitors and moves["is_icu"].any():
        tables["monitor_vitals"] = monitor_batches(hospital, moves, patterns, physiology)
    if hospital.adjudicated:
        tables["infection_onsets"] = [onsets.rename(columns={"known_at": "available_at"})]
    truth = {
        "icu_infections": onsets,
        "icu_risk": true_icu_risk(stays, icu_days),
        "icu_effects": _effects("icu_effects", ICU_LOG_HAZARD_RATIOS),
        "vital_patterns": patterns[patterns["started_at"] <= END].reset_index(),
        "cdi_events": cases[cases["available_at"] <= END],
        "cdi_risk": outbreak.risk,
        "cdi_effects": _effects("cdi_effects", CDI_LOG_HAZARD_RATIOS),
        "note_mentions": mentions[mentions["available_at"] <= END],
    }
    return stays, tables, truth


def _microbiology(
    rng: np.random.Generator, stays: pd.DataFrame, cases: pd.DataFrame, cultures: pd.DataFrame
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Numbers all specimens in time order, so that a number says nothing about the result."""
    others = pd.concat([stool_tests.draw_other_stools(rng, stays), cultures])
    others["patient"] = others["stay"].map(stays["patient"])
    specimens = _in_order("collected_at", cases, others)
    specimens["specimen_id"] = "S" + (specimens.index + 1).astype(str).str.zfill(7)
    specimens["patient_id"] = (
        stays.groupby("patient")["patient_id"].first()[specimens["patient"]].array
    )
    is_case, is_stool = specimens["episode"].notna(), specimens["test"].isna()
    stools = specimens.drop(columns=["test", "result"])
    return specimens[is_case], _in_order(
        "collected_at",
        specimens[~is_stool],
        stool_tests.run_panels(rng, stools[is_case], stool_tests.POSITIVE_PANELS),
        stool_tests.run_panels(rng, stools[is_stool & ~is_case], stool_tests.OTHER_PANELS),
    )


def _in_order(time: str, *parts: pd.DataFrame) -> pd.DataFrame:
    return pd.concat(parts).sort_values(time, kind="stable", ignore_index=True)


def _effects(name: str, effects: dict[str, dict[str, float]]) -> pd.DataFrame:
    rows = [(group, *effect) for group, sizes in effects.items() for effect in sizes.items()]
    return pd.DataFrame(rows, columns=TRUTH_COLUMNS[name].split())


def _to_arrow(rows: pd.DataFrame, columns: list[str], stays: pd.DataFrame) -> pa.Table:
    """Turns minutes into timestamps, and looks up the identifiers that `rows` lacks by its stay."""
    arrays = {}
    for column in columns:
        if column not in rows:
            stay = rows["stay"].to_numpy()
            arrays[column] = pa.array(stays[column]).take(pa.array(stay, mask=stay < 0))
        elif column.endswith("_at"):
            arrays[column] = pa.array(rows[column] * 60).cast(pa.int64()).cast(TIME)
        else:
            array = pa.array(rows[column])
            arrays[column] = array.cast(TEXT) if pa.types.is_null(array.type) else array
    return pa.table(arrays)


def _auroc(rows: pd.DataFrame) -> float | None:
    if rows["event"].nunique() < 2:
        return None
    return float(roc_auc_score(rows["event"], rows["risk"]))
