"""`absa data semeval`: builds SemEval 2014, 2015 and 2016 for `datasets.load_dataset`."""

import argparse
from pathlib import Path


def register(builders: argparse._SubParsersAction) -> None:
    parser = builders.add_parser("semeval", help="SemEval 2014, 2015 and 2016")
    parser.add_argument(
        "--out", type=Path, required=True, metavar="DIR", help="the folder to write"
    )
    parser.set_defaults(run=run)


def run(arguments: argparse.Namespace) -> None:
    from zero_shot_absa.data_scripts.semeval import build_semeval

    for name, splits in build_semeval(arguments.out).items():
        sizes = ", ".join(f"{len(rows):,} {split}" for split, rows in splits.items())
        print(f"{name}: {sizes}")
    print(f"Open one with datasets.load_dataset({str(arguments.out)!r}, NAME).")
