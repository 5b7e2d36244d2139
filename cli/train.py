"""`absa train tagger|corn`."""

import argparse
from pathlib import Path
from typing import Any

MODELS = {
    "tagger": (
        "train a tagger on texts with findings",
        "a JSON Lines file or a folder of them (default: the package's model-written sentences)",
    ),
    "corn": ("post-train CORN on an NLI dataset", "a folder or Hub id, such as RNLI's"),
}


def add_recipe_options(parser: argparse.ArgumentParser, data: str) -> None:
    parser.add_argument("recipe", nargs="?", help="a YAML file of settings, or a shipped recipe")
    parser.add_argument("--data", help=data)
    parser.add_argument("--backbone", help="the model to start from: a folder or Hub id")
    parser.add_argument("--max-steps", type=int, metavar="N", help="train for this many steps")
    parser.add_argument(
        "--out", type=Path, required=True, metavar="DIR", help="run again to go on after a stop"
    )


def recipe_options(arguments: argparse.Namespace) -> dict[str, Any]:
    return {name: getattr(arguments, name) for name in ("recipe", "data", "backbone", "max_steps")}


def register(commands: argparse._SubParsersAction) -> None:
    train = commands.add_parser("train", help="train a model")
    models = train.add_subparsers(title="models", metavar="MODEL", dest="model", required=True)
    for model, (purpose, data) in MODELS.items():
        parser = models.add_parser(model, help=purpose, description=purpose)
        add_recipe_options(parser, data)
        parser.add_argument("--seed", type=int, metavar="N")
        parser.set_defaults(run=run)


def run(arguments: argparse.Namespace) -> None:
    options = recipe_options(arguments) | {"seed": arguments.seed}
    if arguments.model == "tagger":
        from zero_shot_absa.training.tagger.task import TaggerRecipe, train_tagger

        result = train_tagger(TaggerRecipe.load("tagger", **options), arguments.out)
    else:
        from zero_shot_absa.training.corn.task import CornRecipe, train_corn

        result = train_corn(CornRecipe.load("corn", **options), arguments.out)
    figures = ", ".join(f"{name} {value:.3f}" for name, value in result.best.items())
    print(f"The model is in {arguments.out}. Validation at step {result.best_step}: {figures}.")
