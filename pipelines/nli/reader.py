"""Reads texts with an NLI model."""

from collections.abc import Callable, Mapping, Sequence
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
        if (backend := options.pop("backend", "torch")) != "torch":
            raise InputError(f"An NLI model runs on the torch back end only; got {backend!r}.")
        choose_casting(casting or self.casting, templates)
        entity = options.pop("entity", "Product")
        if not isinstance(entity, str) or not entity.strip():
            raise InputError(f"entity names what is reviewed, as in 'Laptop'; got {entity!r}.")
        if options:
            raise InputError(
                f"An NLI model has no option {min(options)!r}. It takes aspects, categories, "
                "detector, threshold, entity, casting, templates and batch_size."
            )

    def start(
        self,
        batch_size: int,
        categories: Categories | None = None,
        threshold: float = 0.0,
        backend: str = "torch",
        entity: str = "Product",
        casting: str | None = None,
        templates: Mapping[str, str | None] | None = None,
    ) -> Callable[[Sequence[Request]], None]:
        """For one call, a function that sets each request's `found` and `described`."""
        ask = partial(judge, self.model, self.tokenizer, size=batch_size)
        chosen = choose_casting(casting or self.casting, templates)

        def read(requests: Sequence[Request]) -> None:
            questions = Questions(ask, chosen, entity, categories or {})
            sentences = (
                Sentence(request, window, given, cut(request.text, window.span))
                for request in requests
                for window, given in with_given(request.text, request.spans)
            )
            for block in blocks(sentences, BLOCK_WORDS, lambda each: len(each.window.words)):
                questions.answer(block)
            for request in requests:
                request.found = [m for m in request.found if (m.finding["score"] or 0) >= threshold]

        return read
