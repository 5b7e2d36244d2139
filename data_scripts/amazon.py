"""The file names and product metadata of the Amazon review data (Ni, Li and McAuley 2019)."""

import html
import re
from collections.abc import Iterator
from pathlib import Path

from zero_shot_absa.core.errors import InputError
from zero_shot_absa.data_scripts.reviews import read_records

_TAG = re.compile(r"<[^<>]*>")


def category_name(path: Path) -> str:
    """The same name, Gift_Cards, for Gift_Cards_5.json.gz and meta_Gift_Cards.json.gz."""
    return Path(path.name.removesuffix(".gz")).stem.removeprefix("meta_").removesuffix("_5")


def read_features(path: Path) -> Iterator[str]:
    """The feature bullets of each product in a metadata file, without their markup."""
    is_metadata = False
    for product in read_records(path):
        is_metadata = is_metadata or "feature" in product
        bullets = product.get("feature")
        for bullet in bullets if isinstance(bullets, list) else [bullets]:
            if isinstance(bullet, str) and (words := html.unescape(_TAG.sub(" ", bullet)).split()):
                yield " ".join(words)
    if not is_metadata:
        raise InputError(f'{path} is not product metadata: none of its rows has a "feature" field.')
