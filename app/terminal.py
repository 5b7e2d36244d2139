"""Prints a summary."""

import shutil
import sys
from typing import TextIO

from zero_shot_absa.summary import Summary
from zero_shot_absa.summary.plain_text import WIDTH, format_summary


def print_summary(summary: Summary, file: TextIO | None = None) -> None:
    """Print to `file` or standard output, within the terminal's width and its encoding."""
    file = file or sys.stdout
    width = min(shutil.get_terminal_size((WIDTH, 0)).columns, WIDTH)
    encoding = file.encoding or "utf-8"
    text = format_summary(summary.figures, width)
    print(text.encode(encoding, "replace").decode(encoding), file=file)
