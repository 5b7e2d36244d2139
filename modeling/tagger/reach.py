"""Cuts DeBERTa's table of relative positions down to the distances that occur in a sentence."""

from copy import deepcopy

from transformers import PreTrainedModel

_TABLE = "encoder.rel_embeddings.weight"


def within_reach(encoder: PreTrainedModel, reach: int | None) -> PreTrainedModel:
    """The same encoder, to which tokens over `reach` apart are all equally far.

    DeBERTa projects and scores all 512 rows of its table in every layer, which for one sentence
    costs more than the sentence does. An encoder without such a table is returned as it is.
    """
    middle = getattr(encoder.config, "position_buckets", -1)
    if reach is None or middle < 2 * reach:  # beyond half the buckets, a row is no longer a step
        return encoder
    config = deepcopy(encoder.config)
    config.position_buckets, config.max_relative_positions = -1, reach
    state = encoder.state_dict()
    state[_TABLE] = state[_TABLE][middle - reach : middle + reach].clone()
    return type(encoder).from_pretrained(None, config=config, state_dict=state)
