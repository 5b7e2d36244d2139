"""Shows a review with its findings marked."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from html import escape
from typing import Any

from zero_shot_absa.marking import cut, located_spans

_SIGNS = {"positive": "+", "neutral": "=", "negative": "−"}
_TINTS = {"positive": "#cfe5f5", "neutral": "#e1e5ea", "negative": "#fbd9c0"}
_STYLES = {"aspect": "font-weight:bold;text-decoration:underline", "opinion": "font-style:italic"}


@dataclass(frozen=True)
class Highlighted:
    """HTML that a notebook displays."""

    html: str

    def _repr_html_(self) -> str:
        return self.html


def highlight(text: str, findings: Iterable[Mapping[str, Any]]) -> Highlighted:
    """`text` with aspects underlined, opinions in italics, and each finding's sign and category."""
    judged = [finding for finding in findings if finding["sentiment"]]
    spans: list[tuple[int, int, tuple[str, str]]] = []
    tags: dict[int, str] = {}
    for finding in judged:
        located = located_spans(finding, len(text))
        spans += [(start, end, (role, finding["sentiment"])) for start, end, role in located]
        place = located[0][1] if located else len(text)
        tags[place] = tags.get(place, "") + _tag(finding)
    parts, position = [], 0
    for piece, marks in cut(text, spans):
        position += len(piece)
        parts += [_marked(piece, marks), tags.get(position, "")]
    return Highlighted(f'<p style="line-height:1.9;white-space:pre-wrap">{"".join(parts)}</p>')


def _marked(piece: str, marks: list[tuple[str, str]]) -> str:
    # A notebook would read what stands between two dollar signs as a formula.
    html = escape(piece).replace("$", "<span>$</span>")
    if not marks:
        return html
    styles = ";".join(dict.fromkeys(_STYLES[role] for role, _ in marks))
    return f'<mark style="background:{_TINTS[marks[0][1]]};color:#1b2530;{styles}">{html}</mark>'


def _tag(finding: Mapping[str, Any]) -> str:
    tag = f"{_SIGNS[finding['sentiment']]}{finding['category'] or ''}"
    return f'<sup title="{finding["sentiment"]}" style="padding:0 3px">{escape(tag)}</sup>'
