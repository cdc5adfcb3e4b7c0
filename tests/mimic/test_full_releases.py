"""Invented patients, in the forms that the full releases have and the demos lack."""

import gzip

import numpy as np
import pytest
import wfdb

from tests.sites import dbt, make_site, query, write_tables

THIRD = {
    "PATIENTS": """
        "ROW_ID","SUBJECT_ID","GENDER","DOB"
        1,1,"F",1850-01-01 00:00:00""",
    "ADMISSIONS": """
        SUBJECT_ID,HADM_ID,ADMITTIME,DISCHTIME,DEATHTIME,HOSPITAL_EXPIRE_FLAG,ETHNICITY
        1,11,2150-01-01 08:00:00,2150-01-10 15:00:00,,0,UNKNOWN
        1,12,2151-01-01 08:00:00,2151-01-05 09:00:00,2151-01-05 09:00:00,1,ASIAN""",
    "TRANSFERS": """
        SUBJECT_ID,HADM_ID,ICUSTAY_ID,EVENTTYPE,CURR_CAREUNIT,CURR_WARDID,INTIME,OUTTIME
        1,11,5,admit,MICU,52,2150-01-01 08:00:00,2150-01-06 08:00:00
        1,11,,transfer,,7,2150-01-06 08:00:00,2150-01-10 15:00:00
        1,11,,discharge,,,2150-01-10 15:00:00,
        1,12,6,admit,CCU,7,2151-01-01 08:00:00,2151-01-05 13:00:00""",
    "CHARTEVENTS": """
        SUBJECT_ID,ITEMID,CHARTTIME,STORETIME,VALUE,VALUENUM,ERROR
        1,678,2150-01-02 08:00:00,2150-01-02 09:30:00,98.6,98.6,
        1,190,2150-01-02 08:00:00,2150-01-02 08:10:00,0.4,0.4,
        1,220045,2150-01-02 08:00:00,2150-01-02 08:10:00,222,222,1
        1,720,2150-01-02 00:00:00,2150-01-02 00:30:00,CMV,,
        1,720,2150-01-02 06:00:00,2150-01-02 06:00:00,CPAP+PS,,
        1,720,2150-01-03 06:00:00,2150-01-03 06:00:00,CMV,,
        1,707,2150-01-02 00:00:00,2150-01-02 00:00:00,Indwelling Cath,,
        1,707,2150-01-02 04:00:00,2150-01-02 04:00:00,Voids,,
        1,229,2150-01-02 04:00:00,2150-01-02 04:00:00,A-Line,,""",
    "LABEVENTS": """
        SUBJECT_ID,ITEMID,CHARTTIME,VALUE,VALUENUM,VALUEUOM
        1,50889,2150-01-02 05:00:00,GREATER THAN 30,,MG/DL""",
    "PRESCRIPTIONS": """
        SUBJECT_ID,STARTDATE,ENDDATE,DRUG_TYPE,DRUG,ROUTE
        1,2150-01-04 00:00:00,2150-01-04 00:00:00,MAIN,Meropenem,IV""",
    "MICROBIOLOGYEVENTS": """
        SUBJECT_ID,CHARTDATE,CHARTTIME,SPEC_ITEMID,SPEC_TYPE_DESC,ORG_NAME
        1,2150-01-05 00:00:00,,70066,STOOL (RECEIVED IN TRANSPORT SYSTEM),CLOSTRIDIUM DIFFICILE
        1,2150-01-04 00:00:00,,70013,FLUID RECEIVED IN BLOOD CULTURE BOTTLES,""",
    "NOTEEVENTS": """
        ROW_ID,SUBJECT_ID,HADM_ID,CHARTDATE,CHARTTIME,STORETIME,CATEGORY,ISERROR,TEXT
        1,1,11,2150-01-08,,,Discharge summary,,"Went home.
        Said ""thanks"", twice."
        2,1,11,2150-01-02,2150-01-02 10:00:00,2150-01-02 11:00:00,Nursing,,Calm.
        3,1,11,2150-01-02,2150-01-02 10:00:00,2150-01-02 10:30:00,Nursing,1,Wrong chart.
        4,1,11,2150-01-03,,,Echo,,Normal.""",
}

