"""Opens an NLI dataset: RNLI, or any with MNLI's columns, by folder or Hub id."""

from typing import NamedTuple

from datasets import ClassLabel, Dataset, get_dataset_config_names, load_dataset

from zero_shot_absa.core.errors import InputError
from zero_shot_absa.pipelines.nli.entailment import nli_order
from zero_shot_absa.training.loop import hold_out

COLUMNS = ("premise", "hypothesis", "label")
VALIDATION = ("validation", "validation_matched", "dev")


class NliExample(NamedTuple):
    """A pair, and its label: 0 entailment, 1 neutral, 2 contradiction."""

    premise: str
    hypothesis: str
    label: int


def _examples(split: Dataset, source: str) -> list[NliExample]:
    if missing := [column for column in COLUMNS if column not in split.column_names]:
        raise InputError(f"{source} has no {missing[0]} column; it has {split.column_names}.")
    rows = split.select_columns(list(COLUMNS)).to_dict()
    feature = split.features["label"]
    used = [label for label in dict.fromkeys(rows["label"]) if label not in (None, -1, "-")]
    if isinstance(feature, ClassLabel):
        names, values = feature.names, list(range(feature.num_classes))
    elif set(used) <= {0, 1, 2}:  # bare numbers are in MNLI's order
        names, values = ["entailment", "neutral", "contradiction"], [0, 1, 2]
    else:
        names = values = used
    if (order := nli_order(names)) is None:
        raise InputError(
            f"{source} needs the labels entailment, neutral and contradiction; it has {names[:5]}."
        )
    labels = {values[place]: label for label, place in enumerate(order)}
    return [
        NliExample(premise, hypothesis, labels[label])
        for premise, hypothesis, label in zip(*(rows[column] for column in COLUMNS), strict=True)
        if label in labels and premise and hypothesis
    ]


def read_nli(
    source: str, config: str | None, seed: int
) -> tuple[list[NliExample], list[NliExample], str]:
    """Training and validation examples, less unlabelled ones, and the name of their config.

    `config` counts only where the dataset has several.
    """
    try:
        several = len(get_dataset_config_names(source)) > 1
        splits = load_dataset(source, config if several else None)
    except (OSError, ValueError) as error:
        raise InputError(f"Cannot open the dataset {source!r}: {error}") from error
    if "train" not in splits:
        raise InputError(f"{source} has no train split; it has {list(splits)}.")
    examples = _examples(splits["train"], source)
    if name := next((name for name in VALIDATION if name in splits), None):
        held_out = _examples(splits[name], source)
    else:
        examples, held_out = hold_out(examples, seed)
    if len({example.label for example in examples}) < 3 or not held_out:
        raise InputError(f"{source} needs training examples of all three labels, and some more.")
    return examples, held_out, str(splits["train"].config_name)
