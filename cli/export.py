"""`absa export`."""

import argparse
from pathlib import Path


def register(commands: argparse._SubParsersAction) -> None:
    purpose = "write a tagger as int8 ONNX, for use elsewhere"
    parser = commands.add_parser("export", help=purpose, description=purpose)
    parser.add_argument("--model", help="a folder, a Hub id or accurate (default: the shipped one)")
    parser.add_argument("--out", type=Path, required=True, metavar="DIR")
    parser.set_defaults(run=run)


def run(arguments: argparse.Namespace) -> None:
    from zero_shot_absa.pipelines.backends.runtime import write_export
    from zero_shot_absa.pipelines.loading import load_tagger

    reader = load_tagger(arguments.model, device="cpu")
    write_export(reader.model, reader.words, arguments.out)
    print(f"The ONNX files, their config and their tokenizer are in {arguments.out}.")
