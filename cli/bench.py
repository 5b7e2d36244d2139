"""`absa bench`: the shipped tagger's speed beside its peers."""

import argparse
import json
import sys
from importlib.util import find_spec

CONTENDERS = "onnx torch bare stock setfit accurate-onnx accurate nli nli-paper".split()


def register(commands: argparse._SubParsersAction) -> None:
    purpose = "time the pipeline beside its peers"
    parser = commands.add_parser("bench", help=purpose, description=purpose)
    parser.add_argument(
        "file", nargs="?", help="reviews whose sentences to use (default: SemEval-2014 test)"
    )
    parser.add_argument("--text-column", metavar="C")
    parser.add_argument(
        "--only",
        nargs="+",
        choices=CONTENDERS,
        metavar="NAME",
        help=f"some of: {', '.join(CONTENDERS)} (default: all, which downloads 2.5 GB of models)",
    )
    parser.add_argument("--limit", type=int, default=1000, metavar="N", help="at most N sentences")
    parser.add_argument("--rounds", type=int, default=3, metavar="N", help="timed runs of each")
    parser.add_argument("--device", help="such as cpu or cuda:0")
    parser.add_argument("--json", action="store_true", help="print JSON instead of a table")
    parser.set_defaults(run=run, error=parser.error)


def run(arguments: argparse.Namespace) -> None:
    if min(arguments.limit, arguments.rounds) < 1:
        arguments.error("--limit and --rounds must be at least 1")
    names = set(arguments.only or CONTENDERS)
    if "setfit" in names and not find_spec("setfit"):
        print("SetFit is left out. To add it: pip install '.[bench]'", file=sys.stderr)
        names.remove("setfit")

    from zero_shot_absa.core.records import LabelledText
    from zero_shot_absa.core.sentences import split_sentences
    from zero_shot_absa.data_scripts.reviews import sample_pieces
    from zero_shot_absa.evaluation.speed import bench_rows, compare_speed, format_results

    if arguments.file:
        source = ([arguments.file], arguments.text_column)
        texts = sample_pieces(*source, split_sentences, arguments.limit, seed=0)
        rows = [LabelledText(text=text, findings=[]) for text in texts]
    else:
        rows = bench_rows(arguments.limit)
    results = compare_speed(rows, names, arguments.rounds, arguments.device)
    if arguments.json:
        print(json.dumps([result._asdict() for result in results], indent=2))
    else:
        print(format_results(results))
