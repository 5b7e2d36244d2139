"""Reads ConceptNet (Speer, Chin and Havasi 2017) as a stream of English edges, and saves them."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import TypedDict

import pyarrow as pa
import pyarrow.parquet as pq
from datasets import Features, Value

from zero_shot_absa.core.errors import InputError
from zero_shot_absa.data_scripts.dataset_folder import as_tables, split_file, write_dataset
from zero_shot_absa.data_scripts.files import read_lines, sha256

TITLE = "English ConceptNet"

_CONFIG, _SPLIT = "english", "train"
_ENGLISH = "/c/en/"
_FEATURES = Features(
    relation=Value("string"), head=Value("string"), tail=Value("string"), weight=Value("float64")
)
_SECTIONS = {
    "Columns": """
| column | meaning |
|---|---|
| `relation` | Such as `IsA` or `dbpedia/genre`. |
| `head`, `tail` | Terms, with underscores for spaces: `remote_control`. |
| `weight` | The edge's weight in the source file. |
""",
    "Changes from ConceptNet": """
Only edges between two English terms are kept, in the source's order, without their contributors
and example sentences. Terms lose their part of speech and sense, so an edge may occur more than
once, or join a term to itself.
""",
    "Credit and licence": """
The data is from [ConceptNet 5](https://conceptnet.io) (Speer, Chin and Havasi 2017), the work of
the Commonsense Computing Initiative and its many contributors. ConceptNet and this extract of it
are under [CC BY-SA 4.0](https://creativecommons.org/licenses/by-sa/4.0/): whoever shares them must
give this credit and keep the licence.
""",
}


class Edge(TypedDict):
    """One assertion, such as "IsA" from "remote_control" to "device"."""

    relation: str
    head: str
    tail: str
    weight: float


def read_graph(path: str | Path) -> Iterator[Edge]:
    """Stream the English edges of the official dump, the four-column subset or a built folder."""
    source = Path(path)
    return _read_folder(source) if source.is_dir() else _read_file(source)


def graph_digest(path: str | Path) -> str:
    """Tells apart the files that `read_graph` reads, by what they hold."""
    source = Path(path)
    return sha256(_edges_file(source) if source.is_dir() else source)


def _edges_file(folder: Path) -> Path:
    path = folder / split_file(_CONFIG, _SPLIT)
    if not path.is_file():
        raise InputError(f"{folder} holds no graph. Build one with `absa data conceptnet`.")
    return path


def _read_folder(folder: Path) -> Iterator[Edge]:
    path = _edges_file(folder)
    try:
        with pq.ParquetFile(path) as file:
            for batch in file.iter_batches():
                yield from batch.to_pylist()
    except pa.ArrowException as error:
        raise InputError(f"{path} is damaged: {error}") from None


def _read_file(path: Path) -> Iterator[Edge]:
    edge = None
    for number, line in enumerate(read_lines(path), 1):
        cells = line.split("\t")
        # Most of the dump's rows end here, before their JSON is parsed.
        if len(cells) == 5 and not (cells[2][:6] == cells[3][:6] == _ENGLISH):
            continue
        if line.isspace() or (number == 1 and line.lower().split() == list(_FEATURES)):
            continue
        try:
            edge = _dump_edge(*cells[1:]) if len(cells) == 5 else _edge(*cells)
        except ValueError, TypeError, KeyError:
            raise InputError(
                f"{path}, line {number}: expected a row of ConceptNet's dump, or relation, head, "
                f"tail and weight with tabs between them; got {line.strip()[:80]!r}."
            ) from None
        yield edge
    if edge is None:
        raise InputError(f"{path} has no ConceptNet edge between two English terms.")


def _dump_edge(relation: str, head: str, tail: str, details: str) -> Edge:
    """An edge from addresses such as /r/IsA and /c/en/test/n/wikt/en_1."""
    weight = json.loads(details)["weight"]
    return _edge(relation.removeprefix("/r/"), head.split("/")[3], tail.split("/")[3], weight)


def _edge(relation: str, head: str, tail: str, weight: str | float) -> Edge:
    return {"relation": relation, "head": head, "tail": tail, "weight": float(weight)}


def build_conceptnet(source: str | Path, folder: Path) -> int:
    """Write the English edges of `source` for `load_dataset(folder)`, and return their number."""
    sizes = write_dataset(
        folder,
        {_CONFIG: {_SPLIT: as_tables(read_graph(source), _FEATURES)}},
        title=TITLE,
        summary="A graph of common-sense knowledge about English words, one row an edge.",
        sections=_SECTIONS,
        metadata={"language": ["en"], "license": "cc-by-sa-4.0"},
    )
    return sizes[_CONFIG][_SPLIT]
