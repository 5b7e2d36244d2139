import pytest

spacy = pytest.importorskip("spacy")

import zero_shot_absa.spacy_component  # noqa: E402, F401


@pytest.fixture(scope="module")
def nlp():
    nlp = spacy.blank("en")
    nlp.add_pipe("zero_shot_absa", config={"categories": ["food", "service"]})
    return nlp


def test_spans_carry_sentiment_and_category(nlp):
    doc = nlp("The pizza was delicious. The waiter was rude.")
    assert [(span.text, span.label_, span.id_) for span in doc.spans["aspects"]] == [
        ("pizza", "positive", "food"),
        ("waiter", "negative", "service"),
    ]
    assert [span.text for span in doc.spans["opinions"]] == ["delicious", "rude"]
    restored = spacy.tokens.Doc(nlp.vocab).from_bytes(doc.to_bytes())
    assert [finding["aspect"] for finding in restored._.findings] == ["pizza", "waiter"]


def test_a_saved_pipeline_streams_texts_in_order(nlp, tmp_path):
    nlp.to_disk(tmp_path)
    docs = spacy.load(tmp_path).pipe(["", "The waiter was rude.", "The pizza was delicious."])
    assert [[s.text for s in doc.spans["aspects"]] for doc in docs] == [[], ["waiter"], ["pizza"]]