# Test name, organism, comments; then the test and result that they mean.
STOOL_TESTS = [
    ("CLOSTRIDIUM DIFFICILE TOXIN A & B TEST,CLOSTRIDIUM DIFFICILE,", "cdiff_toxin positive"),
    ("CLOSTRIDIUM DIFFICILE TOXIN ASSAY,,FECES NEGATIVE FOR TOXIN.", "cdiff_toxin negative"),
    ("CLOSTRIDIUM DIFFICILE TOXIN ASSAY,,FECES POSITIVE FOR TOXIN.", "cdiff_toxin positive"),
    ("C. difficile Toxin antigen assay,NEGATIVE,PCR was positive.", "cdiff_toxin negative"),
    ("C. difficile PCR,POSITIVE,___", "cdiff_pcr positive"),
    ("C. difficile PCR,CANCELLED,", "cdiff_pcr cancelled"),
    ("C. difficile PCR,INDETERMINATE,", "cdiff_pcr cancelled"),
    ("C. difficile PCR,,Test cancelled by laboratory.", "cdiff_pcr cancelled"),
    ("C. difficile PCR,,Negative. Repeat if positive signs persist.", "cdiff_pcr negative"),
    ("FECAL CULTURE,NOCARDIA,", "culture positive"),
]
FOURTH = {
    "hosp/patients": "subject_id,gender,anchor_age,anchor_year\n1,M,60,2148",
    "hosp/admissions": """
        subject_id,hadm_id,admittime,dischtime,race
        1,11,2150-01-01 08:00:00,2150-01-10 15:00:00,WHITE""",
    "hosp/transfers": """
        subject_id,hadm_id,eventtype,careunit,intime,outtime
        1,,ED,Emergency Department,2149-06-01 00:00:00,2149-06-01 04:00:00
        1,11,ED,Emergency Department,2150-01-01 02:00:00,2150-01-01 09:00:00
        1,11,admit,Trauma SICU (TSICU),2150-01-01 09:00:00,2150-01-06 08:00:00
        1,11,transfer,Medicine,2150-01-06 08:00:00,2150-01-10 15:00:00
        1,11,discharge,UNKNOWN,2150-01-10 15:00:00,""",
    "icu/chartevents": """
        subject_id,charttime,storetime,itemid,value,valuenum
        1,2150-01-02 08:00:00,2150-01-02 08:05:00,220739,To Speech,3
        1,2150-01-02 08:00:00,2150-01-02 11:00:00,223900,Confused,4
        1,2150-01-02 08:00:00,2150-01-02 08:06:00,223901,Obeys Commands,6
        1,2150-01-02 08:00:00,2150-01-02 18:00:00,223901,No response,1
        1,2150-01-02 12:00:00,2150-01-02 12:00:00,220739,To Speech,3
        1,2150-01-02 12:00:00,2150-01-02 12:00:00,7,Anything,
        1,2150-01-02 13:00:00,2150-01-02 13:00:00,7,"Any, thing",
        1,2150-01-02 13:00:00,2150-01-02 13:00:00,220045,one,cell,too many""",
    "hosp/d_labitems": "itemid,label\n90001,C. diff PCR\n90002,C Diff Toxin Antigen Assay\n9,Diff",
    "hosp/labevents": """
        subject_id,specimen_id,itemid,charttime,storetime,value,valuenum,valueuom,comments
        1,1,50931,2150-01-02 05:00:00,2150-01-02 06:10:00,___,106,mg/dL,
        1,1,50912,2150-01-02 05:00:00,2150-01-02 06:10:00,___,,mg/dL,___
        1,1,50885,2150-01-02 05:00:00,2150-01-02 06:10:00,,,mg/dL,<0.2.
        1,2,90001,2150-01-07 05:00:00,2150-01-07 09:00:00,POS,,,
        1,2,90002,2150-01-07 05:00:00,2150-01-07 15:00:00,___,,,NEGATIVE. PCR was positive.
        1,3,9,2150-01-07 05:00:00,2150-01-07 15:00:00,POS,,,""",
    "hosp/microbiologyevents": "\n".join(
        [
            "subject_id,micro_specimen_id,chartdate,storedate,spec_type_desc,test_name,org_name,"
            "comments",
            *(
                f"1,{number},2150-01-03 00:00:00,2150-01-04 00:00:00,STOOL,{row}"
                for number, (row, _) in enumerate(STOOL_TESTS)
            ),
        ]
    ),
    "note/discharge": """
        note_id,subject_id,hadm_id,charttime,storetime,text
        1-DS-1,1,11,2150-01-10 00:00:00,2150-01-09 12:00:00,Went home.""",
}


def build(folder, source, **settings):
    site = make_site(folder / "site", folder / "data", source, as_of="2152-01-01", **settings)
    dbt(site, "run", "--select", "+input_findings", "+int_icu_stays")
    return site


@pytest.fixture(scope="module")
def third(tmp_path_factory):
    folder = tmp_path_factory.mktemp("third")
    write_tables(folder / "data", **THIRD)
    (folder / "monitors").mkdir()
    for name in ("p000001", "p000002"):
        wfdb.wrsamp(
            f"{name}-2150-01-02-08-00n",
            1 / 60,
            ["bpm"],
            ["HR"],
            p_signal=np.array([[70.0], [90.0]]),
            fmt=["16"],
            base_datetime=np.datetime64("2150-01-02T08:00:00").item(),
            write_dir=str(folder / "monitors"),
        )
    write_tables(
        folder / "data", monitor_vitals="patient_id,observed_at,heart_rate\n1,2150-01-03 08:00,50"
    )
    return build(folder, "mimic3", monitor_path=str(folder / "monitors"))


@pytest.fixture(scope="module")
def fourth(tmp_path_factory):
    folder = tmp_path_factory.mktemp("fourth")
    for name, text in FOURTH.items():
        path = folder / "data" / f"{name}.csv.gz"
        path.parent.mkdir(parents=True, exist_ok=True)
        lines = "".join(f"{line.strip()}\n" for line in text.strip().splitlines())
        path.write_bytes(gzip.compress(lines.encode()))
    return build(folder, "mimic4")


