"""`absa analyze`: files of reviews in; a summary, findings and a report out."""

import argparse
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from zero_shot_absa_cli.report import add_report_options, report_options

BROKEN_ROWS = 3  # the exit code of a job that finished, but could not read every row


def register(commands: argparse._SubParsersAction) -> None:
    parser = commands.add_parser(
        "analyze",
        help="say what a file of reviews says",
        description="Find what reviews talk about and how they feel, and print a summary.",
        epilog="A job that is stopped goes on when the same command is run again. "
        f"The exit code is {BROKEN_ROWS} if some rows could not be read.",
    )
    parser.set_defaults(run=run)
    parser.add_argument(
        "files",
        nargs="+",
        type=_input_file,
        metavar="FILE",
        help="CSV, TSV, Excel, JSON, JSON Lines, Parquet or text, gzipped or not; "
        "- for standard input",
    )
    _add_file_options(parser.add_argument_group("files"))
    _add_model_options(parser.add_argument_group("model"))
    add_report_options(parser)


def _add_file_options(group: argparse._ArgumentGroup) -> None:
    group.add_argument(
        "--text-column",
        action="append",
        default=[],
        metavar="COLUMN",
        help="the column to analyse; may be repeated (default: the column of reviews)",
    )
    group.add_argument("--sheet", help="the workbook's sheet (default: the one with the reviews)")
    group.add_argument(
        "--expect",
        action="append",
        default=[],
        type=_expectation,
        metavar="COLUMN=positive|negative",
        help='the sentiment of a bare mention, such as "The price", under a survey question',
    )
    group.add_argument(
        "--output",
        type=_named(".jsonl", ".csv", ".parquet", ".xlsx"),
        metavar="OUT",
        help="save every finding: .jsonl, .csv, .parquet or .xlsx",
    )
    group.add_argument(
        "--report", type=_named(".html", ".htm"), metavar="OUT.html", help="write the report"
    )


def _add_model_options(group: argparse._ArgumentGroup) -> None:
    group.add_argument("--model", help="a folder, a Hub id or accurate (default: the shipped one)")
    naming = group.add_mutually_exclusive_group()
    naming.add_argument(
        "--categories",
        type=_categories,
        metavar="a,b,c|FILE",
        help="your own categories, as names or a YAML or JSON file (default: a general list)",
    )
    naming.add_argument("--detector", help="take categories from `absa train detector`'s model")
    group.add_argument(
        "--threshold", type=_chance, metavar="P", help="keep findings whose score is at least P"
    )
    group.add_argument(
        "--backend", choices=("torch", "onnx"), help="(default: the one that suits this job)"
    )
    group.add_argument("--entity", help='what is reviewed, for an NLI model: "Restaurant"')
    group.add_argument("--device", help="cpu, cuda, cuda:1 or mps")
    group.add_argument("--batch-size", type=_count, metavar="N", help="sentences in a batch")
    group.add_argument("--ray", metavar="ADDRESS", help="run on the Ray cluster at HOST:PORT")


def _input_file(name: str) -> str:
    if name != "-" and not Path(name).exists():
        raise argparse.ArgumentTypeError(f"there is no file {name}")
    return name


def _named(*suffixes: str) -> Callable[[str], Path]:
    def check(name: str) -> Path:
        if Path(name).suffix.lower() not in suffixes:
            raise argparse.ArgumentTypeError(f"{name} must end in {' or '.join(suffixes)}")
        return Path(name)

    return check


def _expectation(option: str) -> tuple[str, str]:
    column, _, sentiment = option.rpartition("=")
    if not column or sentiment.lower() not in ("positive", "negative"):
        raise argparse.ArgumentTypeError(f"{option!r} is not COLUMN=positive or COLUMN=negative")
    return column, sentiment.lower()


def _categories(option: str) -> Path | list[str]:
    names = [name.strip() for name in option.split(",") if name.strip()]
    if not names:
        raise argparse.ArgumentTypeError("name at least one category")
    looks_like_file = option.lower().endswith((".yaml", ".yml", ".json", ".txt", ".csv"))
    if looks_like_file or (len(names) == 1 and Path(option).is_file()):
        return Path(_input_file(option))
    return names


def _count(option: str) -> int:
    if not option.isdecimal() or not int(option):
        raise argparse.ArgumentTypeError(f"{option!r} is not a whole number above 0")
    return int(option)


def _chance(option: str) -> float:
    with suppress(ValueError):
        if 0 <= float(option) <= 1:
            return float(option)
    raise argparse.ArgumentTypeError(f"{option!r} is not a number from 0 to 1")


def run(arguments: argparse.Namespace) -> int:
    from zero_shot_absa.batch.analyst import Settings
    from zero_shot_absa.batch.job import Job, run_job
    from zero_shot_absa.core.categories import as_categories
    from zero_shot_absa.data_scripts.names import read_categories
    from zero_shot_absa.summary import Summary

    categories = arguments.categories
    if isinstance(categories, Path):
        categories = read_categories(categories)
    settings = Settings(
        model=arguments.model,
        categories=categories and as_categories(categories),
        detector=arguments.detector,
        threshold=arguments.threshold,
        backend=arguments.backend,
        entity=arguments.entity,
        device=arguments.device,
        batch_size=arguments.batch_size,
        expect=dict(arguments.expect),
    )
    job = Job(
        arguments.files,
        settings,
        text_columns=arguments.text_column,
        sheet=arguments.sheet,
        output=arguments.output,
        report=arguments.report,
        ray=arguments.ray,
    )
    return BROKEN_ROWS if run_job(job, Summary(**report_options(arguments))) else 0
