import html
import re

from hypothesis import given
from hypothesis import strategies as st

from zero_shot_absa.core.records import make_finding
from zero_shot_absa.notebook import highlight


def test_aspect_opinion_and_category_are_shown(judge):
    text = "The battery is superb"
    page = highlight(text, [judge(text, "battery", "superb", "positive", "<power>")])._repr_html_()
    assert re.findall(r"<mark[^>]*>(.*?)</mark>", page) == ["battery", "superb"]
    assert "+&lt;power&gt;</sup>" in page


@given(st.text("<b>&$ \n😀", min_size=1), st.data())
def test_the_text_stays_whole_under_overlapping_findings(text, data):
    span = st.lists(st.integers(0, len(text)), min_size=2, max_size=2, unique=True).map(sorted)
    findings = [
        make_finding(text, aspect, sentiment="negative", opinions=opinions)
        for aspect, opinions in data.draw(st.lists(st.tuples(st.none() | span, st.lists(span))))
    ]
    page = highlight(text, findings).html
    assert html.unescape(re.sub(r"<sup.*?</sup>|</?(p|mark|span)\b[^>]*>", "", page)) == text
