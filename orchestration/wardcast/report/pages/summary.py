"""The first of the pages that can be passed round."""

from wardcast.report import words
from wardcast.report.blocks import Page
from wardcast.report.pages.rates import hospital_rates
from wardcast.report.published import Published


def page(published: Published) -> Page:
    context = {"rates": hospital_rates(published), "checks": _checks(published)}
    return Page("index.html", "Summary", "Summary", (), "summary.html", context)


def _checks(published: Published) -> list[str]:
    bad = published.first("select sum(row_count) as n from marts.data_quality where status = 'bad'")
    checks = [f"Data quality: {words.count(bad['n'] or 0)} input rows were bad and left out."]
    drift = published.rows(
        """
        select task, count(*) as watched,
            count(*) filter (values_drifted or missingness_drifted) as drifted
        from marts.drift where withheld_reason is null group by task order by task desc
        """
    )
    return checks + [
        f"Monitoring: {row['drifted']} of {row['watched']} variables watched for "
        f"{words.TASKS[row['task']]} have drifted since training."
        for row in drift
    ]
