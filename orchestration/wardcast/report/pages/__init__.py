"""The report's pages. Only the worklist reads patient identifiers."""

from wardcast.report import words
from wardcast.report.blocks import Page
from wardcast.report.pages import (
    crest_study,
    data_quality,
    icu_analyses,
    model_card,
    model_evidence,
    monitoring,
    rates,
    summary,
)
from wardcast.report.published import Published
from wardcast.report.standing import Standing


def evidence_pages(published: Published, standings: dict[str, Standing]) -> list[Page]:
    icu, cdi = standings["icu"], standings["cdi"]
    return [
        summary.page(published),
        rates.page(published),
        *(model_evidence.page(published, icu, split) for split in words.SPLITS),
        icu_analyses.page(published, icu),
        *(model_evidence.page(published, cdi, split) for split in words.SPLITS),
        crest_study.page(published),
        model_card.page(published),
        data_quality.page(published),
        monitoring.page(published),
    ]
