"""`absa report`: the HTML report, from saved findings."""

import argparse
import sys
from pathlib import Path

_OPTIONS = ("group_by", "date_column", "rating_column", "id_column", "date_order")


def register(commands: argparse._SubParsersAction) -> None:
    parser = commands.add_parser(
        "report",
        help="make the HTML report from saved findings",
        description="Make the HTML report from findings that `absa analyze --output` saved.",
    )
    parser.add_argument("findings", nargs="+", metavar="FINDINGS")
    parser.add_argument("--output", required=True, type=Path, metavar="OUT.html")
    add_report_options(parser)
    parser.set_defaults(run=run)


def add_report_options(parser: argparse.ArgumentParser) -> None:
    """The options that `absa analyze` and `absa report` share."""
    options = parser.add_argument_group("summary and report")
    options.add_argument("--group-by", metavar="COLUMN", help="compare this column's groups")
    options.add_argument("--date-column", metavar="COLUMN", help="show the trend and what changed")
    options.add_argument(
        "--date-order", choices=["dmy", "mdy"], help="for dates such as 03/04/2025"
    )
    options.add_argument(
        "--rating-column", metavar="COLUMN", help="show which complaints go with low ratings"
    )
    options.add_argument(
        "--id-column", metavar="COLUMN", help="count a review once across overlapping exports"
    )


def report_options(arguments: argparse.Namespace) -> dict[str, str | None]:
    """Those options, as `Summary` takes them."""
    return {name: getattr(arguments, name) for name in _OPTIONS}


def run(arguments: argparse.Namespace) -> None:
    from tqdm import tqdm

    from zero_shot_absa.batch.targets import check_target, locked
    from zero_shot_absa.core.errors import InputError
    from zero_shot_absa.report import write_report
    from zero_shot_absa.results import read_results
    from zero_shot_absa.summary import Summary
    from zero_shot_absa.terminal import print_summary

    output = arguments.output
    check_target(output, arguments.findings)
    if output.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"The report is an HTML file, so its name must end in .html: {output}")
    summary = Summary(**report_options(arguments))
    # A file that is named twice, as overlapping wildcards do, is read once.
    paths = {Path(name).resolve(): name for name in arguments.findings}.values()
    with locked(output):
        for row in tqdm(read_results(paths), unit=" rows", disable=None, leave=False):
            summary.add(row)
        write_report(summary, output)
    print(f"Saved the report in {output}.", file=sys.stderr)
    print_summary(summary)
