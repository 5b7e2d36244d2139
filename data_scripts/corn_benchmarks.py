"""Reads the token-labelled files on which the CORN paper tests AE and E2E (its Table 4)."""

import json
from difflib import SequenceMatcher
from itertools import groupby

from zero_shot_absa.core.records import LabelledText, Span, make_finding
from zero_shot_absa.core.sources import fetch
from zero_shot_absa.data_scripts.tokenized import SENTIMENT_TAGS, join_tokens

_FOLDERS = {"restaurants": "rest", "laptops": "laptop"}


class TokenizedText(LabelledText):
    """A labelled text with the offsets of the tokens that its file labels."""

    tokens: list[Span]


def read_corn_ae(domain: str, split: str) -> list[TokenizedText]:
    """Xu et al. 2019: SemEval-2016 restaurants and SemEval-2014 laptops, without sentiment."""
    path = fetch(f"benchmarks/xu2019/ae/{_FOLDERS[domain]}/{split}.json")
    rows = json.loads(path.read_bytes()).values()
    return [_read_bio(row["sentence"], row["label"]) for row in rows]


def _read_bio(words: list[str], tags: list[str]) -> TokenizedText:
    text, tokens = join_tokens(words)
    spans: list[Span] = []
    for (start, end), tag, previous in zip(tokens, tags, ["O", *tags], strict=False):
        if tag == "I" and previous != "O":
            start = spans.pop()[0]
        if tag != "O":
            spans.append((start, end))
    return {"text": text, "findings": [make_finding(text, s) for s in spans], "tokens": tokens}


def read_corn_e2e(domain: str, split: str) -> list[TokenizedText]:
    """Li et al. 2019: SemEval-2014, where a run of tokens with one T- tag is an aspect."""
    path = fetch(f"benchmarks/li2019_e2e/{_FOLDERS[domain]}14/{split}.txt")
    with path.open(encoding="utf-8") as lines:
        return [_read_tagged(line) for line in lines if line.strip()]


def _read_tagged(line: str) -> TokenizedText:
    text, tagged = line.split("####")
    words, tags = zip(*(pair.rsplit("=", 1) for pair in tagged.split()), strict=True)
    tokens = _locate(words, text)
    located = zip(tokens, words, tags, strict=True)
    if any(tag != "O" and text[start:end] != word for (start, end), word, tag in located):
        text, tokens = join_tokens(words)  # the tags are on words that the sentence lacks
    findings = []
    for tag, run in groupby(zip(tokens, tags, strict=True), key=lambda pair: pair[1]):
        if tag != "O":
            spans = [span for span, _ in run]
            sentiment = SENTIMENT_TAGS[tag.removeprefix("T-")]
            findings.append(make_finding(text, (spans[0][0], spans[-1][1]), sentiment=sentiment))
    return {"text": text, "findings": findings, "tokens": tokens}


def _locate(words: tuple[str, ...], text: str) -> list[Span]:
    """Each word's span in `text`. The file drops some marks; those that it adds are empty."""
    blocks = SequenceMatcher(None, " ".join(words), text, autojunk=False).get_matching_blocks()
    in_text = {a + step: b + step for a, b, size in blocks for step in range(size)}
    spans = []
    offset = end = 0
    for word in words:
        found = [in_text[i] for i in range(offset, offset + len(word)) if i in in_text]
        start, end = (found[0], found[-1] + 1) if found else (end, end)
        spans.append((start, end))
        offset += len(word) + 1
    return spans
