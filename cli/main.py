"""The `absa` command's entry point."""

import argparse
import atexit
import gc
import sys
from collections.abc import Sequence

from zero_shot_absa_cli import (
    analyze,
    bench,
    data_conceptnet,
    data_oposum,
    data_rnli,
    data_semeval,
    evaluate,
    export,
    publish,
    report,
    reproduce,
    train,
)


def build_parser() -> argparse.ArgumentParser:
    """Each command's module registers its options, and a `run` that may return an exit code."""
    parser = argparse.ArgumentParser(
        prog="absa", description="What people talk about, how they feel, and in which words."
    )
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for command in (analyze, report, evaluate, bench, export, train, reproduce, publish):
        command.register(commands)
    data = commands.add_parser("data", help="build a dataset")
    builders = data.add_subparsers(title="datasets", metavar="DATASET", required=True)
    for builder in (data_rnli, data_semeval, data_oposum, data_conceptnet):
        builder.register(builders)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    """Run one command. What the user can mend is told in one line, without a traceback."""
    arguments = build_parser().parse_args(argv)
    if argv is None:  # the process is the command's own
        # Importing torch makes a million objects that never die, and the collector would go through
        # them again and again, and once more at the end.
        gc.set_threshold(200_000)
        atexit.register(gc.freeze)
    try:
        return arguments.run(arguments) or 0
    except KeyboardInterrupt:
        print("absa: interrupted", file=sys.stderr)
        return 130
    except (ValueError, OSError) as error:
        from zero_shot_absa.core.errors import InputError

        if not isinstance(error, InputError | OSError):
            raise
        print(f"absa: {error}", file=sys.stderr)
        return 1
