"""The CREST paper's case-control experiments, on this site's patients."""

from wardcast.report import words
from wardcast.report.blocks import Chart, Column, Page, Section, Table
from wardcast.report.charts import axis, bars, guide, level, lines, percent_axis
from wardcast.report.pages.metrics import model_label
from wardcast.report.published import Published

_ORDER = "list_position(['crest', 'static', 'dynamic', 'temporal'], model)"
_ALIGNMENTS = {"most_recent_days": "Five most recent days", "first_days": "First five days"}
_PARAMETERS = {
    "percentile": "Percentage of features kept",
    "gamma": "Folds of ten that must choose a feature",
}
_NO_RESULT = "The study gave no such result."


def page(published: Published) -> Page:
    sample = _sample(published)
    results = [_classifiers(published), _lead_times(published), _selection(published)]
    introduction = (
        "The experiments of the paper “CREST: Risk Prediction for Clostridium Difficile Infection "
        "Using Multimodal Data Mining”. This is a study: one patient in three is a case, and "
        "hindsight decides where each record is cut. A ward would not see these figures."
    )
    if not any(sample.blocks):
        introduction, sections = f"{introduction} {sample.if_empty}", []
    elif not any(results[0].blocks):
        introduction, sections = f"{introduction} There are too few cases to run it.", [sample]
    else:
        sections = [sample, *results]
    context = {"introduction": introduction}
    title = "C. difficile: the CREST study"
    return Page("crest-study.html", "CREST study", title, sections, context=context)


def _sample(published: Published) -> Section:
    rows = published.rows(
        "select study_group, count(*) as admissions from marts.crest_study_cohort "
        "group by study_group order by study_group not in ('case', 'control'), study_group"
    )
    columns: dict[str, Column] = {
        "Group": ("study_group", words.sentence_case),
        "Admissions": ("admissions", words.count),
    }
    return Section(
        "Sample",
        "Cases, controls, and why the other admissions are left out.",
        [Table("", rows, columns, width="half")],
        "crest_study_cohort",
        "It is not run at this site; the setting crest_study turns it on.",
    )


def _classifiers(published: Published) -> Section:
    corners = published.rows(
        f"""
        select model, false_positive_rate as x, true_positive_rate as y from marts.crest_study_roc
        where learner = 'best' order by {_ORDER}, x, y
        """
    )
    roc = lines(
        corners,
        percent_axis("Controls flagged"),
        percent_axis("Cases flagged"),
        guides=[guide("Chance", [0, 1], [0, 1])],
        height=420,
    )
    rows = published.rows(
        f"""
        select *, learner = 'best' as is_marked from marts.crest_study_classifiers
        where days_ahead = 1 and alignment = 'most_recent_days'
        order by {_ORDER}, learner != 'best', learner
        """
    )
    scores = {"AUROC": "auc", "Precision": "precision", "Recall": "recall", "F1": "f1"}
    table = Table(
        "Each learner",
        rows,
        {
            "Model": model_label,
            "Learner": ("learner", words.model_name),
            **{title: (key, words.hundredths) for title, key in scores.items()},
        },
        "“Best” is the learner that cross-validation chose. Precision is inflated by the share of "
        "cases in the sample.",
        "half",
    )
    return Section(
        "One day before diagnosis",
        "Judged on the study's own test patients, about three in ten of the sample. These figures "
        "have no intervals, and with few cases they are mostly noise.",
        [Chart("ROC curves", roc), table],
        "crest_study_roc, crest_study_classifiers",
        _NO_RESULT,
    )


def _lead_times(published: Published) -> Section:
    rows = published.rows(
        f"""
        select *, days_ahead as x, auc as y from marts.crest_study_classifiers
        order by {_ORDER}, learner, alignment desc, days_ahead
        """
    )
    early = lines(
        [row for row in rows if row["learner"] == "best" and row["alignment"] != "first_days"],
        axis("Days before diagnosis", dtick=1),
        axis("AUROC"),
        shapes=[level("Chance", y=0.5)],
    )
    alignments = bars(
        [
            {
                "label": words.model_name(row["learner"]),
                "x": row["auc"],
                "series": _ALIGNMENTS[row["alignment"]],
            }
            for row in rows
            if row["model"] == "dynamic" and row["days_ahead"] == 1
        ],
        axis("AUROC", range=[0, 1]),
        height=330,
    )
    return Section(
        "How early, and from which days",
        "Prediction further ahead, and the dynamic model on a stay's first or latest days.",
        [Chart("Early prediction", early), Chart("Alignment of the daily values", alignments)],
        "crest_study_classifiers",
        _NO_RESULT,
    )


def _selection(published: Published) -> Section:
    rows = published.rows(
        f"select *, value as x, auc as y from marts.crest_study_selection order by {_ORDER}, x"
    )
    return Section(
        "Feature selection",
        "Validation AUROC at each value tried. The second search is optimistic, since the folds "
        "that judge have also voted.",
        [
            Chart(
                "", lines([r for r in rows if r["parameter"] == name], axis(title), axis("AUROC"))
            )
            for name, title in _PARAMETERS.items()
        ],
        "crest_study_selection",
        _NO_RESULT,
    )
