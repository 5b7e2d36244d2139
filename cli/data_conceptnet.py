"""`absa data conceptnet`: builds the English part of ConceptNet for `datasets.load_dataset`."""

import argparse
from pathlib import Path


def register(builders: argparse._SubParsersAction) -> None:
    parser = builders.add_parser("conceptnet", help="the English part of ConceptNet")
    parser.add_argument(
        "--input",
        required=True,
        metavar="FILE",
        help="the official dump, or rows of relation, head, tail and weight; gzipped or not",
    )
    parser.add_argument(
        "--out", type=Path, required=True, metavar="DIR", help="the folder to write"
    )
    parser.set_defaults(run=run)


def run(arguments: argparse.Namespace) -> None:
    from zero_shot_absa.data_scripts.conceptnet import build_conceptnet

    print(f"{build_conceptnet(arguments.input, arguments.out):,} English edges")
    print(f"Open them with datasets.load_dataset({str(arguments.out)!r}).")
