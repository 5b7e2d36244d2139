"""`absa reproduce corn`."""

import argparse

from zero_shot_absa_cli.train import add_recipe_options, recipe_options


def register(commands: argparse._SubParsersAction) -> None:
    reproduce = commands.add_parser("reproduce", help="run a paper's experiments")
    papers = reproduce.add_subparsers(title="papers", metavar="PAPER", required=True)
    purpose = "train and score CORN's ablation; finished runs are kept"
    parser = papers.add_parser("corn", help=purpose, description=purpose)
    add_recipe_options(parser, "the folder or Hub id of an RNLI dataset")
    parser.set_defaults(run=run, error=parser.error)
    parser.add_argument("--seeds", type=int, default=1, metavar="N", help="runs of each variant")
    parser.add_argument(
        "--compare", action="append", default=[], metavar="MODEL", help="score this model too"
    )
    parser.add_argument("--limit", type=int, metavar="N", help="score on N texts a domain")
    parser.add_argument("--casting", choices=["strict", "lenient", "paper"], default="strict")
    parser.add_argument("--dtype", choices=["float32", "bfloat16", "float16"], help="for scoring")


def run(arguments: argparse.Namespace) -> None:
    if arguments.data is None and arguments.recipe is None:
        arguments.error("--data is needed: build RNLI with `absa data rnli`")
    if arguments.seeds < 1:
        arguments.error("--seeds must be at least 1")

    from zero_shot_absa.training.corn.ablation import format_ablation, run_ablation
    from zero_shot_absa.training.corn.task import CornRecipe

    runs = run_ablation(
        CornRecipe.load("corn", **recipe_options(arguments)),
        arguments.out,
        arguments.seeds,
        arguments.compare,
        arguments.limit,
        arguments.casting,
        arguments.dtype,
    )
    print(f"Restaurants / laptops, in percent.\n\n{format_ablation(runs)}")
