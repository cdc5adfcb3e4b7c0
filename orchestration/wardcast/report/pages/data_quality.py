"""What became of the input, how fresh it is, and how the runs went."""

from wardcast.report import words
from wardcast.report.blocks import Column, Page, Section, Table
from wardcast.report.charts import grouped
from wardcast.report.published import Published

_LISTED_NAMES = 8
_LISTED_RUNS = 10


def page(published: Published) -> Page:
    sections = [_tables(published), _findings(published), _names(published), _runs(published)]
    return Page("data-quality.html", "Data quality", "Data quality and freshness", sections)


def _tables(published: Published) -> Section:
    rows = published.rows(
        """
        with counts as (
            select source_table,
                sum(row_count * (status = 'used')::integer) as used,
                sum(row_count * (status = 'set aside')::integer) as set_aside,
                sum(row_count * (status = 'bad')::integer) as bad
            from marts.data_quality group by all
        )
        select counts.*, latest_at, hours_behind
        from counts left join marts.feed_freshness using (source_table)
        order by source_table
        """
    )
    counts = {"Rows used": "used", "Set aside": "set_aside", "Bad": "bad"}
    freshness: dict[str, Column] = {
        "Latest entry": ("latest_at", words.moment),
        "Behind the rest by": ("hours_behind", words.hours),
    }
    is_shifted = published.site["shifted_dates"]
    table = Table(
        "",
        rows,
        {
            "Table": "source_table",
            **{title: (key, words.count) for title, key in counts.items()},
            **({} if is_shifted else freshness),
        },
        "Freshness is withheld: dates are shifted, so patients share no calendar."
        if is_shifted
        else "A table that falls behind the rest may have stopped arriving, and risks then rest on "
        "old or missing values.",
    )
    return Section(
        "Input tables",
        "Rows that are set aside occur in any sound feed. Bad rows point to a fault in it.",
        [table],
        "data_quality, feed_freshness",
        "The input has no rows.",
    )


def _findings(published: Published) -> Section:
    rows = published.rows(
        """
        select source_table, status, cure, sum(row_count) as row_count, status = 'bad' as is_marked,
            if(unmapped_name is null, finding, split_part(finding, ': ', 1)) as kind
        from marts.data_quality where status != 'used'
        group by source_table, status, cure, kind
        order by status = 'note', status, row_count desc, source_table, kind
        """
    )
    table = Table(
        "",
        rows,
        {
            "Table": "source_table",
            "Finding": "kind",
            "Kind": lambda row: row["status"].replace(" ", "\N{NO-BREAK SPACE}"),
            "Rows": ("row_count", words.count),
            "What to do": "cure",
        },
    )
    return Section("Findings", "", [table], "data_quality", "There are none: every row was used.")


def _names(published: Published) -> Section:
    rows = published.rows(
        """
        select *, split_part(finding, ': ', 1) as kind from marts.data_quality
        where unmapped_name is not null
        qualify row_number() over (
            partition by source_table, kind order by row_count desc, finding
        ) <= $most
        order by source_table, kind, row_count desc, finding
        """,
        most=_LISTED_NAMES,
    )
    table = Table(
        "",
        rows,
        {
            "Table": "source_table",
            "Finding": "kind",
            "Name": "unmapped_name",
            "Rows": ("row_count", words.count),
        },
    )
    return Section(
        "Names that the dictionaries lack",
        "The commonest of each kind, as the feed writes them. Most play no part in the models, "
        "but an antimicrobial among them means missed infections. A name that only a few patients "
        "have is not published: the command wardcast check lists it.",
        [table],
        "data_quality",
        "No unknown name is shared by enough patients to be shown.",
    )


def _runs(published: Published) -> Section:
    rows = published.rows(
        """
        from marts.run_history
        qualify dense_rank() over (order by started_at desc, run_id) <= $most
        order by started_at desc, run_id, seconds desc
        """,
        most=_LISTED_RUNS,
    )
    runs = [
        stages[0]
        | {
            "total": sum(stage["seconds"] or 0 for stage in stages),
            "slowest": ", ".join(
                f"{stage['stage']} {words.count(stage['seconds'])} s" for stage in stages[:3]
            ),
            "is_marked": stages[0]["status"] in ("failed", "unfinished"),
        }
        for stages in grouped(rows, lambda row: row["run_id"]).values()
    ]
    table = Table(
        "",
        runs,
        {
            "Started (UTC)": ("started_at", words.moment),
            "Result": "status",
            "Seconds": ("total", words.count),
            "Slowest stages": "slowest",
        },
        "The run that made this report shows as built, since it had yet to publish.",
    )
    return Section("Recent runs", "", [table], "run_history", "No run is recorded.")
