"""`absa train tagger|corn|detector`."""

import argparse
from pathlib import Path
from typing import Any

_SETTINGS = ("recipe", "data", "reviews", "text_column", "seeds", "graph", "backbone", "max_steps")


def add_recipe_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("recipe", nargs="?", help="a YAML file of settings, or a shipped recipe")
    parser.add_argument("--max-steps", type=int, metavar="N", help="train for this many steps")
    parser.add_argument(
        "--out", type=Path, required=True, metavar="DIR", help="run again to go on after a stop"
    )


def add_backbone_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--backbone", help="the model to start from: a folder, a Hub id, default or accurate"
    )


def _add_review_options(parser: argparse.ArgumentParser, purpose: str) -> None:
    parser.add_argument("--reviews", nargs="+", action="extend", metavar="FILE", help=purpose)
    parser.add_argument("--text-column", metavar="C", help="(default: the column of reviews)")


def register(commands: argparse._SubParsersAction) -> None:
    train = commands.add_parser("train", help="train a model")
    models = train.add_subparsers(title="models", metavar="MODEL", dest="model", required=True)

    def add(model: str, purpose: str, run: Any) -> argparse.ArgumentParser:
        parser = models.add_parser(model, help=purpose, description=purpose)
        add_recipe_options(parser)
        add_backbone_option(parser)
        parser.add_argument("--seed", type=int, metavar="N")
        parser.set_defaults(run=run)
        return parser

    tagger = add("tagger", "train a tagger, or adapt one to your domain", _train_tagger)
    tagger.add_argument(
        "--data",
        help="texts with findings: a JSON Lines file or a folder of them "
        "(default: the package's model-written sentences)",
    )
    _add_review_options(tagger, "unlabelled reviews, for a recipe with a teacher, such as adapt")
    corn = add("corn", "post-train CORN on an NLI dataset", _train_corn)
    corn.add_argument("--data", help="a folder or Hub id, such as RNLI's")
    detector = add("detector", "learn your own categories from seed words", _train_detector)
    _add_review_options(detector, "your unlabelled reviews")
    detector.add_argument("--seeds", metavar="FILE", help="YAML or JSON: names, or name to words")
    detector.add_argument("--graph", metavar="FILE", help="ConceptNet: a file, or a built folder")


def _options(arguments: argparse.Namespace) -> dict[str, Any]:
    return {name: getattr(arguments, name, None) for name in (*_SETTINGS, "seed")}


def _tell_result(out: Path, result: Any) -> None:
    figures = ", ".join(f"{name} {value:.3f}" for name, value in result.best.items())
    print(f"The model is in {out}. Validation at step {result.best_step}: {figures}.")


def _train_tagger(arguments: argparse.Namespace) -> None:
    from zero_shot_absa.training.tagger.data import TaggerRecipe
    from zero_shot_absa.training.tagger.task import train_tagger

    recipe = TaggerRecipe.load("tagger", **_options(arguments))
    _tell_result(arguments.out, train_tagger(recipe, arguments.out))


def _train_corn(arguments: argparse.Namespace) -> None:
    from zero_shot_absa.training.corn.task import CornRecipe, train_corn

    recipe = CornRecipe.load("corn", **_options(arguments))
    _tell_result(arguments.out, train_corn(recipe, arguments.out))


def _train_detector(arguments: argparse.Namespace) -> None:
    from zero_shot_absa.terminal import print_shares
    from zero_shot_absa.training.detector.recipe import DetectorRecipe
    from zero_shot_absa.training.detector.student import train_detector

    recipe = DetectorRecipe.load("detector", **_options(arguments))
    if shares := train_detector(recipe, arguments.out):
        print_shares(shares)
        print(f"\nThe detector is in {arguments.out}. Pass it to `absa analyze` as --detector.")
