"""The ICU paper's analyses of the landmark models, on this site's patients."""

from wardcast.report import words
from wardcast.report.blocks import Chart, Page, Section, Table
from wardcast.report.charts import axis, boxes, grouped, heat_map, level, lines, percent_axis
from wardcast.report.pages import network_analyses
from wardcast.report.published import Published
from wardcast.report.standing import Standing

_HOURS = axis(words.TIMES["icu"])
_WARNING_LEVEL = 0.08
_QUARTERS = {4: "Highest", 3: "Third", 2: "Second", 1: "Lowest"}
_NO_LANDMARK_MODEL = "No landmark model that is in use has this table."


def page(published: Published, standing: Standing) -> Page:
    sections = []
    if not standing.why_untrained:
        sections = [
            _distributions(published),
            _incidence(published),
            _gain(published),
            _hazard_ratios(published),
            _drop_one(published),
            *network_analyses.sections(published),
        ]
    introduction = standing.why_untrained or (
        "The analyses of the paper “Two-step interpretable modeling of Intensive Care Acquired "
        "Infections”, repeated on these patients. They explain the models; the ICU model page "
        "judges them."
    )
    title = "ICU-acquired infection: what the models have learnt"
    context = {"introduction": introduction}
    return Page("icu-analyses.html", "ICU analyses", title, sections, context=context)


def _distributions(published: Published) -> Section:
    risks = published.rows(
        """
        select outcome, row_count, [risk_p05, risk_p25, risk_p50, risk_p75, risk_p95] as box
        from marts.score_distributions
        where task = 'icu' and is_champion and split = 'cross_validation' and period = 'all'
        order by outcome != 'infection', outcome
        """
    )
    scores = published.rows(
        """
        select outcome, windows as row_count,
            [score_p5, score_p25, score_p50, score_p75, score_p95] as box
        from marts.icu_cnn_score_distribution where landmark_hour is null
        order by outcome != 'infection', outcome
        """
    )
    charts = [
        Chart(
            title,
            boxes(
                [
                    row | {"label": f"{words.outcome_name(row['outcome'])} ({row['row_count']:,})"}
                    for row in rows
                ],
                percent_axis("Risk"),
            ),
        )
        for title, rows in {
            "The model in use": risks,
            "The vital-sign network alone": scores,
        }.items()
    ]
    return Section(
        "Scores by what followed",
        "Boxes hold the middle half of the scores, and whiskers run from the 5th to the 95th "
        "percentile. No patient is scored by a model that learnt from them.",
        charts,
        "score_distributions, icu_cnn_score_distribution",
        "No training patient's score has a settled outcome at this site.",
    )


def _incidence(published: Published) -> Section:
    rows = published.rows(
        """
        select *, hours_ahead as x from marts.icu_incidence_curves
        where landmark_hour = (
            select quantile_disc(distinct landmark_hour, 0.25) from marts.icu_incidence_curves
        )
        order by model desc, quartile desc, hours_ahead
        """
    )
    top = 1.05 * max([_WARNING_LEVEL, *(max(r["predicted"], r["observed"] or 0) for r in rows)])
    charts = [
        Chart(
            f"{words.model_name(model)}: {kind}, from hour {curves[0]['landmark_hour']:g}",
            lines(
                [row | {"y": row[kind], "series": _QUARTERS[row["quartile"]]} for row in curves],
                axis("Hours ahead"),
                percent_axis("Infected by then", range=[0, top]),
                shapes=[level(words.whole_percent(_WARNING_LEVEL), y=_WARNING_LEVEL)],
                height=290,
            ),
        )
        for model, curves in grouped(rows, lambda row: row["model"]).items()
        for kind in ("predicted", "observed")
    ]
    warnings = _warning_times(published)
    return Section(
        "Incidence by quarter of risk",
        "Patients are split into quarters by each model's linear predictor. A good model spreads "
        "the curves apart, and its predicted curves match the observed ones."
        + ("" if warnings else " No highest quarter is predicted to reach 8% within the horizon."),
        [*charts, warnings],
        "icu_incidence_curves, icu_warning_times",
        _NO_LANDMARK_MODEL,
    )


