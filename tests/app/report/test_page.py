import json
import random
import re

import pytest

from zero_shot_absa.frames import summarize
from zero_shot_absa.report import write_report
from zero_shot_absa.results import AnalysedRow
from zero_shot_absa.summary import Summary


@pytest.fixture
def render(tmp_path):
    def write(summary):
        write_report(summary, tmp_path / "report.html")
        return (tmp_path / "report.html").read_text(encoding="utf-8")

    return write


def page_data(page):
    return json.loads(re.search(r'type="application/json">(.*?)</script>', page)[1])


def test_only_the_text_and_the_columns_asked_for_are_in_it(judge, render):
    text = "Rude agent, mail zelda.quux@example.com or ring 202-555-0143 for the slow refund"
    findings = [
        judge(text, "zelda.quux", "ring 202-555", "negative", "service"),
        judge(text, "refund", "slow", "negative", "refunds"),
    ]
    row = {"text": text, "shop": "Leeds", "customer": "Xyzzy", "order": "A-9917"}
    page = render(summarize([findings], [row], group_by="shop", id_column="order"))
    assert not re.search("zelda|quux|202-555|555-0143|Xyzzy|A-9917", page)
    quote = page_data(page)["quotes"][0]
    assert quote["about"] == "Leeds"
    assert quote["pieces"] == [
        ["Rude agent, mail [e-mail] or ring [number] for the ", ""],
        ["slow", "opinion"],
        [" ", ""],
        ["refund", "aspect"],
    ]


def test_a_quote_is_the_passage_of_its_own_column(judge, render):
    sentence = "After all of that the charger was found to be faulty, to the surprise of nobody."
    texts = {"Liked?": "Nothing", "Disliked?": f"{'We waited. ' * 500}{sentence} We left."}
    finding = judge(texts["Disliked?"], "charger", "faulty", "negative", "charging")
    summary = Summary()
    summary.add(AnalysedRow(texts, texts, [{**finding, "column": "Disliked?"}]))
    [quote] = page_data(render(summary))["quotes"]
    assert "".join(text for text, _ in quote["pieces"]) == f"… {sentence} …"
    assert quote["about"] == "Disliked?"


def test_the_sample_does_not_depend_on_the_order_of_the_reviews(judge, render):
    texts = [f"Room {number} was dirty" for number in range(200)]

    def quotes(texts):
        findings = [[judge(text, "Room", "dirty", "negative", "room")] for text in texts]
        return page_data(render(summarize(findings, texts)))["quotes"]

    assert len(quotes(texts)) == 12
    assert quotes(texts) == quotes(texts[::-1])


def test_the_file_stays_under_10_mb_with_a_quote_for_every_figure(judge, render):
    rng, findings, rows = random.Random(0), [], []
    for number in range(6000):
        aspect, filler = f"part{rng.randrange(13)}x", "<é> " * 40
        text = f"{filler}{number} {aspect} odd {filler}"
        sentiment, category = rng.choice(["positive", "negative"]), f"c{rng.randrange(60)}"
        findings.append([judge(text, aspect, "odd", sentiment, category)])
        rows.append(
            {"text": text, "shop": number % 50, "date": f"202{number % 3}-{number % 11 + 1:02}"}
        )
    page = render(summarize(findings, rows, group_by="shop", date_column="date"))
    assert 8_000_000 < len(page.encode()) < 10_000_000
    assert all(figure["quotes"] for figure in page_data(page)["figures"])


@pytest.mark.parametrize("texts", [[], [""], ["Bought in May"]])
def test_a_report_on_nothing_says_so(render, texts):
    rows = [{"text": text, "n": 2020} for text in texts]
    options = dict.fromkeys(["group_by", "date_column", "rating_column"], "n")
    page = render(summarize([[]] * len(rows), rows, **options))
    assert ("No review praises" if any(texts) else "No review could be analysed") in page
