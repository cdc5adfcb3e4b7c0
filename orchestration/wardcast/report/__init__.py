"""The static HTML report, drawn from a published database."""

from importlib.resources import files
from pathlib import Path

import duckdb
from jinja2 import Environment, PackageLoader, StrictUndefined

from wardcast.report import words
from wardcast.report.pages import evidence_pages, worklist
from wardcast.report.published import Published
from wardcast.report.standing import standings

EVIDENCE_FOLDER = "evidence"


def write_report(database: Path, folder: Path) -> None:
    """Write the worklist as `index.html`, and the pages without identifiers to `evidence/`."""
    with duckdb.connect(database, read_only=True) as connection:
        published = Published(connection)
        tasks = standings(published)
        ward = worklist.contents(published)
        pages = evidence_pages(published, tasks)

    templates = Environment(
        loader=PackageLoader(__name__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "default": str}
    templates.globals.update(site=published.site, standings=tasks, pages=pages, words=words)

    evidence = folder / EVIDENCE_FOLDER
    _copy_assets(evidence / "assets")
    html = templates.get_template("worklist.html").render(ward, root=f"{EVIDENCE_FOLDER}/")
    (folder / "index.html").write_text(html, encoding="utf-8")
    for page in pages:
        html = templates.get_template(page.template).render(page.context, page=page, root="")
        (evidence / page.file).write_text(html, encoding="utf-8")


def _copy_assets(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    plotly = files("plotly") / "package_data" / "plotly.min.js"
    for asset in [plotly, *(files(__name__) / "assets").iterdir()]:
        (folder / asset.name).write_bytes(asset.read_bytes())
