"""The teacher's stage: its vocabulary, its first aspect rows, and its batches."""

import random
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from zero_shot_absa.modeling.checkpoint import save_half
from zero_shot_absa.modeling.detector.configuration import MISC, DetectorTeacherConfig
from zero_shot_absa.modeling.detector.teacher import DetectorTeacher, TeacherLoss
from zero_shot_absa.training.card import write_trained_card
from zero_shot_absa.training.detector.corpus import Corpus
from zero_shot_absa.training.detector.recipe import TeacherRecipe
from zero_shot_absa.training.detector.seeds import Seeds, seed_words
from zero_shot_absa.training.loop import hold_out
from zero_shot_absa.training.phrases import embed_phrases
from zero_shot_absa.training.state import Progress

MAX_VOCABULARY = 20_000
MISC_SAMPLE = 4000


def _vocabulary(corpus: Corpus, seed_lemmas: set[str]) -> list[str]:
    counts = Counter(lemma for lemmas in corpus.lemmas for lemma in lemmas if lemma.isalnum())
    common = {word for word, count in counts.most_common(MAX_VOCABULARY) if count > 1}
    return sorted(common | seed_lemmas)


def _centroids(points: Tensor, count: int) -> Tensor:
    """K-means on the unit sphere."""
    centres = points[torch.randint(len(points), (count,))]
    for _ in range(10):
        centres = F.normalize(centres.index_add(0, (points @ centres.T).argmax(-1), points), dim=-1)
    return centres


class TeacherTask:
    """See `training.loop.Task`. `knowledge` has words' graph vectors; the Base model has none."""

    def __init__(
        self, recipe: TeacherRecipe, corpus: Corpus, seeds: Seeds, knowledge: Mapping[str, Tensor]
    ) -> None:
        self.recipe = recipe
        self.training, self.held_out = hold_out(corpus.lemmas, recipe.seed)
        lemmas = {
            seed: [corpus.forms[word] for word in seed_words(seed) if word in corpus.forms]
            for weights in seeds.values()
            for seed in weights
        }
        words = _vocabulary(corpus, {lemma for each in lemmas.values() for lemma in each})
        vectors = embed_phrases([*words, *lemmas])[:-1]
        # All of an encoder's word vectors share one direction, which says nothing.
        vectors = F.normalize(vectors - vectors[: len(words)].mean(0), dim=-1)
        config = DetectorTeacherConfig(
            categories=[name for name in seeds if name != MISC],
            words=words,
            word_size=vectors.shape[1],
            knowledge_size=max(map(len, knowledge.values()), default=0),
            misc_vectors=recipe.misc_vectors,
            sharpness=recipe.sharpness,
        )
        self.model = model = DetectorTeacher(config)
        model.word_vectors[1:] = vectors[: len(words)]
        for row, word in enumerate(words, 1):
            if word in knowledge:
                model.knowledge[row] = recipe.knowledge_weight * knowledge[word]

        seed_vectors = dict(zip(lemmas, vectors[len(words) :], strict=True))
        rows = {}
        for name, weights in seeds.items():
            weighted = torch.stack([seed_vectors[seed] * w for seed, w in weights.items()])
            own = F.normalize(weighted.sum(0), dim=-1)
            [ids] = model.encode([[lemma for seed in weights for lemma in lemmas[seed]]])
            rows[name] = model.join(own.expand(len(ids), -1), model.knowledge[ids])[0]
        self._start(torch.stack([rows[name] for name in config.categories]), rows.get(MISC))
        self.loss: nn.Module = TeacherLoss(model, recipe.temperature, recipe.anchor)

    @torch.no_grad()
    def _start(self, named: Tensor, misc_seeds: Tensor | None) -> None:
        """Misc begins as clusters of the half of the segments that least resemble a category."""
        model, count = self.model, self.recipe.misc_vectors
        model.start_from(F.pad(named, (0, 0, 0, count)))
        segments = model(model.encode(self.training[:MISC_SAMPLE])).segments
        order = (segments @ model.aspects[: len(named)].T).amax(-1).argsort()
        misc = _centroids(segments[order[: 1 + len(order) // 2]], count)
        if misc_seeds is not None:
            misc[0] = misc_seeds
        model.start_from(torch.cat([named, misc]))

    def examples(self, rng: random.Random) -> list[list[str]]:
        return self.training

    def length(self, example: list[str]) -> int:
        return 1  # not grouped: a batch's other segments are the negatives

    def collate(self, examples: Sequence[list[str]], rng: object = None) -> Tensor:
        return self.model.encode(examples)

    def validate(self) -> dict[str, float]:
        return {"score": -self.loss(self.collate(self.held_out)).item()}

    def save(self, out: Path, result: Progress) -> None:
        save_half(self.model, out)
        data = f"{len(self.training):,} unlabelled segments. `score` is minus the held-out loss."
        write_trained_card(out, self.model.config, data, self.recipe, result)
