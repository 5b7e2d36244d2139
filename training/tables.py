"""The tables that `absa reproduce` prints."""

from collections.abc import Sequence
from statistics import mean, stdev


def spread(fractions: Sequence[float]) -> str:
    """The mean in percent and, of several runs, their deviation."""
    deviation = f" ± {100 * stdev(fractions):.1f}" if len(fractions) > 1 else ""
    return f"{100 * mean(fractions):.1f}{deviation}"


def markdown_table(lines: Sequence[Sequence[str]]) -> str:
    """The first line is the header."""
    header, *rows = lines
    return "\n".join(f"| {' | '.join(line)} |" for line in (header, ["---"] * len(header), *rows))
