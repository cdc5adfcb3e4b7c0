import html
import re
import subprocess
import sys

import pytest

from tests.sites import query
from wardcast.report.standing import Standing


def pages(folder):
    return {str(path.relative_to(folder)): path.read_text() for path in folder.rglob("*.html")}


def words_of(page):
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", page)).split())


def test_every_page_is_dated_cautioned_and_labelled_as_simulated(trained_site):
    as_of = query(trained_site, "from marts.site", published=True)["as_of"][0]
    found = pages(trained_site.published)
    assert len(found) == 12
    for page in map(words_of, found.values()):
        assert f"Data as of {as_of.day} {as_of:%b %Y, %H:%M}" in page
        assert "not a certified medical device" in page
        assert "Simulated data." in page
        assert not re.search(r"\b(nan|NaT|null)\b|None\b(?! followed)", page.split('{"as_of"')[0])


def test_only_the_worklist_holds_identifiers(trained_site):
    stays = query(trained_site, "from features.stays", published=True)
    identifiers = {*stays["patient_id"], *stays["admission_id"]}
    folder = trained_site.published
    holders = [
        path.name
        for path in folder.rglob("*.html")
        if identifiers & set(re.findall(r"\w+", path.read_text()))
    ]
    assert holders == ["index.html"]
    assert not identifiers & set(re.findall(r"\w+", (folder / "evidence/index.html").read_text()))


def test_the_evidence_folder_stands_alone(trained_site):
    evidence = (trained_site.published / "evidence").resolve()
    for page in pages(evidence).values():
        for target in set(re.findall(r'(?:href|src)="([^"]+)"', page)) - {"data:,"}:
            assert (evidence / target).is_file()
            assert (evidence / target).resolve().is_relative_to(evidence)


def test_figures_are_the_tables_own(trained_site):
    performance = query(
        trained_site,
        "from marts.model_performance where split = 'test' "
        "and metric = if(task = 'icu', 'auroc_global', 'auroc')",
        published=True,
    )
    assert set(performance["task"]) == {"icu", "cdi"}
    for row in performance.itertuples():
        page = (trained_site.published / f"evidence/{row.task}-test.html").read_text()
        # A model that gives everyone one risk has no interval.
        interval = f" ({row.lower:.2f} to {row.upper:.2f})" if row.lower < row.upper else ""
        assert f">{row.estimate:.2f}{interval}</td>" in page


@pytest.mark.parametrize(
    ("lower", "upper", "verdict"),
    [
        (0.51, 0.9, "ranks risk better than chance"),
        (0.5, 0.9, "is no better than chance"),
        (0.3, 0.5, "is no better than chance"),
        (0.2, 0.49, "is worse than chance"),
        (None, None, "Too few test patients"),
    ],
)
def test_the_verdict_follows_the_interval(lower, upper, verdict):
    auroc = {"estimate": 0.6, "lower": lower, "upper": upper}
    standing = Standing("icu", "", {}, auroc, {}, {})
    assert verdict in standing.verdict
    assert standing.beats_chance == (lower == 0.51)


def test_a_ward_is_warned_of_a_weak_model_and_a_reader_of_what_the_challenge_is(report_after):
    found = pages(
        report_after(
            """
            update marts.model_performance set lower = 0.45, upper = 0.9 where task = 'cdi';
            update marts.alert_thresholds set withheld_reason = 'Unproven.' where task = 'cdi';
            update features.catalog set feature_set = 'own set' where feature_set = 'windows';
            update marts.site set source = 'challenge2019', is_simulated = false;
            """
        )
    )
    for name in ("index.html", "evidence/index.html", "evidence/cdi-test.html"):
        assert "no better than chance" in found[name]
        assert "No alerts are raised" in found[name] and "Unproven." in found[name]
    for page in found.values():
        assert "Sepsis stands in for infection" in page and "Reyna" in page
        assert "trained on simulated patients" in page and "Simulated data" not in page
    assert "own set" in found["evidence/model-card.html"]


def test_withheld_figures_give_their_reason(report_after):
    found = pages(
        report_after(
            """
            update marts.site set shifted_dates = true;
            update marts.infection_rates set month = null, events = null, days = null, rate = null,
                lower = null, upper = null, withheld_reason = 'No calendar.'
            where month is not null;
            update marts.infection_rates set events = null, rate = null, lower = null, upper = null,
                withheld_reason = 'No stool tests.'
            where measure = 'hospital_onset_cdi';
            update marts.drift set withheld_reason = 'No calendar.';
            update marts.calibration_by_month set month = null, withheld_reason = 'No calendar.';
            """
        )
    )
    rates = found["evidence/rates.html"]
    assert rates.count("Rates by month are withheld: No calendar.") == 2
    assert "Withheld: No stool tests." in rates and rates.count("data-figure") == 2
    assert found["evidence/monitoring.html"].count("Withheld: No calendar.") == 4
    assert "Freshness is withheld" in found["evidence/data-quality.html"]


