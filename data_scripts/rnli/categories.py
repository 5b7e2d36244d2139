"""One category for each review file, with its metadata and what has been parsed of it."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from zero_shot_absa.core.errors import InputError
from zero_shot_absa.data_scripts.amazon import category_name
from zero_shot_absa.data_scripts.reviews import read_texts
from zero_shot_absa.data_scripts.rnli.records import Sentence


@dataclass
class Category:
    """`features` and `sentences` fill up as the build parses them."""

    name: str
    path: Path
    reviews: int
    metadata: list[Path] = field(default_factory=list)
    features: list[Sentence] = field(default_factory=list)
    sentences: list[Sentence] = field(default_factory=list)
    is_exhausted: bool = False


def open_categories(
    reviews: Sequence[Path], metadata: Sequence[Path], text_column: str | None
) -> list[Category]:
    """The categories by name. Metadata goes with the reviews of its name, or with the only ones."""
    paths = {category_name(path): path for path in reviews}
    names = Counter(category_name(path) for path in set(reviews))
    if twice := [name for name, count in names.items() if count > 1]:
        raise InputError(
            f"Several review files are called {twice[0]}. Each is a category: rename all but one."
        )
    categories = {
        name: Category(name, path, _count_reviews(path, text_column))
        for name, path in sorted(paths.items())
    }
    for path in metadata:
        name = next(iter(categories)) if len(categories) == 1 else category_name(path)
        if name not in categories:
            raise InputError(
                f"{path} matches no review file. Call it meta_NAME, where NAME is one of: "
                f"{', '.join(categories)}."
            )
        categories[name].metadata.append(path)
    return list(categories.values())


def _count_reviews(path: Path, text_column: str | None) -> int:
    if count := sum(1 for _ in read_texts(path, text_column)):
        return count
    raise InputError(f"{path} holds no reviews.")
