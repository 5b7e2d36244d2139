"""`absa reproduce corn|oposum`."""

import argparse
from pathlib import Path

from zero_shot_absa_cli.train import add_backbone_option, add_recipe_options

DOMAINS = ("tv", "keyboards", "bags_and_cases", "bluetooth", "boots", "vacuums")


def register(commands: argparse._SubParsersAction) -> None:
    reproduce = commands.add_parser("reproduce", help="run a paper's experiments")
    papers = reproduce.add_subparsers(title="papers", metavar="PAPER", required=True)

    purpose = "train and score CORN's ablation; finished runs are kept"
    parser = papers.add_parser("corn", help=purpose, description=purpose)
    parser.set_defaults(run=_corn, error=parser.error)
    add_recipe_options(parser)
    add_backbone_option(parser)
    parser.add_argument("--data", help="the folder or Hub id of an RNLI dataset")
    parser.add_argument("--seeds", type=int, default=1, metavar="N", help="runs of each variant")
    parser.add_argument(
        "--compare", action="append", default=[], metavar="MODEL", help="score this model too"
    )
    parser.add_argument("--limit", type=int, metavar="N", help="score on N texts a domain")
    parser.add_argument("--casting", choices=["strict", "lenient", "paper"], default="strict")
    parser.add_argument("--dtype", choices=["float32", "bfloat16", "float16"], help="for scoring")

    purpose = "train and score the detector's ablation; finished runs are kept"
    parser = papers.add_parser("oposum", help=purpose, description=purpose)
    parser.set_defaults(run=_oposum, error=parser.error)
    add_recipe_options(parser)
    parser.add_argument("--domain", action="append", choices=DOMAINS, help="(default: all six)")
    parser.add_argument(
        "--unlabelled",
        nargs="+",
        type=Path,
        default=[],
        metavar="FILE",
        help="reviews, each file named for its domain, as tv.trn or tv.csv",
    )
    parser.add_argument("--graph", metavar="FILE", help="ConceptNet: a file, or a built folder")
    parser.add_argument(
        "--seeds", type=int, default=3, metavar="N", help="runs on tv and keyboards"
    )
    parser.add_argument("--split", choices=("test", "dev"), default="test")


def _check_seeds(arguments: argparse.Namespace) -> None:
    if arguments.seeds < 1:
        arguments.error("--seeds must be at least 1")


def _corn(arguments: argparse.Namespace) -> None:
    if arguments.data is None and arguments.recipe is None:
        arguments.error("--data is needed: build RNLI with `absa data rnli`")
    _check_seeds(arguments)

    from zero_shot_absa.training.corn.ablation import format_ablation, run_ablation
    from zero_shot_absa.training.corn.task import CornRecipe

    settings = {name: getattr(arguments, name) for name in ("data", "backbone", "max_steps")}
    runs = run_ablation(
        CornRecipe.load("corn", arguments.recipe, **settings),
        arguments.out,
        arguments.seeds,
        arguments.compare,
        arguments.limit,
        arguments.casting,
        arguments.dtype,
    )
    print(f"Restaurants / laptops, in percent.\n\n{format_ablation(runs)}")


def _oposum(arguments: argparse.Namespace) -> None:
    _check_seeds(arguments)

    from zero_shot_absa.training.detector.ablation import format_ablation, run_ablation

    names = ("unlabelled", "graph", "seeds", "split", "recipe", "max_steps")
    options = {name: getattr(arguments, name) for name in names}
    scores = run_ablation(arguments.out, domains=arguments.domain or DOMAINS, **options)
    print(f"Micro-F1 on {arguments.split}, in percent.\n\n{format_ablation(scores)}")
