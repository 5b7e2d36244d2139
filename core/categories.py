"""Category names: the built-in headings, and the user's own."""

from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path

import yaml

from zero_shot_absa.core.errors import InputError

Categories = dict[str, list[str]]
"""Each name with its example words or descriptions, which may be none."""


def _words(name: str, words: object) -> list[str]:
    if words is None or isinstance(words, str):
        words = [words or ""]
    if isinstance(words, Iterable):
        listed = list(words)
        if all(isinstance(word, str) for word in listed):
            return [word for word in listed if word.strip()]
    raise InputError(f"Category {name!r} needs a description or a list of words; got {words!r}.")


def as_categories(categories: object) -> Categories:
    """Check a list of names, or a mapping of name to a description or example words."""
    if isinstance(categories, str | bytes) or not isinstance(categories, Iterable):
        raise InputError(
            f"Categories are a list of names or a mapping of name to words; got {categories!r}."
        )
    checked: Categories = {}
    for name in categories:
        if not isinstance(name, str) or not name.strip():
            raise InputError(f"A category's name must be text that is not blank; got {name!r}.")
        checked[name] = _words(name, categories[name]) if isinstance(categories, Mapping) else []
    if not checked:
        raise InputError("No category was given. Name at least one, or leave the option out.")
    return checked


@cache
def built_in_categories() -> Categories:
    """The built-in headings, each with the other names that count as it."""
    listed = Path(__file__).with_name("categories.yaml").read_bytes()
    return as_categories(yaml.load(listed, Loader=yaml.BaseLoader))


def spoken(name: str) -> str:
    """A name as plain words: "Ease_of_use" and "FOOD#QUALITY" are read like any other."""
    return " ".join(name.replace("_", " ").replace("#", " ").lower().split())