def rows(site, columns, table, where="set_aside is null"):
    sql = f"select concat_ws(' ', {columns}) as words from {table} where {where} order by 1"
    return query(site, sql).words.tolist()


def test_the_oldest_are_91_and_later_admissions_do_not_rewrite_a_patient(third):
    admissions = rows(third, "admission_id, age, ethnicity", "intermediate.int_admissions", "true")
    assert admissions == ["11 91 UNKNOWN", "12 92 UNKNOWN"]


def test_death_ends_an_icu_stay_before_its_recorded_exit(third):
    assert rows(third, "exited_at, exit_reason", "intermediate.int_icu_stays", "true") == [
        "2150-01-06 08:00:00 discharge",
        "2151-01-05 09:00:00 death",
    ]


def test_values_are_converted_and_known_when_stored(third):
    assert rows(third, "concept, value, known_at", "staging.stg_observations") == [
        "crp 300.0 2150-01-02 07:00:00",
        "fio2 40.0 2150-01-02 08:10:00",
        "temperature 37.0 2150-01-02 09:30:00",
    ]


def test_charted_devices_last_until_they_run_out_or_are_denied(third):
    assert rows(third, "device, known_at, stopped_at", "staging.stg_devices") == [
        "urinary_catheter 2150-01-02 00:00:00 2150-01-02 04:00:00",
        "ventilator 2150-01-02 00:30:00 2150-01-02 14:00:00",
        "ventilator 2150-01-03 06:00:00 2150-01-03 14:00:00",
    ]


def test_a_date_alone_is_known_when_that_day_ends(third):
    assert rows(third, "known_at, stopped_at", "staging.stg_medications") == [
        "2150-01-05 00:00:00 2150-01-05 00:00:00"
    ]
    assert rows(third, "specimen, test, result, known_at", "staging.stg_microbiology") == [
        "fluid culture negative 2150-01-08 00:00:00",
        "stool cdiff_toxin positive 2150-01-07 00:00:00",
    ]


def test_no_note_is_read_early_or_after_it_was_retracted(third, fourth):
    assert rows(third, "note_id, known_at", "staging.stg_notes") == [
        "1 2150-01-11 03:00:00",
        "2 2150-01-02 11:00:00",
        "4 2150-01-04 00:00:00",
    ]
    assert rows(third, "text", "staging.stg_notes", "note_id = '1'") == [
        'Went home.\nSaid "thanks", twice.'
    ]
    assert rows(fourth, "known_at", "staging.stg_notes") == ["2150-01-10 15:00:00"]


def test_monitor_records_join_the_monitor_file(third):
    assert rows(third, "known_at, round(heart_rate)", "staging.stg_monitor_vitals") == [
        "2150-01-02 08:00:00 70.0",
        "2150-01-02 08:01:00 90.0",
        "2150-01-03 08:00:00 50.0",
    ]


def test_the_coma_score_waits_for_its_last_part_and_hidden_values_do_no_harm(fourth):
    assert rows(fourth, "concept, value, known_at", "staging.stg_observations") == [
        "bilirubin_total 0.2 2150-01-02 06:10:00",
        "gcs_total 13.0 2150-01-02 11:00:00",
        "glucose 106.0 2150-01-02 06:10:00",
    ]


def test_every_wording_of_a_c_difficile_test(fourth):
    expected = [
        f"{number} {meaning} 2150-01-05 00:00:00" for number, (_, meaning) in enumerate(STOOL_TESTS)
    ]
    assert rows(fourth, "specimen_id, test, result, known_at", "staging.stg_microbiology") == [
        *expected,
        "lab-2 cdiff_pcr positive 2150-01-07 09:00:00",
        "lab-2 cdiff_toxin negative 2150-01-07 15:00:00",
    ]


def test_the_emergency_department_is_no_unit(fourth):
    assert rows(fourth, "unit, is_icu", "staging.stg_unit_stays") == [
        "Medicine false",
        "Trauma SICU (TSICU) true",
    ]
    assert rows(fourth, "age", "intermediate.int_admissions", "true") == ["62"]


def test_rows_that_are_not_used_are_counted_and_only_faults_are_bad(third, fourth):
    columns = "source_table, reason, unmapped_name, row_count, cure is not null"
    assert rows(third, columns, "staging.input_findings", "reason is not null") == [
        "monitor_vitals left out: monitor record of an unknown patient 2 false",
        "notes left out: marked as an error 1 false",
        "observations left out: marked as an error 1 false",
        "unit_stays left out: marks a discharge 1 false",
    ]
    assert rows(fourth, columns, "staging.input_findings", "reason is not null") == [
        "mimic4.chartevents row has too few or too many columns 1 true",
        "mimic4.chartevents unmapped item 7 2 false",
        "mimic4.labevents unmapped item 9 Diff 1 false",
        "observations empty value 1 false",
        "observations left out: coma score without all three parts 1 false",
        "observations row has too few or too many columns 1 true",
        "unit_stays left out: in the emergency department 2 false",
        "unit_stays left out: marks a discharge 1 false",
    ]
