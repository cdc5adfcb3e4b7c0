"""The evidence and alert marts, built by dbt from a small ward and hand-set risks."""

import duckdb
import pandas as pd
import pytest

from tests.sites import dbt, make_site, query, write_tables

AS_OF = pd.Timestamp("2024-03-10 09:00")
ADMITTED = pd.Timestamp("2024-03-07")

# Every 8 h from 48 h after admission, so that a fifth is given an hour before AS_OF.
ICU_RISKS = {
    "new": [0.01, 0.01, 0.01, 0.05, 0.3],
    "continuing": [0.01, 0.01, 0.01, 0.3, 0.2],
    "recent": [0.01, 0.01, 0.3, 0.01, 0.01],
    "calm": [0.3, 0.01, 0.01, 0.01, 0.01],
    "stale": [0.01, 0.01, 0.01, 0.3],
    "infected": [0.4, 0.4],
    "gone": [0.3],
}
CDI_RISKS = {"ward": [0.01, 0.01, 0.06], "positive": [0.01]}
PATIENTS = [*ICU_RISKS, *CDI_RISKS, "arrived", "child", "back"]


def hospital(folder):
    stays = pd.DataFrame({"patient_id": [*PATIENTS, "back"], "admission_id": [*PATIENTS, "old"]})
    began = {"arrived": AS_OF - pd.Timedelta(hours=5), "old": ADMITTED - pd.Timedelta(days=9)}
    stays["admitted_at"] = stays["admission_id"].map(began).fillna(ADMITTED)
    stays["is_icu"] = ~stays["patient_id"].isin([*CDI_RISKS, "back"])
    ended = stays["admission_id"].map({"gone": "2024-03-09 02:00:00"})
    born = ["2015-01-01" if name == "child" else "1950-01-01" for name in PATIENTS]
    return write_tables(
        folder,
        patients=pd.DataFrame({"patient_id": PATIENTS, "birth_date": born}),
        admissions=stays.drop(columns="is_icu").assign(discharged_at=ended),
        unit_stays=stays[["admission_id", "is_icu"]].assign(
            entered_at=stays["admitted_at"], unit="East", bed=stays.index
        ),
        infection_onsets="patient_id,onset_at\ninfected,2024-03-09 12:00",
        microbiology="""
            patient_id,specimen_id,collected_at,available_at,specimen,test,result
            positive,1,2024-03-08 10:00,2024-03-08 20:00,stool,cdiff_toxin,positive""",
        devices="""
            patient_id,device,started_at,stopped_at
            new,isolation,2024-03-08 10:00,2024-03-12 10:00
            calm,isolation,2024-03-08 10:00,2024-03-09 10:00
            recent,ventilator,2024-03-08 10:00,""",
    )


def judged_scores():
    rows = pd.DataFrame(
        (task, name, first + step * index, ADMITTED + pd.Timedelta(hours=hour + gap * index), risk)
        for task, risks, first, step, hour, gap in [
            ("icu", ICU_RISKS, 48, 8, 48, 8),
            ("cdi", CDI_RISKS, 2, 1, 24, 24),
        ]
        for name in risks
        for index, risk in enumerate(risks[name])
    ).set_axis(["task", "patient_id", "time_point", "scored_at", "risk"], axis="columns")
    infected = rows["patient_id"] == "infected"
    onset_at = infected.map({True: pd.Timestamp("2024-03-09 12:00")})
    rows = rows.assign(
        admission_id=rows["patient_id"],
        stay_id=rows["patient_id"] + rows["task"].map({"icu": "-1", "cdi": ""}),
        outcome=infected.map({True: "infection", False: "none"}),
        exit_time=rows["time_point"] + 1.0,
        trained_as_of=AS_OF,
        age=74,
        **dict.fromkeys(["outcome_onset_at", "outcome_onset_known_at"], onset_at),
        **dict.fromkeys(["in_cohort", "outcome_is_settled", "is_champion"], True),
        **dict.fromkeys(["model", "model_version", "sex", "ethnicity", "unit", "bed"], "a"),
        split="test",
    )
    return pd.concat([rows, rows.assign(model="b", is_champion=False, risk=0.5)])


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("marts")
    settings = {"as_of": str(AS_OF), "icu_alert_threshold": 0.1, "cdi_alert_threshold": 0.05}
    site = make_site(folder / "site", hospital(folder / "data"), min_group_patients=2, **settings)
    with duckdb.connect(site.warehouse) as connection:
        connection.register("scores", judged_scores())
        connection.sql("""
            create schema learning;
            create schema marts;
            create table learning.judged_scores as from scores;
            create table marts.risk_reasons as from (values
                ('icu', 'new-1', timestamp '2024-03-10 08:00', 2, 'Lactate'),
                ('icu', 'new-1', timestamp '2024-03-10 08:00', 1, 'Fever'),
                ('icu', 'new-1', timestamp '2024-03-10 00:00', 3, 'Age')
            ) as reasons (task, stay_id, scored_at, reason_rank, reason)
        """)
    parents = "settings +icu_infections +cdi_events +int_unit_stays +stg_devices"
    tested = "evidence_estimates+1 score_distributions marts.alerts"
    dbt(site, "run", "--select", f"{parents} {tested}")
    return site


