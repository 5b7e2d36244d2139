"""Writes a table of findings to Parquet, keeping each column's type where it has one."""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import groupby
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from zero_shot_absa.batch.values import as_text
from zero_shot_absa.data_scripts.saved import ABOUT
from zero_shot_absa.pipelines.batching import blocks
from zero_shot_absa.results import TABLE_COLUMNS

_TYPES = {int: pa.int64(), float: pa.float64(), str: pa.string()}
_GROUP_CHARACTERS = 16_000_000


def write_parquet(
    path: Path,
    records: Callable[[], Iterator[dict[str, Any]]],
    names: Sequence[str],
    about: Mapping[str, object],
) -> None:
    """A column of mixed types, or of objects, becomes text."""
    types = _own_types(records(), [name for name in names if name not in TABLE_COLUMNS])
    types |= {name: _TYPES[kind] for name, kind in TABLE_COLUMNS.items()}
    schema = pa.schema([(name, types[name]) for name in names], {ABOUT: json.dumps(about)})
    with pq.ParquetWriter(path, schema) as writer:
        for group in blocks(records(), _GROUP_CHARACTERS, _size):
            arrays = [_array([record.get(name) for record in group], types[name]) for name in names]
            writer.write_table(pa.Table.from_arrays(arrays, schema=schema))


def _size(record: Mapping[str, Any]) -> int:
    return sum(50 + len(cell) if isinstance(cell, str) else 50 for cell in record.values())


def _array(cells: Sequence[Any], kind: pa.DataType) -> pa.Array:
    if kind == pa.string():
        return pa.array([None if cell is None else as_text(cell) for cell in cells], kind)
    return pa.array([None if cell == "" else cell for cell in cells], kind)


def _own_types(records: Iterable[Mapping[str, Any]], names: Sequence[str]) -> dict[str, Any]:
    met: dict[str, set[pa.DataType]] = {name: set() for name in names}
    too_long_for_float = set()
    for _, group in groupby(records, key=lambda record: record["row"]):
        record = next(group)
        for name in names:
            if (cell := record.get(name)) is not None and cell != "":
                met[name].add(_cell_type(cell))
                if isinstance(cell, int) and abs(cell) > 2**53:
                    too_long_for_float.add(name)
    return {
        name: pa.string() if name in too_long_for_float and len(kinds) > 1 else _common_type(kinds)
        for name, kinds in met.items()
    }


def _cell_type(cell: object) -> pa.DataType:
    try:
        kind = pa.string() if isinstance(cell, str) else pa.scalar(cell).type
    except pa.ArrowException, OverflowError:
        return pa.string()
    return pa.string() if "struct" in str(kind) else kind


def _common_type(kinds: Iterable[pa.DataType]) -> pa.DataType:
    schemas = [pa.schema([("", kind)]) for kind in kinds] or [pa.schema([("", pa.string())])]
    try:
        return pa.unify_schemas(schemas, promote_options="permissive").types[0]
    except pa.ArrowException:
        return pa.string()
