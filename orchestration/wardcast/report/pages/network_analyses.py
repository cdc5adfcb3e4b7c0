"""What the vital-sign network responds to."""

from wardcast.report import words
from wardcast.report.blocks import Chart, Section, Table
from wardcast.report.charts import axis, bars, grouped, percent_axis, strips
from wardcast.report.pages.metrics import metric_columns, model_label, side_by_side
from wardcast.report.published import Published

_EXAMPLE_KEYS = {"example", "precedes_infection", "hours_before_landmark", "is_salient"}


def sections(published: Published) -> list[Section]:
    status = published.first("from marts.model_status where task = 'icu' and model = 'cnn'")
    if not status["is_trained"]:
        why = f"The network is not trained. {status['reason']}"
        return [Section("The vital-sign network", "", [], "model_status", why)]
    return [_correlations(published), _examples(published), _classes(published), _rivals(published)]


def _correlations(published: Published) -> Section:
    rows = published.rows(
        "from marts.icu_cnn_score_correlations order by correlation desc, concept"
    )
    chart = bars(
        [{"label": published.feature_label(r["concept"]), "x": r["correlation"]} for r in rows],
        axis("Pearson's correlation", range=[-1, 1], zeroline=True),
    )
    return Section(
        "The network's score and mean vital signs",
        "A weak correlation means that the score holds something that the 24-hour mean does not.",
        [Chart("", chart, width="full")],
        "icu_cnn_score_correlations",
        "There is no correlation to give: the network's score, or each mean, is constant.",
    )


def _examples(published: Published) -> Section:
    rows = published.rows(
        """
        select *, -hours_before_landmark as x
        from marts.icu_saliency_examples order by precedes_infection desc, example, x
        """
    )
    charts = []
    for bins in grouped(rows, lambda row: row["example"]).values():
        signs = [key for key in bins[0] if key not in {*_EXAMPLE_KEYS, "x", "saliency"}]
        names = {"saliency": "Saliency"} | {sign: published.feature_label(sign) for sign in signs}
        salient = [row["x"] for row in bins if row["is_salient"]]
        figure = strips(bins, axis("Hours to the score"), names, salient[:1] + salient[-1:])
        title = "An infection followed" if bins[0]["precedes_infection"] else "None followed"
        charts.append(Chart(title, figure, width="third"))
    return Section(
        "Where the network looked",
        "The highest scores that an infection did and did not follow, without identifiers or "
        "dates. Shading marks the 8 hours that stirred the network most.",
        charts,
        "icu_saliency_examples",
        "The stored network has no examples.",
    )


def _classes(published: Published) -> Section:
    rows = published.rows(
        """
        select *, salient_conditions as label from marts.icu_salient_classes
        where placement = 'salient' and infected_windows + other_windows > 0
        order by network != 'cnn', length(network), network, salient_class
        """
    )
    shares = {"infected_share": "An infection followed", "other_share": "None followed"}
    charts = [
        Chart(
            _network_name(network),
            bars(
                [
                    {"label": words.sentence_case(row["label"]), "x": row[key], "series": name}
                    for key, name in shares.items()
                    for row in classes
                ],
                percent_axis("Share of windows"),
            ),
            width="full",
        )
        for network, classes in grouped(rows, lambda row: row["network"]).items()
    ]
    tests = Table(
        "Do the classes differ by outcome?",
        published.rows(
            "from marts.icu_salient_class_tests "
            "order by network != 'cnn', length(network), network, placement desc"
        ),
        {
            "Network": ("network", _network_name),
            "Interval": lambda row: words.sentence_case(row["reason"] or row["placement"]),
            "Windows before an infection": ("infected_windows", words.count),
            "Other windows": ("other_windows", words.count),
            "p, Kolmogorov–Smirnov": ("ks_p_value", words.p_value),
            "p, by patient": ("permutation_p_value", words.p_value),
        },
        "Trust the test by patient: the other counts one patient's windows as independent. A "
        "difference that random intervals show too owes nothing to saliency.",
    )
    return Section(
        "What was happening in the salient interval",
        "Each window is classed by its mean signs in the most salient 8 hours: heart rate of 90 "
        "or more, mean pressure of 80 or less, SpO₂ of 95% or less, breathing at 24 or more.",
        [*charts, tests],
        "icu_salient_classes, icu_salient_class_tests",
        "The stored network has no classes.",
    )


def _rivals(published: Published) -> Section:
    rows = side_by_side(published.rows("from marts.icu_network_comparison"), "model")
    return Section(
        "The network against other learners",
        "The same windows, in cross-validation.",
        [Table("", rows, {"Learner": model_label, **metric_columns("auroc_global", "auroc")})],
        "icu_network_comparison",
        "This comparison is run only with the setting network_study.",
    )


def _network_name(network: str) -> str:
    return "All days" if network == "cnn" else network.capitalize()
