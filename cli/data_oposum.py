"""`absa data oposum`: builds OpoSum's six domains for `datasets.load_dataset`."""

import argparse
from pathlib import Path


def register(builders: argparse._SubParsersAction) -> None:
    parser = builders.add_parser("oposum", help="OpoSum's review segments, in six domains")
    parser.add_argument(
        "--unlabelled",
        type=Path,
        nargs="+",
        action="extend",
        default=[],
        metavar="FILE",
        help="OpoSum's training files, such as tv.trn; each becomes its domain's train split",
    )
    parser.add_argument(
        "--out", type=Path, required=True, metavar="DIR", help="the folder to write"
    )
    parser.set_defaults(run=run)


def run(arguments: argparse.Namespace) -> None:
    from zero_shot_absa.data_scripts.oposum import build_oposum

    for domain, sizes in build_oposum(arguments.out, arguments.unlabelled).items():
        print(f"{domain}:", ", ".join(f"{size:,} {split}" for split, size in sizes.items()))
    print(f"Open one with datasets.load_dataset({str(arguments.out)!r}, DOMAIN).")
