"""Distillation: a teacher's chances on unlabelled sentences become training examples."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

import numpy as np
import torch
from safetensors.numpy import load_file, save_file
from tqdm.auto import tqdm

from zero_shot_absa.core.records import LabelledText
from zero_shot_absa.pipelines.backends.cache import fastest_backend
from zero_shot_absa.pipelines.loading import load_tagger
from zero_shot_absa.pipelines.readings import IMPLIED, Examiner, Sentence
from zero_shot_absa.pipelines.requests import Request
from zero_shot_absa.pipelines.tagging import TaggerReader
from zero_shot_absa.pipelines.windows import split_windows
from zero_shot_absa.training.loop import half_precision
from zero_shot_absa.training.state import digest
from zero_shot_absa.training.tagger.calibration import read_findings
from zero_shot_absa.training.tagger.examples import Example, Label, Topic

BLOCK = 5000  # sentences between saves
BATCH_SIZE = 64
DOMAIN = "taught"
Words = tuple[str, ...]


class Teacher:
    """A tagger that loads when first asked, in its fastest form for so many sentences."""

    def __init__(self, name: str, sentences: int) -> None:
        self.name, self.sentences = name, sentences

    @cached_property
    def _opened(self) -> tuple[TaggerReader, str]:
        reader = load_tagger(self.name)
        backend = fastest_backend(reader.model, self.sentences)
        if backend == "torch" and (half := half_precision()):
            reader.model.to(getattr(torch, half))
        return reader, backend

    def examiner(self) -> Examiner:
        reader, backend = self._opened
        return reader.examiner(BATCH_SIZE, backend=backend, doubtful=True)

    def label(self, texts: Sequence[str]) -> list[LabelledText]:
        """The texts with the findings that the teacher would report."""
        reader, backend = self._opened
        found = read_findings(reader, list(map(Request, texts)), backend=backend)
        return [LabelledText(text=t, findings=f) for t, f in zip(texts, found, strict=True)]


def teach(teacher: Teacher, sentences: Sequence[str], folder: Path) -> list[Example]:
    """The sentences with the teacher's soft labels, which are kept in `folder` block by block."""
    folder.mkdir(parents=True, exist_ok=True)
    examples: list[Example] = []
    with tqdm(total=len(sentences), unit="sentence", desc="teacher") as progress:
        for start in range(0, len(sentences), BLOCK):
            texts = sentences[start : start + BLOCK]
            words = (tuple(t[a:b] for a, b in w.words) for t in texts for w in split_windows(t))
            block = list(dict.fromkeys(words))
            path = folder / f"{digest([teacher.name, block])[:12]}.safetensors"
            if not path.exists():
                draft = path.with_suffix(".partial")
                save_file(_ask(teacher.examiner(), block), draft)
                draft.replace(path)
            examples += _examples(block, load_file(path))
            progress.update(len(texts))
    return examples


@torch.inference_mode()
def _ask(examiner: Examiner, block: list[Words]) -> dict[str, np.ndarray]:
    """All that the teacher says of a block, as flat arrays."""
    numbers = {words: number for number, words in enumerate(block)}
    tags: dict[Words, np.ndarray] = {}
    spans: list[tuple[int, ...]] = []
    opinions: list[tuple[int, ...]] = []
    said: dict[str, list[np.ndarray]] = {
        name: [] for name in ("sentiments", "overall", "headings", "topics")
    }
    for batch in examiner(map(Sentence, block)):
        for sentence, row in zip(batch.sentences, batch.tags, strict=True):
            tags[sentence.words] = row[: len(sentence.words)]
        for reading in batch.readings:
            opinions += [(len(spans), *opinion) for opinion in reading.opinions]
            number = numbers[batch.sentences[reading.row].words]
            spans.append((number, *reading.span, reading.kind == IMPLIED))
        for name, rows in said.items():
            rows.extend(getattr(batch.said, name, ()))
    return {
        "tags": np.concatenate([tags[words] for words in block], dtype=np.float16),
        "spans": np.array(spans, dtype=np.int32),
        "opinions": np.array(opinions, dtype=np.int32),
        **{name: np.array(rows, dtype=np.float16) for name, rows in said.items()},
    }


def _examples(block: list[Words], said: dict[str, np.ndarray]) -> list[Example]:
    tags = np.split(said["tags"], np.cumsum([len(words) for words in block[:-1]], dtype=int))
    examples = [Example(list(w), [], rows, DOMAIN) for w, rows in zip(block, tags, strict=True)]
    labels = []
    for index, (number, first, last, implied) in enumerate(said["spans"].tolist()):
        overall = float(said["overall"][index])
        # No label taught the teacher a topic for the thing as a whole.
        known = overall < 0.5
        topic = Topic(overall, known * said["headings"][index], known * said["topics"][index])
        aspect = None if implied else (first, last)
        labels.append(Label(aspect, [], said["sentiments"][index], topic))
        examples[number].labels.append(labels[-1])
    for index, first, last in said["opinions"].tolist():
        labels[index].opinions.append((first, last))
    return examples
