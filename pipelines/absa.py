"""The `zero-shot-absa` pipeline."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from functools import lru_cache
from numbers import Real
from typing import Any

import torch
from transformers import Pipeline

from zero_shot_absa.core.categories import as_categories
from zero_shot_absa.core.errors import InputError
from zero_shot_absa.core.records import Finding
from zero_shot_absa.modeling.checkpoint import load_tokenizer
from zero_shot_absa.modeling.publishing import PublishableModel
from zero_shot_absa.modeling.tagger.modeling import AbsaTagger
from zero_shot_absa.pipelines.backends.cache import fastest_backend
from zero_shot_absa.pipelines.batching import blocks
from zero_shot_absa.pipelines.detecting import Detector
from zero_shot_absa.pipelines.nli.entailment import label_order
from zero_shot_absa.pipelines.nli.reader import NliReader
from zero_shot_absa.pipelines.requests import Request, make_request
from zero_shot_absa.pipelines.tagging import TaggerReader

BATCH_SIZE = 32
BLOCK_CHARACTERS = 200_000  # how far a stream is read ahead
Options = dict[str, Any]


class AbsaPipeline(Pipeline):
    """Says what texts talk about, how they feel about each thing, and in which words.

    Options go to `pipeline("zero-shot-absa", ...)` or to each call:
        categories: Your own categories: a list of names, or a dict of name to a description or
            example words.
        aspects: Ask about these only: strings, or `(start, end)` pairs.
        threshold: The least `score` of a finding. Without it the model makes its own cut.
        backend: For a tagger, "torch" or "onnx", the faster one on a CPU.
        detector: A trained detector's folder or Hub id, which then gives the categories.
        entity: For an NLI model, what is being reviewed, such as "Restaurant".
        casting: For an NLI model, "lenient", "strict" or "paper".
        templates: For an NLI model, your own hypotheses.
        batch_size: How many sentences, or NLI pairs, the model reads at once.
    """

    _load_tokenizer = None  # where there is one: an adapter's folder has none
    _load_processor = _load_image_processor = False  # type: ignore[assignment]
    _load_video_processor = _load_feature_extractor = False  # type: ignore[assignment]

    def __init__(self, model: Any, tokenizer: Any = None, **kwargs: Any) -> None:
        is_tagger = isinstance(model, AbsaTagger)
        if not is_tagger:
            label_order(model)
        if tokenizer is None:
            tokenizer = load_tokenizer(model)
        self.reader = TaggerReader(model, tokenizer) if is_tagger else NliReader(model, tokenizer)
        self._detectors = lru_cache(maxsize=4)(lambda name: Detector.load(name, model.device))
        kwargs.pop("local_files_only", None)
        super().__init__(model, tokenizer, **kwargs)
        model.eval()
        if self.device.type == "cpu" and kwargs.get("dtype") == "auto":
            model.float()  # a checkpoint may be stored in half precision, which is slow here

    def _sanitize_parameters(
        self,
        aspects: Any = None,
        categories: Any = None,
        threshold: Any = None,
        detector: Any = None,
        **options: Any,
    ) -> tuple[Options, Options, Options]:
        options = {name: value for name, value in options.items() if value is not None}
        self.reader.check(**options)
        if categories is not None:
            options["categories"] = as_categories(categories)
        if threshold is not None:
            if isinstance(threshold, bool) or not (
                isinstance(threshold, Real) and 0 <= float(threshold) <= 1
            ):
                raise InputError(f"threshold must be a number from 0 to 1; got {threshold!r}.")
            options["threshold"] = float(threshold)
        if detector is not None:
            if categories is not None:
                raise InputError("Give categories or a detector, not both: each sets the category.")
            options["detector"] = self._detectors(str(detector))
        if isinstance(aspects, Iterator):
            aspects = list(aspects)
        return {} if aspects is None else {"aspects": aspects}, options, {}

    def __call__(  # type: ignore[override]
        self, inputs: Any, *, batch_size: int | None = None, **options: Any
    ) -> Any:
        """Analyse one text, a list of texts, or a stream of them.

        A text is a string, or a dict of `text` and `aspects`. One text gives a list of findings.
        A list, tuple or column gives a list of those, and a generator or dataset an iterator.
        """
        asked, reading, _ = self._sanitize_parameters(**options)
        asked = self._preprocess_params | asked
        size = next(size for size in (batch_size, self._batch_size, BATCH_SIZE) if size is not None)
        if not isinstance(size, int) or size < 1:
            raise InputError(f"batch_size must be a whole number above 0; got {size!r}.")
        standing = dict(self._forward_params)
        if reading.keys() & {"categories", "detector"}:  # the call's own replace either
            standing.pop("categories", None)
            standing.pop("detector", None)
        reading = standing | reading | {"batch_size": size}

        many = _holds_texts(inputs)
        items = enumerate(inputs if many else [inputs])
        requests = (self.preprocess(item, position=position, **asked) for position, item in items)
        if many and not isinstance(inputs, Sequence) and not hasattr(inputs, "tolist"):
            return self._stream(requests, reading)
        results = list(self._stream(list(requests), reading))  # a bad input fails before any work
        return results if many else results[0]

    def fastest_backend(self, sentences: int) -> str:
        """The back end that will read about so many sentences soonest, an export included."""
        if not isinstance(self.model, AbsaTagger):
            return "torch"
        return fastest_backend(self.model, sentences)

    def _stream(self, requests: Iterable[Request], reading: Options) -> Iterator[list[Finding]]:
        detector = reading.pop("detector", None)
        steps = [self.reader.start(**reading), *([detector] if detector else [])]
        for block in blocks(requests, BLOCK_CHARACTERS, lambda request: len(request.text) + 20):
            yield from map(self.postprocess, self._forward(block, steps=steps))

    def preprocess(self, input_: Any, **asked: Any) -> Any:
        return make_request(input_, **asked)

    def _forward(self, input_tensors: Any, **reading: Any) -> Any:
        with self.device_placement():
            for step in reading["steps"]:
                step(input_tensors)
        return input_tensors

    def postprocess(self, model_outputs: Any, **_: Any) -> list[Finding]:
        return model_outputs.answer()

    def save_pretrained(self, save_directory: str | os.PathLike, **kwargs: Any) -> None:
        """Save the model and tokenizer, without the copied code that needs `trust_remote_code`."""
        self.model.save_pretrained(save_directory, **kwargs)
        self.reader.tokenizer.save_pretrained(save_directory, **kwargs)

    def push_to_hub(self, repo_id: str, **options: Any) -> str:
        """Upload the model and its tokenizer. See `PublishableModel.push_to_hub`."""
        if not isinstance(self.model, PublishableModel):
            raise InputError(f"{self.model.name_or_path} is not a model that this package made.")
        return self.model.push_to_hub(repo_id, tokenizer=self.reader.tokenizer, **options)


def _holds_texts(inputs: object) -> bool:
    """Whether `inputs` is many texts in order. A set has none, and a table yields its headers."""
    if isinstance(inputs, str | bytes | Mapping | Set) or getattr(inputs, "ndim", 1) != 1:
        return False
    return isinstance(inputs, Iterable | torch.utils.data.Dataset)
