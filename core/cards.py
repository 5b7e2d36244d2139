"""Writes model and dataset cards: a README.md with the YAML front matter that the Hub reads."""

import re
import string
from pathlib import Path
from typing import Any

import yaml

CARD = "README.md"
PLACE = "path/to/this/folder"  # in a card's snippet; publishing puts the id there

_PUNCTUATION = re.compile(f"[{re.escape(string.punctuation)}]")


def literal(text: object) -> str:
    """Markdown that shows `text` as it is, on one line: safe in a paragraph, heading or table."""
    return _PUNCTUATION.sub(r"\\\g<0>", " ".join(str(text).split()))


def write_card(
    folder: Path, *, title: str, summary: str, metadata: dict[str, Any], sections: dict[str, str]
) -> None:
    """Write `folder`/README.md. All text is Markdown, so pass users' words through `literal`."""
    front_matter = yaml.safe_dump(metadata, sort_keys=False, allow_unicode=True)
    blocks = [f"---\n{front_matter}---", f"# {title}", summary.strip()]
    blocks += [f"## {heading}\n\n{body.strip()}" for heading, body in sections.items()]
    folder.mkdir(parents=True, exist_ok=True)
    (folder / CARD).write_text("\n\n".join(blocks) + "\n", encoding="utf-8", newline="\n")
