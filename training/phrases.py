"""The frozen sentence encoder that gives names, aspects and seed words their meaning."""

import torch
from torch import Tensor
from torch.nn import functional as F
from transformers import AutoModel, AutoTokenizer

from zero_shot_absa.core.cores import cpu_has_bfloat16
from zero_shot_absa.modeling.checkpoint import loading
from zero_shot_absa.modeling.tagger.heads import masked_mean
from zero_shot_absa.pipelines.batching import batches_by_length

NAME_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
NAME_ENCODER_REVISION = "1110a243fdf4706b3f48f1d95db1a4f5529b4d41"


@torch.no_grad()
def embed_phrases(phrases: list[str]) -> Tensor:
    """A unit vector for each phrase, then one of zeros."""
    with loading(NAME_ENCODER):
        tokenizer = AutoTokenizer.from_pretrained(NAME_ENCODER, revision=NAME_ENCODER_REVISION)
        encoder = AutoModel.from_pretrained(NAME_ENCODER, revision=NAME_ENCODER_REVISION)
    vectors = torch.zeros(len(phrases) + 1, encoder.config.hidden_size)
    ids = tokenizer(phrases, truncation=True)["input_ids"]
    for rows in batches_by_length(range(len(phrases)), 256, lambda row: len(ids[row])):
        batch = tokenizer.pad({"input_ids": [ids[row] for row in rows]}, return_tensors="pt")
        with torch.autocast("cpu", enabled=cpu_has_bfloat16()):
            hidden = encoder(**batch).last_hidden_state.float()
        vectors[rows] = F.normalize(masked_mean(hidden, batch["attention_mask"]), dim=-1)
    return vectors
