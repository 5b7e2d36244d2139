"""Cuts a parsed sentence into clauses."""

from itertools import pairwise
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from spacy.tokens import Doc, Span, Token


SUBJECTS = ("nsubj", "nsubjpass", "expl", "csubj")
_CONTRAST = frozenset(["although", "though", "whereas", "while", "but"])
_LINKS = _CONTRAST | {"and", "yet", "however", "also", "plus"}


def split_clauses(doc: Doc) -> list[Span]:
    """The clauses that can stand alone, without the conjunctions and marks between them."""
    heads = [token for token in doc if _heads_clause(token)]
    edges = {edge for head in heads for edge in (head.left_edge.i, head.right_edge.i + 1)}
    pieces = [_trim(doc[start:end]) for start, end in pairwise(sorted(edges))]
    clauses = [piece for piece in pieces if len(piece)]
    if all(any(clause.start <= head.i < clause.end for head in heads) for clause in clauses):
        return clauses
    return [_trim(doc[:])]  # one clause interrupts another


def _heads_clause(token: Token) -> bool:
    if token.dep_ == "ROOT":
        return True
    if not any(child.dep_ in SUBJECTS for child in token.children):
        return False
    marks = {child.lower_ for child in token.children if child.dep_ == "mark"}
    if token.dep_ == "advcl":
        is_free = bool(marks & _CONTRAST)
    elif token.dep_ == "ccomp":
        is_free = token.i < token.head.i and not marks  # a comma splice
    else:
        is_free = token.dep_ in ("conj", "parataxis")
    return is_free and _heads_clause(token.head)


def _trim(span: Span) -> Span:
    def is_filler(token: Token) -> bool:
        return token.lower_ in _LINKS or not token.text.strip(" .,;:!?…-–—*•")

    kept = [token.i for token in span if not is_filler(token)]
    return span.doc[kept[0] : kept[-1] + 1] if kept else span[:0]