def test_the_studies_and_prospective_scores_are_drawn_once_they_exist(trained_site, report_after):
    assert "the setting crest_study" in pages(trained_site.published)["evidence/crest-study.html"]
    found = pages(
        report_after(
            """
            insert into marts.crest_study_cohort (study_group) values ('case'), ('control');
            insert into marts.crest_study_classifiers (model, learner, days_ahead, alignment, auc)
            values ('dynamic', 'best', 1, 'most_recent_days', 0.81),
                ('dynamic', 'best', 1, 'first_days', 0.62);
            insert into marts.crest_study_roc (model, learner, false_positive_rate,
                true_positive_rate) values ('dynamic', 'best', 0.2, 0.7);
            insert into marts.crest_study_selection (model, parameter, value, auc)
            values ('dynamic', 'percentile', 10, 0.7), ('dynamic', 'gamma', 5, 0.8);
            insert into marts.icu_network_comparison (model, metric, estimate, lower, upper)
            values ('cnn_lstm', 'auroc', 0.71, 0.61, 0.82);
            insert into marts.prospective_performance (task, model_version, metric, estimate)
            values ('cdi', 'all', 'predicted_over_observed', 12.34);
            """
        )
    )
    study = found["evidence/crest-study.html"]
    assert study.count("data-figure") == 5 and ">0.81<" in study and ">0.62<" not in study
    assert "0.71 (0.61 to 0.82)" in found["evidence/icu-analyses.html"]
    holders = {name for name, page in found.items() if ">12.34<" in page}
    assert holders == {
        f"evidence/{name}.html" for name in ("monitoring", "cdi-test", "cdi-cross-validation")
    }


@pytest.mark.parametrize("has_models", [True, False])
def test_empty_tables_give_a_reason_and_no_chart(trained_site, report_after, has_models):
    tables = query(trained_site, "from duckdb_tables()", published=True)
    kept = {"site", "model_status", *["model_versions"] * has_models}
    statements = [
        f"delete from {row.schema_name}.{row.table_name}"
        for row in tables.itertuples()
        if row.table_name not in kept
    ]
    statements.append("update marts.model_status set reason = 'Too few events.'")
    found = pages(report_after(";".join(statements)))
    assert "Nobody is in hospital" in found["index.html"]
    assert ("No model is trained. Too few events." in found["index.html"]) != has_models
    for page in found.values():
        assert "data-figure" not in page
        assert '<p class="empty"></p>' not in page


def test_a_thousand_monitored_inpatients_fit_in_ten_megabytes(report_after):
    folder = report_after(
        """
        create temp table copies as
        select 'copy-of-a-patient-' || number as id from range(1000) as numbers(number);
        create or replace table marts.worklist as
        select * exclude (id) replace (id as patient_id, id as admission_id, id as icu_stay_id,
            as_of - interval 60 days as admitted_at)
        from (from marts.worklist order by icu_risk desc limit 1), copies;
        create or replace table features.concept_values as
        select id as patient_id, concept, 100.1 + step % 50 as value,
            as_of - to_minutes(10 * step) as observed_at
        from copies, marts.site, range(300) as steps(step), features.concepts
        where concept in ('heart_rate', 'mean_arterial_pressure', 'pulse_pressure', 'spo2',
            'respiratory_rate', 'temperature');
        create or replace table marts.cdi_risk as
        select id as admission_id, as_of - to_days(step) as scored_at, 0.01234 as risk,
            true as is_champion
        from copies, marts.site, range(60) as steps(step);
        create or replace table marts.icu_risk as
        select id as icu_stay_id, as_of - to_hours(8 * step) as landmark_at, 0.01234 as risk,
            true as is_champion
        from copies, marts.site, range(180) as steps(step);
        """
    )
    assert (folder / "index.html").read_text().count('"tenths"') == 6000
    assert sum(path.stat().st_size for path in folder.rglob("*.*")) < 10_000_000


def test_the_report_imports_no_learning_library():
    code = "import sys, wardcast.report; print({'torch', 'sklearn', 'xgboost'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
