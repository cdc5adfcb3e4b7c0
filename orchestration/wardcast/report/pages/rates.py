"""Infection rates and antibiotic use."""

from wardcast.report import words
from wardcast.report.blocks import Chart, Page, Section, Table, Width
from wardcast.report.charts import axis, forest, grouped, level, lines, month_axis
from wardcast.report.published import Published, Row

_MEASURES = {
    "icu_infection": (
        "ICU-acquired infection",
        "ICU days",
        "Each ICU stay's first acquired infection, on the unit and in the month of its onset.",
    ),
    "hospital_onset_cdi": (
        "Hospital-onset C. difficile",
        "patient-days",
        "New episodes of hospital onset, on the unit where the specimen was collected. The rules "
        "are NHSN-style, and not a conforming NHSN report.",
    ),
    "icu_infection_off_antimicrobials": (
        "ICU-acquired infection, off antimicrobials",
        "ICU days",
        "A rule cannot tell a new infection from a change of treatment, so this rate leaves out "
        "patients who were on antimicrobials at the onset.",
    ),
}
_MONTHS = 36
_MONTHS_BY_UNIT = 12


def hospital_rates(published: Published) -> list[Row]:
    rows = published.rows("from marts.infection_rates where level = 'hospital'")
    found = {row["measure"]: row for row in rows}
    return [
        found[measure] | {"title": title, "per": f"per {found[measure]['per_days']:,} {days}"}
        for measure, (title, days, _) in _MEASURES.items()
        if measure in found
    ]


def page(published: Published) -> Page:
    totals = {row["measure"]: row for row in hospital_rates(published)}
    sections = [_rates(published, measure, totals.get(measure, {})) for measure in _MEASURES]
    return Page("rates.html", "Rates", "Infection rates", [*sections, _antibiotics(published)])


def _rates(published: Published, measure: str, total: Row) -> Section:
    title, days, definition = _MEASURES[measure]
    if total.get("rate") is None:
        reason = total.get("withheld_reason")
        why = f"Withheld: {reason}" if reason else f"There are no {days} to count yet."
        return Section(title, definition, [], "infection_rates", why)

    rows = published.rows(
        "from marts.infection_rates where measure = $measure order by month, unit", measure=measure
    )
    units = [row for row in rows if row["level"] == "unit"]
    dated = [row for row in rows if row["month"]]
    months = [row for row in dated if row["level"] == "hospital_month"][-_MONTHS:]
    withheld = next((row["withheld_reason"] for row in rows if row["withheld_reason"]), None)
    provisional = [words.month(row["month"]) for row in months if row["is_provisional"]]
    rate_axis = axis(words.sentence_case(total["per"]), rangemode="tozero")
    by_month = lines(
        [row | {"x": row["month"], "y": row["rate"]} for row in months],
        month_axis(len(months)),
        rate_axis,
        whiskers=True,
    )
    # A unit with a handful of days has an interval that would dwarf the others.
    widest = 1.2 * max([total["upper"], *(row["upper"] or 0 for row in units if row["events"])])
    by_unit = forest(
        [row | {"label": row["unit"], "x": row["rate"]} for row in units],
        rate_axis | {"range": [0, widest]},
        shapes=[level("Whole hospital", x=total["rate"])],
    )
    is_compact = by_month and len(units) <= 10 and all(len(row["unit"]) < 25 for row in units)
    width: Width = "half" if is_compact else "full"
    table = Table(
        "Counts and rates",
        [*units, total | {"unit": "Whole hospital", "is_marked": True}],
        {
            "Unit": "unit",
            "Infections": ("events", words.count),
            words.sentence_case(days): ("days", words.count),
            f"Rate {total['per']} (95% interval)": lambda row: words.interval(
                row, words.tenths, "rate"
            ),
        },
        note="Intervals are exact Poisson, and too narrow in an outbreak. Rates are not adjusted "
        "for case mix.",
    )
    return Section(
        title,
        definition + (f" Rates by month are withheld: {withheld}" if withheld else ""),
        [
            Chart(
                "Whole hospital, by month",
                by_month,
                f"Provisional: {', '.join(provisional)}." if provisional else "",
                width,
            ),
            Chart("By unit, all time", by_unit, width=width),
            table,
            _by_unit_and_month(dated, months[-_MONTHS_BY_UNIT:]),
        ],
        "infection_rates",
        "",
    )


def _by_unit_and_month(rates: list[Row], months: list[Row]) -> Table:
    counted = [row for row in rates if row["level"] == "unit_month"]
    rows = [
        {"unit": unit} | {words.month(row["month"]): row["events"] for row in own}
        for unit, own in sorted(grouped(counted, lambda row: row["unit"]).items())
    ]
    columns = {name: name for name in (words.month(row["month"]) for row in months)}
    return Table("Infections by unit and month", rows, {"Unit": "unit", **columns})


def _antibiotics(published: Published) -> Section:
    rows = published.rows(
        """
        select *, coalesce(unit, 'Whole hospital') as place, level = 'hospital' as is_marked
        from marts.antibiotic_days where level in ('unit', 'hospital') order by unit
        """
    )
    columns = {
        "Patient-days": "patient_days",
        "On an antibiotic": "antibiotic_days",
        "On a high-risk one": "high_risk_antibiotic_days",
        "Antibiotic days per 1,000": "antibiotic_days_per_1000",
        "Days of therapy per 1,000": "days_of_therapy_per_1000",
    }
    counts = {title: (key, words.count) for title, key in columns.items()}
    return Section(
        "Antibiotic use",
        "Days under a systemic antibiotic order, prophylaxis included. High risk means a class "
        "that is linked to C. difficile.",
        [Table("By unit, all time", rows, {"Unit": "place", **counts})],
        "antibiotic_days",
        "Withheld: the source has no medications, or no patient-days.",
    )
