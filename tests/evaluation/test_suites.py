import json
from collections import Counter

import pytest

from zero_shot_absa.core.errors import InputError
from zero_shot_absa.core.records import OVERALL, make_finding
from zero_shot_absa.data_scripts.oposum import DOMAINS, category_names, read_oposum
from zero_shot_absa.data_scripts.semeval import read_semeval
from zero_shot_absa.evaluation.benchmarks import SUITES
from zero_shot_absa.evaluation.suites import format_table, run_suite, run_suites
from zero_shot_absa_cli import evaluate
from zero_shot_absa_cli.main import main


class Oracle:
    """Answers with SemEval-2014's test labels, and adds what that benchmark does not mark."""

    def __init__(self):
        rows = [row for d in ("restaurants", "laptops") for row in read_semeval(2014, d, "test")]
        self.labels = {row["text"]: row["findings"] for row in rows}
        self.requests = Counter()

    def __call__(self, inputs, entity):
        for item in inputs:
            self.requests[entity, str(item)] += 1
            if isinstance(item, dict):
                yield self.labels[item["text"]]
                continue
            yield [
                *(
                    label | {"sentiment": label["sentiment"].replace("conflict", "neutral")}
                    for label in self.labels.get(item, [])
                ),
                make_finding(item, sentiment="negative"),
                make_finding(item, (0, 1), sentiment="positive", category=OVERALL),
            ]


def test_perfect_answers_score_one_and_no_text_is_sent_twice(data_dir):
    oracle = Oracle()
    rows = {
        (row["suite"], row["domain"], row["task"]): row
        for row in run_suites(oracle, ["semeval2014", "corn"])
    }
    perfect = [row for key, row in rows.items() if key[0] == "semeval2014"]
    assert len(perfect) == 6
    assert {score for row in perfect for score in row["scores"].values()} == {1}
    assert set(oracle.requests.values()) == {1}
    assert {entity for entity, _ in oracle.requests} == {"Restaurant", "Laptop"}
    assert rows["corn", "laptops", "E2E"]["new_texts"] == 0
    assert rows["corn", "laptops", "E2E"]["scores"]["token_macro_f1"] > 0.98
    assert rows["corn", "restaurants", "ASC"]["floors"]["accuracy"] == {
        "score": 728 / 1120,
        "system": "always positive",
    }
    assert rows["corn", "restaurants", "AE"]["floors"]["token_accuracy"] == {
        "score": 9204 / (9204 + 892),
        "system": "tag nothing",
    }


@pytest.mark.parametrize(
    ("options", "message"),
    [({"name": "imdb"}, "semeval2014"), ({"split": "train"}, "dev"), ({"limit": 0}, "at least 1")],
)
def test_bad_options_are_refused(data_dir, options, message):
    with pytest.raises(InputError, match=message):
        run_suite(Oracle(), **{"name": "mams"} | options)


def test_a_segment_takes_its_most_confident_finding_with_an_oposum_category(data_dir):
    asked = []

    def pipe(inputs, entity, categories):
        asked.append(categories)
        ranked = [(0.5, categories[0]), (0.9, OVERALL), (0.7, "Price"), (0.8, None), (0.6, "Price")]
        for text in inputs:
            yield [make_finding(text, score=score, category=name) for score, name in ranked]

    *rows, mean = run_suite(pipe, "oposum")
    assert asked == [category_names(domain) for domain in DOMAINS]
    for domain, row in zip(DOMAINS, rows, strict=True):
        texts = read_oposum(domain, "test")
        labels = [finding["category"] for text in texts for finding in text["findings"]]
        expected = 2 * labels.count("Price") / (len(texts) + len(labels))
        assert (row["domain"], row["scores"]["micro_f1"]) == (domain, pytest.approx(expected))
    assert mean["domain"] == "mean"
    assert 6 * mean["scores"]["macro_f1"] == pytest.approx(
        sum(row["scores"]["macro_f1"] for row in rows)
    )
    assert mean["floors"]["micro_f1"] == {
        "score": pytest.approx(0.505, abs=5e-4),
        "system": "always None",
    }


def test_findings_without_an_oposum_category_score_the_floor(data_dir):
    def pipe(inputs, **options):
        return ([make_finding(text, score=0.9, category=OVERALL)] for text in inputs)

    for row in run_suite(pipe, "oposum", split="dev", limit=50):
        assert row["scores"] == {name: floor["score"] for name, floor in row["floors"].items()}


def test_the_shipped_model_sorts_segments_by_category_names_alone(absa, data_dir):
    rows = run_suite(absa, "oposum", split="dev", limit=30)
    assert rows[-1]["texts"] == 180
    assert rows[-1]["scores"]["f1_without_none"] > 0.3
    assert "F1 without None" in format_table(rows)


def test_the_command_offers_every_suite():
    assert set(evaluate.SUITES) == set(SUITES)


def test_the_shipped_model_beats_the_floors_on_a_sample(absa, data_dir):
    rows = run_suite(absa, "semeval2014", split="dev", limit=60)
    for row in rows:
        metric = "macro_f1" if row["task"] == "ASC" else "f1"
        assert row["texts"] == 60
        assert row["scores"][metric] > row["floors"][metric]["score"]
    assert "sample of at most 60 texts" in format_table(rows)


def test_the_command_prints_every_suite_as_json(data_dir, capsys):
    suites = [word for name in SUITES for word in ("--suite", name)]
    assert main(["evaluate", *suites, "--split", "dev", "--limit", "2", "--json"]) == 0
    rows = json.loads(capsys.readouterr().out)["rows"]
    assert {row["suite"] for row in rows} == set(SUITES)
    assert all(row["scores"].keys() == row["floors"].keys() for row in rows)
    by_domain = {row["domain"]: row for row in rows if row["task"] == "triplets"}
    assert by_domain["all"]["texts"] == 16
    assert by_domain["as is"]["scores"] == by_domain["all"]["scores"]
