from collections import Counter

import pytest
from datasets import load_dataset

from zero_shot_absa.core.errors import InputError
from zero_shot_absa.core.records import make_finding
from zero_shot_absa.data_scripts.corn_benchmarks import read_corn_ae, read_corn_e2e
from zero_shot_absa.data_scripts.dmaste import read_dmaste
from zero_shot_absa.data_scripts.semeval import read_semeval, read_semeval_xml
from zero_shot_absa.data_scripts.tokenized import join_tokens
from zero_shot_absa.evaluation.scoring import token_labels
from zero_shot_absa_cli.main import main


@pytest.fixture
def save(tmp_path, monkeypatch):
    monkeypatch.setenv("ABSA_DATA_DIR", str(tmp_path))

    def save(name, content):
        path = tmp_path / "benchmarks" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(content, encoding="utf-8")
        return path

    return save


def test_semeval_targets_may_be_named_or_implied(save):
    labels = """<aspectTerm term="café" polarity="conflict" from="5" to="9"/>
        <Opinion target="NULL" category="FOOD#PRICES" polarity="negative" from="2" to="4"/>
        <Opinion category="LAPTOP#GENERAL" polarity="positive"/>"""
    path = save(
        "a.xml", f"<sentences><sentence><text>Nice café</text>{labels}</sentence></sentences>"
    )
    (row,) = read_semeval_xml(path)
    assert [(f["aspect"], f["sentiment"], f["category"]) for f in row["findings"]] == [
        ("café", "conflict", None),
        (None, "negative", "FOOD#PRICES"),
        (None, "positive", "LAPTOP#GENERAL"),
    ]


def test_broken_xml_is_named(save):
    with pytest.raises(InputError, match=r"cut\.xml"):
        read_semeval_xml(save("cut.xml", "<sentences><sentence>"))


def test_tokens_are_joined_as_people_type():
    tokens = ["I", "do", "n't", "(", "really", ")", "say", "``", "$", "5", "''", "."]
    text, spans = join_tokens(tokens)
    assert text == 'I don\'t (really) say "$5".'
    assert [text[a:b] for a, b in spans] == [
        t.replace("``", '"').replace("''", '"') for t in tokens
    ]


def test_dmaste_indices_are_inclusive(save):
    triplets = "[([1, 2], [0], 'POS'), ([-1], [4, 6], 'NEG')]"
    save("dmaste/toy/dev.txt", f"Fine paint job . Didn 't last .####{triplets}####Toys\n")
    text = "Fine paint job. Didn't last."
    assert read_dmaste("toy", "dev")[0]["findings"] == [
        make_finding(text, (5, 14), sentiment="positive", opinions=[(0, 4)]),
        make_finding(text, sentiment="negative", opinions=[(16, 27)]),
    ]


def test_tokens_are_found_in_a_sentence_whose_marks_were_rewritten(save):
    tags = "Tip=O ,=O skip=O the=O fish=T-NEG soup=T-NEG ,=O get=O tea=T-POS .=O"
    save("li2019_e2e/rest14/dev.txt", f"Tip: skip the fish soup, get tea####{tags}\n")
    (row,) = read_corn_e2e("restaurants", "dev")
    assert [finding["aspect"] for finding in row["findings"]] == ["fish soup", "tea"]
    assert len(row["tokens"]) == 10


@pytest.mark.parametrize(
    ("read", "domain", "counts"),
    [
        (read_corn_ae, "restaurants", {None: 892, "O": 9204}),
        (read_corn_ae, "laptops", {None: 1115, "O": 10769}),
        (
            read_corn_e2e,
            "restaurants",
            {
                "positive": 1064,
                "neutral": 310,
                "negative": 249,
                "O": 10863,
            },
        ),
        (read_corn_e2e, "laptops", {"positive": 499, "neutral": 330, "negative": 210, "O": 10631}),
    ],
)
def test_corn_files_keep_their_token_counts(data_dir, read, domain, counts):
    rows = read(domain, "test")
    labels = (label for row in rows for label in token_labels(row["tokens"], row["findings"]))
    assert Counter(labels) == counts


def test_the_semeval_command_builds_a_config_for_each_year_and_domain(data_dir, tmp_path, capsys):
    folder, cache = str(tmp_path / "semeval"), str(tmp_path / "cache")
    assert main(["data", "semeval", "--out", folder]) == 0
    printed = capsys.readouterr().out
    assert "2014_laptops: 3,045 train, 800 test" in printed
    assert "2015_hotels: 266 test" in printed
    loaded = load_dataset(folder, "2016_restaurants", cache_dir=cache)
    assert loaded["test"].to_list() == read_semeval(2016, "restaurants", "test")
