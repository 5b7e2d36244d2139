import pytest
from datasets import ClassLabel, Dataset, DatasetDict, are_progress_bars_disabled, load_dataset

from zero_shot_absa.core.errors import InputError
from zero_shot_absa.data_scripts.dataset_folder import write_dataset


def write(folder, title="Words", **configs):
    built = {
        name: DatasetDict(
            train=Dataset.from_dict({"text": [text], "label": [1]}).cast_column(
                "label", ClassLabel(names=["no", "yes"])
            )
        )
        for name, text in configs.items()
    }
    write_dataset(folder, built, title=title, summary="A few words.", sections={})


def files(folder):
    return sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*"))


def test_a_rebuild_gives_the_new_rows_and_drops_only_its_stale_files(tmp_path):
    folder, cache = tmp_path / "words", str(tmp_path / "cache")
    write(folder, main="old", extra="more")
    train = load_dataset(str(folder), split="train", cache_dir=cache)
    assert train[0]["text"] == "old"
    assert train.features["label"].names == ["no", "yes"]
    assert load_dataset(str(folder), "extra", cache_dir=cache)["train"][0]["text"] == "more"

    write(folder, main="new", extra="more")
    assert load_dataset(str(folder), cache_dir=cache)["train"][0]["text"] == "new"

    (folder / "notes.txt").write_text("mine")
    write(folder, main="new")
    assert files(folder) == ["README.md", "main", "main/train.parquet", "notes.txt"]


@pytest.mark.parametrize("name", ["README.md", "reviews.csv"])
def test_a_folder_of_other_files_is_left_alone(tmp_path, name):
    (tmp_path / name).write_text("mine")
    for destination in (tmp_path, tmp_path / name):
        with pytest.raises(InputError, match="holds something else"):
            write(destination, main="text")
    assert files(tmp_path) == [name]
    assert (tmp_path / name).read_text() == "mine"


def test_another_dataset_is_left_alone(tmp_path):
    write(tmp_path, main="text")
    with pytest.raises(InputError, match="holds something else"):
        write(tmp_path, title="Other", main="text")


def test_a_failed_rebuild_keeps_the_earlier_one(tmp_path):
    write(tmp_path, main="text")
    before = files(tmp_path)
    with pytest.raises(InputError, match="no rows"):
        write_dataset(tmp_path, {"main": DatasetDict()}, title="Words", summary="", sections={})
    assert files(tmp_path) == before


def test_writing_is_quiet_and_keeps_only_the_selected_rows(tmp_path, capsys):
    rows = Dataset.from_dict({"number": range(30_000)})
    splits = {"train": rows, "test": rows.select([7, 3]), "validation": rows.select([])}
    disabled, folder = are_progress_bars_disabled(), tmp_path / "numbers"
    sizes = write_dataset(folder, {"main": splits}, title="Numbers", summary="", sections={})
    assert capsys.readouterr() == ("", "")
    assert are_progress_bars_disabled() == disabled
    assert sizes == {"main": {"train": 30_000, "test": 2}}
    assert load_dataset(str(folder), cache_dir=str(tmp_path / "cache"))["test"]["number"] == [7, 3]
