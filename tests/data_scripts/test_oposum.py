import gzip

import pytest
from datasets import load_dataset

from zero_shot_absa.core.errors import InputError
from zero_shot_absa.data_scripts import oposum
from zero_shot_absa_cli.main import main

TRAINING_FILE = (
    "B000000001-0000 4\nThe picture is sharp, EDU_BREAK but the sound is thin.\nNA\n\n"
    "B000000001-0001 1\n\n"
    "2 B000000002-0000\nIt broke.\n"
)
SEGMENTS = [
    {"review_id": "B000000001-0000", "text": "The picture is sharp,", "labels": []},
    {"review_id": "B000000001-0000", "text": "but the sound is thin.", "labels": []},
    {"review_id": "B000000001-0000", "text": "NA", "labels": []},
    {"review_id": "B000000002-0000", "text": "It broke.", "labels": []},
]


def test_the_command_builds_six_domains_with_the_given_training_text(data_dir, tmp_path):
    source, folder, cache = tmp_path / "TV.trn.gz", str(tmp_path / "oposum"), str(tmp_path / "c")
    source.write_bytes(gzip.compress(TRAINING_FILE.replace("\n", "\r\n").encode("utf-8-sig")))
    assert main(["data", "oposum", "--unlabelled", str(source), "--out", folder]) == 0
    built = {domain: load_dataset(folder, domain, cache_dir=cache) for domain in oposum.DOMAINS}
    assert list(built["tv"].pop("train")) == SEGMENTS
    assert all(list(splits) == ["dev", "test"] for splits in built.values())
    assert sum(len(rows) for splits in built.values() for rows in splits.values()) == 8175
    test = built["tv"]["test"]
    assert test[2] == {
        "review_id": "B000AB2ZDE-0005",
        "text": "The sound is TERRIBLE.",
        "labels": [8],
    }
    assert test.features["labels"].feature.int2str([5, 8]) == ["None", "Sound"]
    assert built["keyboards"]["dev"].features["labels"].feature.int2str(7) == "None"


def test_labels_become_categories(data_dir):
    first, _, third, *_ = oposum.read_oposum("tv", "test")
    assert [finding["category"] for finding in first["findings"]] == [None]
    assert [finding["category"] for finding in third["findings"]] == ["Sound"]


def test_seed_words_stand_under_their_labels(data_dir):
    for domain in oposum.DOMAINS:
        for size in (5, 30):
            seeds = oposum.read_seeds(domain, size)
            assert {"price", "money"} & seeds["Price"].keys()
            assert max(map(len, seeds.values())) == size
    assert oposum.read_seeds("tv")["Sound"]["sound"] == 0.43835
    assert len(oposum.read_seeds("bluetooth")["Look"]) == 13


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"reviews.trn": TRAINING_FILE}, "named for its domain"),
        ({"tv.trn": TRAINING_FILE, "tv (1).trn": TRAINING_FILE}, "both for tv"),
        ({"tv.trn": "version https://git-lfs.github.com/spec/v1\nsize 5\n"}, "git lfs pull"),
        ({"tv.jsonl": '{"text": "Fine."}\n'}, "line 1"),
        ({"tv.trn": ""}, "no reviews"),
    ],
)
def test_bad_training_files_are_refused(data_dir, tmp_path, files, message):
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    with pytest.raises(InputError, match=message):
        oposum.build_oposum(tmp_path / "out", [tmp_path / name for name in files])
    assert list(tmp_path.glob("out/*")) == []


def test_unknown_names_list_the_known_ones():
    with pytest.raises(InputError, match="vacuums"):
        oposum.read_oposum("radios", "test")
    with pytest.raises(InputError, match="5 and of 30"):
        oposum.read_seeds("tv", 10)
