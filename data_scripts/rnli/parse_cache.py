"""Parses sentences on all cores, a block at a time, and keeps the parses on disk."""

import hashlib
import json
import tempfile
import zlib
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from joblib import Parallel, cpu_count, delayed
from tqdm.auto import tqdm

from zero_shot_absa.core.parsing import load_parser
from zero_shot_absa.data_scripts.lexicon import Lexicon, load_lexicon
from zero_shot_absa.data_scripts.rnli.corpus import Rated
from zero_shot_absa.data_scripts.rnli.mentions import read_sentence
from zero_shot_absa.data_scripts.rnli.records import Sentence

if TYPE_CHECKING:
    from spacy.tokens import Doc

BLOCK = 250


def parse_groups(
    groups: list[list[Rated]], cache: Path, workers: int | None = None
) -> list[list[Sentence]]:
    """Each group's sentences as the rules read them. No parse outlives its block in memory."""
    load_parser()  # to fail early
    lexicon = load_lexicon()  # here: a worker may have started under other settings
    cache.mkdir(parents=True, exist_ok=True)
    starts = [(i, start) for i, group in enumerate(groups) for start in range(0, len(group), BLOCK)]
    blocks = [groups[i][start : start + BLOCK] for i, start in starts]
    parallel = Parallel(min(workers or cpu_count(), len(blocks)) or 1, return_as="generator")
    results = parallel(delayed(_read_block)(block, lexicon, cache.absolute()) for block in blocks)
    progress = tqdm(results, "Parsing", len(blocks), leave=False, disable=None, unit="block")
    parsed: list[list[Sentence]] = [[] for _ in groups]
    for (i, _), sentences in zip(starts, progress, strict=True):
        parsed[i] += sentences
    return parsed


def _read_block(block: list[Rated], lexicon: Lexicon, cache: Path) -> list[Sentence]:
    docs = _parse([text for text, _ in block], cache)
    return [read_sentence(doc, lexicon, tone) for doc, (_, tone) in zip(docs, block, strict=True)]


def _parse(texts: list[str], cache: Path) -> Iterable[Doc]:
    """A block's parses, kept in spaCy's own format under the hash of the model and the texts."""
    from spacy.tokens import DocBin

    parser = load_parser()
    key = json.dumps([parser.meta["name"], parser.meta["version"], texts])
    path = cache / f"{hashlib.sha256(key.encode()).hexdigest()}.spacy"
    try:
        return DocBin().from_disk(path).get_docs(parser.vocab)
    except OSError, ValueError, zlib.error:
        docs = list(parser.pipe(texts, batch_size=64))
    with tempfile.NamedTemporaryFile(dir=cache, delete=False) as file:
        file.write(DocBin(docs=docs).to_bytes())
    Path(file.name).replace(path)
    return docs
