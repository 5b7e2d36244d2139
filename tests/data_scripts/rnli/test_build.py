import json
from collections import Counter, defaultdict
from itertools import combinations, product
from pathlib import Path

import pytest
from datasets import load_dataset

from zero_shot_absa.core.errors import InputError
from zero_shot_absa.core.parsing import load_parser
from zero_shot_absa.data_scripts.lexicon import load_lexicon
from zero_shot_absa.data_scripts.rnli.build import build_rnli
from zero_shot_absa.data_scripts.rnli.examples import nli_label
from zero_shot_absa_cli.main import main

EXAMPLE = Path(__file__).parents[3] / "examples" / "reviews.csv"
PARTS = ["screen", "keyboard", "battery", "speaker", "charger", "camera", "printer", "cable"]
PARTS += ["trackpad", "software", "processor", "microphone", "adapter", "mouse", "lid", "sound"]
TEMPLATES = [
    *(
        f"The {{}} is {word}."
        for word in ["great", "good", "nice", "excellent", "superb", "sturdy"]
    ),
    *(f"The {{}} was {word}." for word in ["great", "good", "nice", "excellent", "superb"]),
    *(f"The {{}} is {word}." for word in ["bad", "slow", "awful", "terrible", "poor", "flimsy"]),
    *(f"I {verb} the {{}}." for verb in ["checked", "cleaned", "moved", "tested"]),
    "My sister saw the {}.",
]


@pytest.fixture(scope="module", autouse=True)
def cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("ABSA_CACHE_DIR", str(folder := tmp_path_factory.mktemp("cache")))
        yield folder


@pytest.fixture(scope="module")
def reviews(tmp_path_factory, lexicon):
    """A made-up category in Amazon's format, read with a small lexicon."""
    folder = tmp_path_factory.mktemp("data")
    (folder / "opinion_lexicon").mkdir()
    for name, sign in [("positive", 1), ("negative", -1)]:
        words = "\n".join(word for word in lexicon if lexicon[word] == sign)
        (folder / "opinion_lexicon" / f"{name}-words.txt").write_text(f"; header\n\n{words}")
    rows = [{"reviewText": text.format(part)} for part, text in product(PARTS, TEMPLATES)]
    path = folder / "Laptops_5.json"
    path.write_text("".join(json.dumps(row) + "\n" for row in rows * 2))
    return path


@pytest.fixture
def build(reviews, monkeypatch, tmp_path):
    monkeypatch.setenv("ABSA_DATA_DIR", str(reviews.parent))
    load_lexicon.cache_clear()
    yield lambda files=(reviews,), **options: build_rnli(
        files, tmp_path / "rnli", **{"size": 900, "workers": 1, **options}
    )
    load_lexicon.cache_clear()


def rows_of(splits):
    return [row for split in splits.values() for row in split.to_list()]


def clauses_of(row):
    return row["premise"].removesuffix(".").split(". ")


def test_splits_are_balanced_and_85_5_10(build):
    for splits in build().values():
        for name, count in {"train": 255, "validation": 15, "test": 30}.items():
            assert Counter(splits[name]["label"]) == {0: count, 1: count, 2: count}
        names = splits["train"].features["label"].names
        for row in rows_of(splits):
            polarities = row["premise_polarity"], row["hypothesis_polarity"]
            assert names[row["label"]] == nli_label(*polarities)
            assert row["hypothesis"].lower() not in row["premise"].lower()
            assert row["category"] == "Laptops"


def test_premises_follow_the_paper(build):
    rows = rows_of(build()["rnli"])
    used = defaultdict(set)
    for row in rows:
        assert 6 <= len(clauses_of(row)) <= 10
        about = [clause for clause in clauses_of(row) if row["aspect"] in clause]
        assert len(about) == (row["premise_polarity"] is not None)
        used[row["aspect"], row["premise_polarity"]].update(about)
        used[row["aspect"], row["hypothesis_polarity"]].add(row["hypothesis"].removesuffix("."))
    assert max(map(len, used.values())) <= 10
    assert len({(row["premise_polarity"], row["hypothesis_polarity"]) for row in rows}) == 12


def test_splits_share_no_clause_even_across_configs(build):
    configs = build()
    every = {text.format(part).lower()[:-1] for part, text in product(PARTS, TEMPLATES)}
    held = []
    for split in ("train", "validation", "test"):
        texts = [*configs["rnli"][split]["hypothesis"]]
        texts += [premise for splits in configs.values() for premise in splits[split]["premise"]]
        joined = "\n".join(texts).lower()
        held.append({clause for clause in every if clause in joined})
    assert all(held)
    assert all(a.isdisjoint(b) for a, b in combinations(held, 2))


def test_prompts_ask_about_aspects_and_other_spans(build):
    labels = defaultdict(set)
    for row in rows_of(build()["prompts"]):
        if " has " in row["hypothesis"]:
            assert row["aspect"] in row["premise"].lower()
            labels[row["label"]].add(row["aspect"])
    assert labels[0] <= set(PARTS)
    assert "sister" in labels[1]
    assert labels[1].isdisjoint(PARTS)
    assert 2 not in labels


def test_the_seed_decides_the_rows_whatever_the_workers_and_the_cache(build, cache):
    first = rows_of(build(seed=7, workers=2)["rnli"])
    next(cache.glob("parses/*.spacy")).write_bytes(b"damaged")
    assert rows_of(build(seed=7)["rnli"]) == first
    assert rows_of(build()["rnli"]) != first


def test_a_second_build_parses_nothing(build, monkeypatch):
    first = rows_of(build()["prompts"])
    monkeypatch.setattr(load_parser(), "pipe", None)
    assert rows_of(build()["prompts"]) == first


def test_load_dataset_gives_the_new_rows_after_a_rebuild(build, tmp_path):
    for size in (90, 181):
        built = build(size=size)
        loaded = load_dataset(str(tmp_path / "rnli"), cache_dir=str(tmp_path / "hf"))
        assert rows_of(loaded) == rows_of(built["rnli"])
        assert len(rows_of(loaded)) == size // 3 * 3


def test_metadata_gives_the_seeds(build, tmp_path):
    metadata = tmp_path / "meta_Laptops.json"
    metadata.write_text(json.dumps({"feature": ["The <b>keyboard</b> is backlit"]}) + "\n")
    build(metadata=[metadata])
    assert "| metadata |" in (tmp_path / "rnli" / "README.md").read_text()


def test_bad_input_is_named(build, reviews, tmp_path):
    short = tmp_path / "short.txt"
    short.write_text("The screen is great.\nThe screen is bad.\n")
    twin = tmp_path / "Laptops.txt"
    for options, message in [
        ({"size": 8}, "at least 9"),
        ({"files": [short]}, "too little text"),
        ({"files": [reviews, twin]}, "Several review files are called Laptops"),
        ({"metadata": [reviews]}, "not product metadata"),
        ({"files": [reviews, short], "metadata": [tmp_path / "meta_Toys.json"]}, "matches no"),
    ]:
        with pytest.raises(InputError, match=message):
            build(**options)
    assert not (tmp_path / "rnli").exists()


def test_the_example_file_gives_the_largest_balanced_set(data_dir, tmp_path, capsys):
    assert main(["data", "rnli", "--reviews", str(EXAMPLE), "--out", str(tmp_path / "out")]) == 0
    assert capsys.readouterr().out.count("largest balanced set") == 2
    train = load_dataset(str(tmp_path / "out"), cache_dir=str(tmp_path / "hf"))["train"]
    assert len(train) > 200
    assert set(Counter(train["label"]).values()) == {len(train) // 3}