@pytest.fixture(scope="module")
def worklist(site):
    return query(site, "from marts.worklist").set_index("admission_id")


def test_every_inpatient_is_listed_with_why_a_risk_is_missing(worklist):
    assert sorted(worklist.index) == sorted(set(PATIENTS) - {"gone"})
    assert worklist.loc[worklist["icu_risk"].isna(), "icu_status"].to_dict() == {
        "stale": "not scored",
        "infected": "infected",
        "arrived": "too early",
        "child": "under age",
        **dict.fromkeys(["ward", "positive", "back"], "not in ICU"),
    }
    statuses = worklist.loc[["ward", "positive", "arrived"], "cdi_status"]
    assert statuses.to_list() == ["scored", "positive", "too early"]


def test_alert_states(worklist):
    states = worklist["icu_alert_state"].dropna().to_dict()
    assert states == {"new": "new", "continuing": "continuing", "recent": "recent", "calm": "none"}
    assert set(worklist.index[worklist["has_alert"]]) == {"new", "continuing", "recent", "ward"}


def test_the_champions_latest_risk_is_shown_with_its_change_and_reasons(worklist):
    expected = {"icu_risk": 0.3, "icu_risk_change": 0.25, "icu_reasons": "Fever; Lactate"}
    assert worklist.loc["new", list(expected)].to_dict() == pytest.approx(expected)
    assert worklist.loc["ward", ["cdi_risk", "hospital_day"]].to_list() == [0.06, 4]


def test_only_a_running_isolation_counts(worklist):
    assert worklist.index[worklist["in_isolation"]].to_list() == ["new"]


def test_no_figure_rests_on_one_patient(site):
    for table in ("performance_by_time", "calibration_curves", "model_differences"):
        assert query(site, f"from marts.{table}")["patient_count"].min() >= 2
    assert query(site, "from marts.score_distributions where outcome = 'infection'").empty


@pytest.mark.parametrize(
    ("column", "table", "condition", "expected"),
    [
        ("estimate", "model_performance", "metric = 'auroc_global'", 1),
        ("estimate", "performance_by_time", "metric = 'event_rate' and time_point = 48", 1 / 7),
        ("event_count", "performance_by_subgroup", "metric = 'auroc' and dimension = 'sex'", 2),
        ("estimate", "model_differences", "metric = 'auroc' and period = 'all'", 0.5),
        ("event_rate", "calibration_curves", "risk_tenth = 1", 0),
        ("net_benefit", "decision_curves", "threshold = 0.4", 2 / 27),
        ("risk_p50", "score_distributions", "outcome = 'none' and period = 'all'", 0.01),
        ("number_needed_to_evaluate", "alert_thresholds", "is_in_force", 7),
    ],
)
def test_evidence_figures_and_no_identifier(site, column, table, condition, expected):
    found = query(site, f"from marts.{table} where task = 'icu' and model = 'a' and {condition}")
    assert found[column].to_list() == pytest.approx([expected])
    assert not [name for name in found if name.endswith("_id")]
