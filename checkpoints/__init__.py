"""The shipped weights."""

from pathlib import Path

DEFAULT = str(Path(__file__).parent / "tagger")
