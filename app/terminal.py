"""Prints summaries."""

import shutil
import sys
import textwrap
from collections.abc import Iterable
from typing import TextIO

from zero_shot_absa.summary import Summary
from zero_shot_absa.summary.labels import printable
from zero_shot_absa.summary.plain_text import WIDTH, format_summary


def print_summary(summary: Summary, file: TextIO | None = None) -> None:
    """Print to `file` or standard output, within the terminal's width and its encoding."""
    _print(format_summary(summary.figures, _width()), file or sys.stdout)


def print_shares(shares: Iterable[tuple[str, float, list[str]]]) -> None:
    """Print each category's share of the segments, and its typical ones."""
    for label, share, typical in shares:
        quotes = map(printable, typical)
        lines = (f"        {textwrap.shorten(quote, max(_width() - 8, 20))}" for quote in quotes)
        _print("\n".join([f"{share:6.1%}  {printable(label)}", *lines]), sys.stdout)


def _width() -> int:
    return min(shutil.get_terminal_size((WIDTH, 0)).columns, WIDTH)


def _print(text: str, file: TextIO) -> None:
    encoding = file.encoding or "utf-8"
    print(text.encode(encoding, "replace").decode(encoding), file=file)
