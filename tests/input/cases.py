"""One small hospital in which each patient shows one fault. Its good rows end at AS_OF."""

from datetime import datetime

from tests.sites import write_tables

AS_OF = datetime(2024, 3, 10, 12)

PATIENTS = """
    patient_id,sex,birth_date
    p,F,2050-01-01
    p,F,2050-01-01
    twice,F,
    twice,M,
    ,M,
    l,M,1950-01-01
"""
ADMISSIONS = """
    admission_id,patient_id,admitted_at,discharged_at,died,died_at
    good,p,2024-03-01 08:00,,,
    closed_later,a,2024-03-01 08:00,,,
    backwards,b,2025-01-01 08:00,2024-01-01 08:00,,
    dead_before,c,2024-01-05 08:00,2025-01-09 08:00,yes,2024-01-01 08:00
    future,d,2203-01-01 08:00,,,
    endless,e,2024-01-01 08:00,2203-01-01 08:00,,
    forgotten,f,2020-01-01 08:00,,,
    left_open,g,2024-01-01 08:00,,,
    again,g,2024-02-01 08:00,2024-02-03 08:00,,
    outer,h,2024-01-01 08:00,2024-01-20 08:00,,
    inner,h,2024-01-05 08:00,2024-01-07 08:00,,
    dated,i,2024-01-01 08:00,2024-01-05,,
    same_day,i,2024-01-05 15:00,2024-01-08 11:00,yes,2024-01-08
    today,j,2024-03-09 08:00,2024-03-10,,
    died_years_later,l,2019-01-01 08:00,2019-01-09 08:00,no,2023-01-01
    died_untimed,l,2024-03-01 08:00,,yes,
    around,m,2024-02-20 08:00,,,
    procedure,m,2024-03-01 09:00,2024-03-01 14:00,,
    around_just_now,n,2024-03-08 08:00,,,
    procedure_just_now,n,2024-03-10 07:00,2024-03-10 11:00,,
    around_and_moved,o,2024-02-01 08:00,,,
    long_visit,o,2024-02-20 08:00,2024-02-23 08:00,,
    went_home,q,2024-02-01 08:00,,,
    day_case,q,2024-03-01 09:00,2024-03-01 14:00,,
    handed_over,r,2024-02-28 08:00,,,
    rehabilitation,r,2024-03-01 09:00,2024-03-04 14:00,,
    ends_soon_after,s,2024-02-20 08:00,2024-03-01 20:00,,
    last_procedure,s,2024-03-01 09:00,2024-03-01 14:00,,
    stale,t,2023-09-01 08:00,,,
    after_a_test,t,2024-03-01 09:00,2024-03-04 14:00,,
    conflict,k,2025-01-01 08:00,2025-01-02 08:00,,
    conflict,k,2025-01-01 08:00,2025-01-03 08:00,,
"""
LATER_ADMISSIONS = """
    admission_id,patient_id,admitted_at,discharged_at
    closed_later,a,2024-03-01 08:00,2024-03-05 09:00
"""
UNIT_STAYS = """
    admission_id,unit,is_icu,entered_at,left_at
    good,ICU,y,2024-03-01 09:00,
    backwards,of a bad admission,y,2025-01-01 09:00,
    nobody,of no admission,y,2025-01-01 09:00,
    good,theatre,n,2024-03-02 09:00,2024-03-02 15:00
    closed_later,ICU left open,y,2024-03-01 09:00,
    closed_later,ward left open,n,2024-03-03 09:00,
    again,ICU left on a date,y,2024-02-01 08:00,2024-02-02
    again,ward,n,2024-02-02 10:00,2024-02-03 08:00
    today,ICU at once,y,2024-03-09 08:00,2024-03-09 20:00
    today,home ward,n,2024-03-09 08:00,
    around_and_moved,next ward,n,2024-03-01 09:00,
    outer,after discharge,n,2025-01-01 09:00,
    outer,for a century,y,1924-01-01 09:00,
"""
OBSERVATIONS = """
    patient_id,observed_at,available_at,concept,value,unit
    p,2024-03-02 00:01,,fio2,0.4,
    p,2024-03-02 00:02,,fio2,40,%
    p,2024-03-02 00:03,,FiO2,1,
    p,2024-03-02 00:04,,fio2,100,
    p,2024-03-02 00:05,,fio2,4,
    p,2025-03-02 00:06,,temperature,98.6,°C
    p,2024-03-02 00:07,,Temperature,98.6,deg. f
    p,2024-03-02 00:08,,creatinine,88.4,μmol/l
    p,2024-03-02 00:09,,Heart Rate,>100,
    p,2024-03-02 00:10,,crp,see note,
    p,2024-03-02 00:11,,crp,5,furlongs
    p,2024-03-02 00:12,,colour,see note,
    l,2024-03-02 00:13,,colour,1,
    p,2024-03-02 00:13,,call Mrs Private,1,
    p,2024-03-02 00:14,,call Mrs Private,1,
    out of step,2024-03-02 00:13,,call Mrs Private,1,
    p,2024-03-02 00:14,,spo2,97,
    p,2024-03-02 00:14,,spo2,97,
    p,2024-03-02 00:15,,lactate,9,
    stranger,2025-03-02 00:16,,spo2,97,
    ,2024-03-02 00:17,,spo2,97,
    p,2203-03-02 00:18,,spo2,97,
    p,2024-03-10 10:19,2024-03-10 12:00,wbc,7,
    p,2024-03-10 11:20,,wbc,8,
    p,2024-03-02
"""
LATER_OBSERVATIONS = """
    patient_id,observed_at,concept,value
    p,2024-03-02 00:15,lactate,0.9
"""
MONITOR_VITALS = """
    patient_id,observed_at,heart_rate,spo2
    p,2024-03-02 08:00,0,95
    p,2024-03-02 08:00,0,95
    m,2024-02-22 08:00,80,
    m,2024-02-28 08:00,80,
    m,2024-03-02 08:00,80,
    q,2024-03-01 07:00,80,
    q,2024-03-03 10:00,80,
    r,2024-03-04 14:30,80,
    t,2023-09-02 08:00,80,
    t,2024-02-28 08:00,80,
"""
MEDICATIONS = """
    patient_id,drug,started_at,stopped_at
    p,backwards,2025-03-02 08:00,2024-03-01 08:00
    p,day before,2024-03-02,2024-03-01
    p,one day,2024-03-02 08:00,2024-03-02
    p,planned,2024-03-02 08:00,2024-03-20 08:00
    p,stopped later,2024-03-02 08:00,
    p,until further notice,2024-03-02 08:00,9999-12-31
"""
LATER_MEDICATIONS = """
    patient_id,drug,started_at,stopped_at,route
    p,stopped later,2024-03-02 08:00,2024-03-04 08:00,
    p,meropenem,2024-03-02 08:00,,XYZ
    l,meropenem,2024-03-02 08:00,,XYZ
"""
MICROBIOLOGY = """
    patient_id,specimen_id,collected_at,available_at,specimen,test,result,organism
    p,cancelled,2024-03-02 08:00,,blood,culture,positive,CANCELLED
    p,negative,2024-03-02 08:00,,blood,culture,positive,Negative
    p,staph,2024-03-02 08:00,,Blood,Culture,POSITIVE,Coagulase negative staphylococcus
    p,resulted,2024-03-02 08:00,,blood,culture,,
    p,unreleased,2024-03-09 08:00,,blood,culture,positive,E. coli
    p,unclear,2024-03-02 08:00,,blood,culture,perhaps,
    p,bottle,2024-03-02 08:00,,Blood culture,culture,negative,None
    p,bag,2024-03-02 08:00,,Blood bag fluid,culture,negative,
    p,faeces,2024-03-02 08:00,,Faeces,cdiff_pcr,positive,None
    p,swab,2024-03-02 08:00,,swab,cdiff_pcr,positive,
    p,stain,2024-03-02 08:00,,blood,Gram stain,positive,
"""
LATER_MICROBIOLOGY = """
    patient_id,specimen_id,collected_at,available_at,specimen,test,result,organism
    p,resulted,2024-03-02 08:00,2024-03-04 08:00,blood,culture,positive,E. coli
"""


def write_hospital(folder):
    """The later files are called day10, which as text would sort before day9."""
    for table, first, later in [
        ("admissions", ADMISSIONS, LATER_ADMISSIONS),
        ("observations", OBSERVATIONS, LATER_OBSERVATIONS),
        ("medications", MEDICATIONS, LATER_MEDICATIONS),
        ("microbiology", MICROBIOLOGY, LATER_MICROBIOLOGY),
    ]:
        write_tables(folder / table, day9=first, day10=later)
    return write_tables(
        folder,
        patients=PATIENTS,
        unit_stays=UNIT_STAYS,
        monitor_vitals=MONITOR_VITALS,
        devices="patient_id,device,started_at\np,Central Line,2024-03-02 08:00",
        notes=f"note_id,patient_id,written_at,text\n1,p,2025-03-02 08:00,{'long ' * 30}",
        infection_reviews="patient_id,onset_at,decision",
    )
