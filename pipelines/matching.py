"""Matches the tagger's findings with category names that it has never seen."""

import torch
from torch import Tensor

from zero_shot_absa.core.categories import Categories, spoken
from zero_shot_absa.modeling.tagger.modeling import AbsaTagger
from zero_shot_absa.modeling.tagger.outputs import Description
from zero_shot_absa.pipelines.pieces import WordTokenizer

FITS = 0.5


class NameMatcher:
    def __init__(self, model: AbsaTagger, words: WordTokenizer) -> None:
        self.model, self.words = model, words

    def fit(self, said: Description, categories: Categories) -> Tensor:
        names = self.model.embed_names(*self.words.phrases([spoken(n) for n in categories]))
        return torch.maximum(said.topics @ names.T, said.terms @ names.T) - FITS
