"""`absa bench`: the shipped tagger's speed beside its bare encoder."""

import argparse

ROUNDS = 3


def register(commands: argparse._SubParsersAction) -> None:
    purpose = "time the pipeline beside its bare encoder"
    parser = commands.add_parser("bench", help=purpose, description=purpose)
    parser.add_argument(
        "file", nargs="?", help="reviews whose sentences to use (default: SemEval-2014 test)"
    )
    parser.add_argument("--text-column", metavar="C")
    parser.add_argument("--device", help="such as cpu or cuda:0")
    parser.set_defaults(run=run)


def run(arguments: argparse.Namespace) -> None:
    from zero_shot_absa.core.errors import InputError
    from zero_shot_absa.core.sentences import split_sentences
    from zero_shot_absa.data_scripts.reviews import read_texts
    from zero_shot_absa.data_scripts.semeval import read_semeval
    from zero_shot_absa.evaluation.speed import BARE, compare_speed
    from zero_shot_absa.pipelines.loading import load_pipeline

    if arguments.file:
        texts = read_texts(arguments.file, arguments.text_column)
        sentences = [text[a:b] for text in texts for a, b in split_sentences(text)]
    else:
        domains = ("restaurants", "laptops")
        sentences = [row["text"] for name in domains for row in read_semeval(2014, name, "test")]
    if not sentences:
        raise InputError(f"{arguments.file} holds no text.")
    speeds = compare_speed(load_pipeline(device=arguments.device), sentences, ROUNDS)
    for name, speed in speeds.items():
        print(f"{name:36}{speed:7.0f} sentences a second{speed / speeds[BARE]:7.2f}x")
