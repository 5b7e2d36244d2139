import pytest

from zero_shot_absa.core.records import make_finding


@pytest.fixture(scope="session")
def judge():
    """Builds the finding that judges `aspect`, or nothing named, with `opinion` in a text."""

    def build(text, aspect, opinion, sentiment, category):
        def span(words):
            return words and (text.index(words), text.index(words) + len(words))

        opinions = [span(opinion)] if opinion else []
        return make_finding(
            text, span(aspect), sentiment=sentiment, score=0.9, opinions=opinions, category=category
        )

    return build
