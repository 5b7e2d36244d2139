"""Turns what Excel and Parquet hold into what JSON and CSV can."""

import json
import math
from datetime import date, time
from typing import Any


def plain(value: object) -> Any:
    """The value as JSON: dates in ISO 8601, bytes in hexadecimal, NaN as null."""
    if value is None or isinstance(value, str | int):
        return value
    if isinstance(value, float):
        return value if math.isfinite(value) else None if math.isnan(value) else str(value)
    if isinstance(value, dict):
        return {key: plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    if isinstance(value, date | time):
        return value.isoformat()
    return value.hex() if isinstance(value, bytes) else str(value)


def as_text(value: object) -> str:
    """The value as one cell of text, with nested ones in JSON."""
    value = plain(value)
    if isinstance(value, dict | list):
        return json.dumps(value, ensure_ascii=False)
    return "" if value is None else str(value)
