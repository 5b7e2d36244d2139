"""Fills the report's template and writes the file."""

from importlib.resources import files
from pathlib import Path

import jinja2
from plotly.offline import get_plotlyjs

from zero_shot_absa.batch.targets import check_target, replacing
from zero_shot_absa.report.charts import chart_data
from zero_shot_absa.report.evidence import Evidence
from zero_shot_absa.summary import Summary, wording
from zero_shot_absa.summary.figures import Figures
from zero_shot_absa.summary.ledger import disk_errors
from zero_shot_absa.summary.statistics import fraction, gap

MAX_BYTES = 9_500_000


def write_report(summary: Summary, path: str | Path) -> None:
    """Write the summary's report, which takes its name only once it is whole."""
    check_target(Path(path), inputs=())
    page = render_report(summary)
    with replacing(Path(path)) as draft:
        draft.write_text(page, encoding="utf-8")


def render_report(summary: Summary) -> str:
    """The whole page, with as many quotes as its size allows."""
    evidence = Evidence(summary.figures)
    room = MAX_BYTES - len(_fill_template(summary.figures, evidence).encode())
    with disk_errors():
        evidence.add_quotes(summary.db, room)
    return _fill_template(summary.figures, evidence)


def _fill_template(figures: Figures, evidence: Evidence) -> str:
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__, "assets"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.globals.update(evidence=evidence, wording=wording, fraction=fraction, gap=gap)
    templates.filters.update(
        percent=wording.percent, capital=wording.capital, thousands="{:,}".format
    )
    assets = files(__package__) / "assets"
    return templates.get_template("report.html").render(
        figures,
        left_out_note=wording.left_out(figures),
        data={
            "charts": chart_data(figures, evidence),
            "figures": evidence.entries,
            "quotes": evidence.quotes,
        },
        style=(assets / "report.css").read_text(encoding="utf-8"),
        scripts=[
            get_plotlyjs(),
            *((assets / name).read_text(encoding="utf-8") for name in ("charts.js", "report.js")),
        ],
    )
