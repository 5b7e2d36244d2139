"""Reads texts with an NLI model."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

from transformers import PreTrainedModel, PreTrainedTokenizerBase

from zero_shot_absa.core.categories import Categories
from zero_shot_absa.core.errors import InputError
from zero_shot_absa.pipelines.batching import blocks
from zero_shot_absa.pipelines.nli.casting import choose_casting
from zero_shot_absa.pipelines.nli.entailment import judge
from zero_shot_absa.pipelines.nli.questions import Questions
from zero_shot_absa.pipelines.nli.targets import Sentence, cut
from zero_shot_absa.pipelines.requests import Request
from zero_shot_absa.pipelines.windows import with_given

BLOCK_WORDS = 3000


class NliReader:
    """Fills in requests by asking a three-way NLI model."""

    def __init__(self, model: PreTrainedModel, tokenizer: PreTrainedTokenizerBase) -> None:
        self.model, self.tokenizer = model, tokenizer
        self.casting = getattr(model.config, "casting", "lenient")

    def check(self, casting: Any = None, templates: Any = None, **options: Any) -> None:
        """Refuse bad options before any text is read."""
        choose_casting(casting or self.casting, templates)
        entity = options.pop("entity", "Product")
        if not isinstance(entity, str) or not entity.strip():
            raise InputError(f"entity names what is reviewed, as in 'Laptop'; got {entity!r}.")
        if options:
            raise InputError(
                f"An NLI model has no option {min(options)!r}. It takes aspects, categories, "
                "entity, casting, templates and batch_size."
            )

    def read(
        self,
        requests: Sequence[Request],
        batch_size: int,
        categories: Categories | None = None,
        entity: str = "Product",
        casting: str | None = None,
        templates: Mapping[str, str | None] | None = None,
    ) -> None:
        """Set each request's `found` and `described`."""
        ask = partial(judge, self.model, self.tokenizer, size=batch_size)
        chosen = choose_casting(casting or self.casting, templates)
        questions = Questions(ask, chosen, entity, categories or {})
        sentences = (
            Sentence(request, window, given, cut(request.text, window.span))
            for request in requests
            for window, given in with_given(request.text, request.spans)
        )
        for block in blocks(sentences, BLOCK_WORDS, lambda sentence: len(sentence.window.words)):
            questions.answer(block)
