"""`absa evaluate`: scores a model on benchmarks with human labels."""

import argparse
import json

DEFAULT_SUITES = ("semeval2014", "mams", "dmaste")
SUITES = (*DEFAULT_SUITES, "robustness", "corn", "oposum", "categories")


def register(commands: argparse._SubParsersAction) -> None:
    parser = commands.add_parser("evaluate", help="score a model on benchmarks")
    parser.add_argument("--model", help="a folder, a Hub id or accurate (default: the shipped one)")
    parser.add_argument(
        "--suite",
        action="append",
        choices=SUITES,
        help=f"may be repeated (default: {', '.join(DEFAULT_SUITES)})",
    )
    parser.add_argument(
        "--data", action="append", default=[], metavar="FILE", help="score on your labelled texts"
    )
    parser.add_argument(
        "--split", choices=("test", "dev"), default="test", help="use dev to choose settings"
    )
    parser.add_argument("--limit", type=int, metavar="N", help="a fixed sample of N texts a domain")
    parser.add_argument("--casting", help="for NLI models: lenient, strict or paper")
    parser.add_argument("--threshold", type=float, metavar="P", help="the least score of a finding")
    parser.add_argument("--backend", choices=("torch", "onnx"))
    parser.add_argument("--dtype", help="such as float32 or bfloat16")
    parser.add_argument("--device", help="such as cpu or cuda:0")
    parser.add_argument("--json", action="store_true", help="print JSON instead of a table")
    parser.set_defaults(run=run)


def run(arguments: argparse.Namespace) -> None:
    from zero_shot_absa.evaluation.suites import format_table, run_suites
    from zero_shot_absa.pipelines.loading import load_pipeline

    options = {
        name: value
        for name in ("casting", "threshold", "backend", "dtype", "device")
        if (value := getattr(arguments, name)) is not None
    }
    pipe = load_pipeline(arguments.model, **options)
    suites = arguments.suite or (() if arguments.data else DEFAULT_SUITES)
    rows = run_suites(
        pipe, suites, files=arguments.data, split=arguments.split, limit=arguments.limit
    )
    if arguments.json:
        report = {"model": pipe.model.name_or_path, "options": options, "rows": rows}
        print(json.dumps(report, indent=2))
    else:
        print(format_table(rows))
