"""Fills the report's template and writes the file."""

from collections.abc import Iterable
from importlib.resources import files
from pathlib import Path
from tempfile import TemporaryDirectory

import jinja2
from plotly.offline import get_plotlyjs

from zero_shot_absa.core.errors import InputError
from zero_shot_absa.report.charts import chart_data
from zero_shot_absa.report.evidence import Evidence
from zero_shot_absa.summary import Summary, wording
from zero_shot_absa.summary.ledger import disk_errors
from zero_shot_absa.summary.statistics import fraction, gap


def check_report_path(path: str | Path, inputs: Iterable[str | Path] = ()) -> None:
    """Raise `InputError` unless a report can go to `path` without replacing anyone's data."""
    path = Path(path)
    if path.exists() and any(Path(each).exists() and path.samefile(each) for each in inputs):
        raise InputError(f"{path} is an input. Give the report another name.")
    if path.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"A report is an HTML file: end its name in .html, unlike {path}.")
    if path.is_dir():
        raise InputError(f"{path} is a folder. Give the report another name.")
    if not path.parent.is_dir():
        raise InputError(f"There is no folder {path.parent} for the report.")


def write_report(summary: Summary, path: str | Path) -> None:
    """Write the summary's report to an .html file, which appears only once it is whole."""
    check_report_path(path)
    page = render_report(summary)
    with TemporaryDirectory(prefix=".absa-", dir=Path(path).parent) as folder:
        draft = Path(folder, "report")
        draft.write_text(page, encoding="utf-8")
        draft.replace(path)


def render_report(summary: Summary) -> str:
    """The whole page, with its style, scripts and data."""
    figures = summary.figures
    with disk_errors():
        evidence = Evidence(figures, summary.db)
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
