"""`absa publish`."""

import argparse


def register(commands: argparse._SubParsersAction) -> None:
    purpose = "put a model or a dataset on the Hugging Face Hub"
    parser = commands.add_parser("publish", help=purpose, description=purpose)
    parser.add_argument("folder", metavar="DIR", help="a finished --out, or default or accurate")
    parser.add_argument("repo_id", metavar="REPO_ID", help="such as your-name/my-tagger")
    parser.add_argument("--public", action="store_true", help="let anyone see it")
    parser.set_defaults(run=run)


def run(arguments: argparse.Namespace) -> None:
    from zero_shot_absa.publish import push_to_hub

    url = push_to_hub(arguments.folder, arguments.repo_id, private=not arguments.public)
    print(f"Published at {url}, where {'anyone' if arguments.public else 'only you'} can see it.")