def _warning_times(published: Published) -> Table:
    rows = published.rows(
        """
        select landmark_hour,
            max(hours_to_warning) filter (model = 'lmcr') as plain,
            max(hours_to_warning) filter (model = 'deep_lmcr') as deep,
            max(lead_hours) filter (model = 'deep_lmcr') as lead_hours
        from marts.icu_warning_times
        where warning_level::double = $level and quartile = 4 and hours_to_warning is not null
        group by landmark_hour order by landmark_hour
        """,
        level=_WARNING_LEVEL,
    )
    return Table(
        "Hours until the highest quarter's predicted incidence reaches 8%",
        rows,
        {
            "From hour": ("landmark_hour", words.count),
            words.model_name("lmcr"): ("plain", words.hours),
            words.model_name("deep_lmcr"): ("deep", words.hours),
            "Lead from the network": ("lead_hours", words.hours),
        },
        "From other hours it is not reached within the horizon.",
    )


def _gain(published: Published) -> Section:
    rows = published.rows(
        """
        select *, time_point as x, estimate as y from marts.model_differences
        where model = 'deep_lmcr' and baseline_model = 'lmcr' and split = 'cross_validation'
            and metric like '%relative_gain'
        order by time_point
        """
    )
    overall = "".join(
        f"Over all times: {words.interval(row, words.number_format('+z.1%'))}."
        for row in rows
        if row["x"] is None
    )
    chart = lines(
        [row | {"model": ""} for row in rows if row["x"] is not None],
        _HOURS,
        percent_axis("Relative gain in AUROC", autorangeoptions={"include": [-0.05, 0.05]}),
        shapes=[level("No gain", y=0)],
    )
    return Section(
        "What the network adds",
        "The landmark model with the network's score against the one without, in "
        "cross-validation. That slightly flatters the gain, as the network shares the folds.",
        [Chart("", chart, overall, "full")],
        "model_differences",
        "This needs both landmark models, and so a trained network.",
    )


def _hazard_ratios(published: Published) -> Section:
    rows = published.rows(
        """
        with ratios as (
            from marts.icu_hazard_ratios where cause = 'infection'
            qualify model = min(model) over ()
        ),
        largest as (
            select covariate, avg(greatest(hazard_ratio, 1 / hazard_ratio)) as size
            from ratios group by covariate order by size desc, covariate limit 9
        )
        select ratios.* exclude (model), model as fitted, landmark_hour as x, hazard_ratio as y
        from ratios join largest using (covariate)
        order by size desc, covariate, landmark_hour
        """
    )
    charts = [
        Chart(
            published.feature_label(covariate),
            lines(
                ratios,
                _HOURS,
                axis(f"Ratio, {ratios[0]['per']}", autorangeoptions={"include": [0.9, 1.1]}),
                shapes=[level("", y=1)],
                height=210,
            ),
            width="third",
        )
        for covariate, ratios in grouped(rows, lambda row: row["covariate"]).items()
    ]
    model = "".join(f" in “{words.model_name(row['fitted'])}”" for row in rows[:1])
    return Section(
        "Hazard ratios through the stay",
        f"The largest effects on the hazard of infection{model}, with 95% intervals. A ridge "
        "penalty shrinks both ratios and intervals towards 1, so they understate the effects. "
        "They describe prediction, and not cause.",
        charts,
        "icu_hazard_ratios",
        _NO_LANDMARK_MODEL,
    )


def _drop_one(published: Published) -> Section:
    rows = published.rows(
        """
        with changes as (
            select *, avg(relative_change) over (partition by model, covariate) as mean_change
            from marts.icu_drop_one where relative_change is not null
        )
        select *, landmark_hour as x, relative_change as z from changes
        qualify dense_rank() over (partition by model order by mean_change, covariate) <= 15
        order by model, mean_change, covariate, landmark_hour
        """
    )
    charts = [
        Chart(
            words.model_name(model),
            heat_map(
                [row | {"label": published.feature_label(row["covariate"])} for row in cells],
                _HOURS,
            ),
            width="full",
        )
        for model, cells in grouped(rows, lambda row: row["model"]).items()
    ]
    return Section(
        "Leaving one covariate out",
        "The relative change in AUROC without each of the most useful covariates. Dark blue marks "
        "where one matters most, and pale yellow where the model does better without it.",
        charts,
        "icu_drop_one",
        _NO_LANDMARK_MODEL,
    )
