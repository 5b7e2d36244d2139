"""`absa publish`: puts a folder that this package made on the Hub."""

from pathlib import Path
from typing import Any

from zero_shot_absa.checkpoints import resolve
from zero_shot_absa.core.cards import CARD
from zero_shot_absa.core.errors import InputError
from zero_shot_absa.core.hub import upload
from zero_shot_absa.data_scripts import semeval
from zero_shot_absa.data_scripts.dataset_folder import built_dataset
from zero_shot_absa.modeling.publishing import push_model


def push_to_hub(folder: str | Path, repo_id: str, *, private: bool = True, **options: Any) -> str:
    """Upload a model's or a dataset's own files, and return the repository's address.

    `folder` may also be "default" or "accurate". The options are `token`, `commit_message`,
    `commit_description`, `revision` and `create_pr`.
    """
    folder = Path(resolve(folder))
    title, files = built_dataset(folder)
    if title == semeval.TITLE:
        raise InputError("SemEval may not be redistributed, so it cannot be published.")
    if files:
        if missing := sorted(name for name in files if not (folder / name).is_file()):
            raise InputError(f"{folder} lacks {missing[0]}. Build it again.")
        own = {name: folder / name for name in sorted(files)}
        card = (folder / CARD).read_bytes()
        return upload(own, card, repo_id, "dataset", ["*/*.parquet"], private=private, **options)
    if not (folder / "config.json").is_file():
        raise InputError(
            f"{folder} holds no finished model or dataset. Give the --out of `absa train` or "
            "`absa data`."
        )
    return push_model(folder, repo_id, private=private, **options)
