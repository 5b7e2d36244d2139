"""The shipped weights."""

from pathlib import Path

DEFAULT = str(Path(__file__).parent / "tagger")
ACCURATE = str(Path(__file__).parent / "accurate")
SHIPPED = {"default": DEFAULT, "accurate": ACCURATE}


def resolve(model: object) -> str:
    """The folder of "default" or "accurate", unless the user has a folder of that name."""
    name = str(model)
    return name if Path(name, "config.json").exists() else SHIPPED.get(name, name)
