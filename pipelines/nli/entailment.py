"""Asks a three-way NLI model about premises and hypotheses."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import torch
from transformers import BatchEncoding, PreTrainedModel, PreTrainedTokenizerBase

from zero_shot_absa.core.errors import InputError
from zero_shot_absa.pipelines.batching import batches_by_length

MAX_TOKENS = 512
Pair = tuple[str, str]


class Verdict(NamedTuple):
    """The chance of each NLI label."""

    entailment: float
    neutral: float
    contradiction: float


def nli_order(names: Iterable[object]) -> list[int] | None:
    """Where entailment, neutral and contradiction stand in `names`, if those are the names."""
    stems = [str(name).lower()[:6] for name in names]
    wanted = [label[:6] for label in Verdict._fields]
    return [stems.index(stem) for stem in wanted] if sorted(stems) == sorted(wanted) else None


def label_order(model: PreTrainedModel) -> list[int]:
    """`nli_order` of a model's outputs. Any other kind of model is told where it belongs."""
    if model.config.model_type.startswith("absa-detector"):
        raise InputError(
            f"{model.name_or_path} is a detector, which only sorts findings into categories. "
            "Pass the --out of `absa train detector` as detector=, or --detector."
        )
    labels = [label for _, label in sorted((model.config.id2label or {}).items())]
    if order := nli_order(labels):
        return order
    name, shown = model.name_or_path or type(model).__name__, ", ".join(map(str, labels[:5]))
    if len(labels) == 2 and "entail" in shown.lower():
        raise InputError(
            f"{name} is a two-way NLI model ({shown}). Sentiment needs a three-way one, with "
            "entailment, neutral and contradiction, such as facebook/bart-large-mnli."
        )
    raise InputError(
        f"{name} is neither an ABSA tagger nor a three-way NLI model: its labels are {shown}. "
        "A classifier belongs in pipeline('text-classification'), and a bare encoder in "
        "`absa train tagger --backbone`."
    )


def encode_pairs(
    tokenizer: PreTrainedTokenizerBase, pairs: Sequence[Pair], max_tokens: int = MAX_TOKENS
) -> BatchEncoding:
    """Pairs as padded tensors. Where one is too long the premise is cut, never the hypothesis."""
    premises, hypotheses = map(list, zip(*pairs, strict=True))
    # A review may hold "</s>" or "[SEP]", which must stay text.
    options: dict[str, Any] = {"split_special_tokens": True}
    longest = max(tokenizer(hypotheses, **options)["input_ids"], key=len)
    if len(longest) + 2 >= max_tokens:
        raise InputError(
            f"A hypothesis of {len(longest)} tokens leaves no room for its premise in "
            f"{max_tokens}: {tokenizer.decode(longest[1:12])!r}..."
        )
    options |= {"truncation": "only_first", "max_length": max_tokens, "padding": True}
    return tokenizer(premises, hypotheses, return_tensors="pt", **options)


@torch.inference_mode()
def judge(
    model: PreTrainedModel, tokenizer: PreTrainedTokenizerBase, pairs: Iterable[Pair], size: int
) -> dict[Pair, Verdict]:
    """A verdict on each distinct pair, from batches of `size` pairs of like length."""
    order = label_order(model)
    verdicts: dict[Pair, Verdict] = {}
    distinct = list(dict.fromkeys(pairs))
    tokens = tokenizer([" ".join(pair) for pair in distinct], verbose=False) if distinct else {}
    lengths = dict(zip(distinct, map(len, tokens.get("input_ids", ())), strict=True))
    for batch in batches_by_length(distinct, size, lengths.__getitem__):
        logits = model(**encode_pairs(tokenizer, batch).to(model.device)).logits
        chances = logits.float().softmax(-1)[:, order].tolist()
        verdicts.update(zip(batch, map(Verdict._make, chances), strict=True))
    return verdicts
