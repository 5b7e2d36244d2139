"""`nlp.add_pipe("zero_shot_absa")`: the pipeline as a spaCy component."""

from collections.abc import Iterable, Iterator

from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.util import minibatch

from zero_shot_absa.core.records import Finding
from zero_shot_absa.marking import located_spans
from zero_shot_absa.pipelines.loading import load_pipeline


@Language.factory(
    "zero_shot_absa",
    default_config={"model": None, "categories": None, "device": None, "backend": None},
    assigns=["doc.spans", "doc._.findings"],
)
class AbsaComponent:
    """Fills `doc.spans["aspects"]`, `doc.spans["opinions"]` and `doc._.findings`.

    A span's label is its sentiment and its id is its category.
    """

    def __init__(
        self,
        nlp: Language,
        name: str,
        model: str | None,
        categories: list[str] | dict[str, str | list[str]] | None,
        device: str | int | None,
        backend: str | None,
    ) -> None:
        self.absa = load_pipeline(model, categories=categories, device=device, backend=backend)

    def __call__(self, doc: Doc) -> Doc:
        return _annotate(doc, self.absa(doc.text))

    def pipe(self, docs: Iterable[Doc], batch_size: int = 256) -> Iterator[Doc]:
        for batch in minibatch(docs, batch_size):
            yield from map(_annotate, batch, self.absa([doc.text for doc in batch]), strict=True)


def _annotate(doc: Doc, findings: list[Finding]) -> Doc:
    spans: dict[str, list[Span]] = {"aspect": [], "opinion": []}
    length = len(doc.text)
    for finding in findings:
        label, category = finding["sentiment"] or "", finding["category"] or ""
        for start, end, role in located_spans(finding, length):
            # spaCy may keep as one token what the model splits, as in "help.overall".
            span = doc.char_span(start, end, label, alignment_mode="expand", span_id=category)
            if span is not None:
                spans[role].append(span)
    doc.spans["aspects"], doc.spans["opinions"] = spans["aspect"], spans["opinion"]
    if not Doc.has_extension("findings"):  # here, so that it exists in worker processes too
        Doc.set_extension("findings", default=None)
    doc._.findings = findings
    return doc
