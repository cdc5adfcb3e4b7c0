"""The figures in the model card, whose text is in its template."""

import json

from wardcast.report import words
from wardcast.report.blocks import Page, Table
from wardcast.report.published import Published

_COHORTS = {
    "icu_admissions": "Admissions",
    "icu_stays": "ICU stays",
    "cdi_specimens": "Stool specimens",
}
_FEATURE_SETS = {
    "covariates": "Age, sex, history, latest readings, 24-hour means, devices and drugs",
    "windows": "The last day's vital signs, how often each test was done, and bedside scores",
    "static": "Demographics, the stay so far, and history",
    "aligned": "Each measurement's mean on each of the last five days",
    "synopsis": "Each measurement's trend, fluctuation and sparsity over the admission",
}


def page(published: Published) -> Page:
    attrition = Table(
        "",
        published.rows("from marts.cohort_attrition order by cohort like 'cdi%', cohort, step"),
        {
            "Counting": lambda row: _COHORTS[row["cohort"]] if row["step"] == 1 else "",
            "Criterion": "criterion",
            "Removed": ("removed", words.count),
            "Remaining": ("remaining", words.count),
        },
    )
    predictors = Table(
        "",
        published.rows(
            """
            select task, feature_set, count(*) as defined,
                count(*) filter (completeness > 0) as present
            from features.catalog where task is not null
            group by all order by task desc, defined
            """
        ),
        {
            "Task": ("task", words.TASKS.__getitem__),
            "Predictors": ("feature_set", lambda name: _FEATURE_SETS.get(name) or str(name)),
            "Defined": ("defined", words.count),
            "With a value here": ("present", words.count),
        },
    )
    history = published.rows(
        """
        select *, state = 'in use' as is_marked from marts.model_versions
        qualify row_number() over (partition by task order by is_marked desc, created_at desc) <= 6
        order by task desc, created_at desc
        """
    )
    versions = Table(
        "",
        history,
        {
            "Version": "model_version",
            "State": "state",
            "Origin": "origin",
            "Best model": ("champion", words.model_name),
            "Data as of": ("data_as_of", words.moment),
            "Release": "code_version",
            "Against its predecessor": "comparison",
        },
    )
    given = published.rows("select source_table from marts.data_quality where status = 'used'")
    context = {
        "attrition": attrition,
        "predictors": predictors,
        "versions": versions,
        "settings": {
            row["task"]: json.loads(row["settings"]) for row in history if row["is_marked"]
        },
        "has_given_onsets": {"source_table": "infection_onsets"} in given,
    }
    return Page("model-card.html", "Model card", "Model card", (), "model_card.html", context)
