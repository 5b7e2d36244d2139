"""`absa data rnli`: builds an NLI dataset from raw reviews."""

import argparse
from pathlib import Path


def register(builders: argparse._SubParsersAction) -> None:
    parser = builders.add_parser("rnli", help="NLI examples from raw reviews, for CORN")
    add = parser.add_argument
    add("--reviews", type=Path, nargs="+", required=True, metavar="FILE", help="one a category")
    add("--metadata", type=Path, nargs="+", default=[], metavar="FILE", help="Amazon's meta_ files")
    add("--size", type=int, default=300_000, metavar="N", help="rows in all (default: %(default)s)")
    add("--seed", type=int, default=0, metavar="N", help="the same seed gives the same rows")
    add("--text-column", metavar="C", help="the column of reviews, where it is not clear")
    add("--workers", type=int, metavar="N", help="parsing processes (default: one a core)")
    add("--out", type=Path, required=True, metavar="DIR", help="the folder to write")
    parser.set_defaults(run=run)


def run(arguments: argparse.Namespace) -> None:
    from zero_shot_absa.data_scripts.rnli.build import build_rnli

    configs = build_rnli(
        arguments.reviews,
        arguments.out,
        metadata=arguments.metadata,
        size=arguments.size,
        seed=arguments.seed,
        text_column=arguments.text_column,
        workers=arguments.workers,
    )
    for name, splits in configs.items():
        total = sum(splits.num_rows.values())
        sizes = ", ".join(f"{count:,} {split}" for split, count in splits.num_rows.items())
        print(f"{name}: {total:,} rows ({sizes})")
        if total < arguments.size // 3 * 3:
            print(f"  Too little text for {arguments.size:,}: this is the largest balanced set.")
    print(f"Open it with datasets.load_dataset({str(arguments.out)!r}).")
