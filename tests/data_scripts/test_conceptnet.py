import gzip
import json
import tracemalloc

import pytest
from datasets import load_dataset
from hypothesis import given
from hypothesis import strategies as st

from zero_shot_absa.core.errors import InputError
from zero_shot_absa.data_scripts.conceptnet import build_conceptnet, read_graph
from zero_shot_absa_cli.main import main

SUBSET = 'IsA\tnull\tnan\t2\ndbpedia/genre\tcafé_noir\t"jazz\t0.5\n'
EDGES = [
    {"relation": "IsA", "head": "null", "tail": "nan", "weight": 2},
    {"relation": "dbpedia/genre", "head": "café_noir", "tail": '"jazz', "weight": 0.5},
]


def row(relation, head, tail, weight=1.0):
    details = json.dumps({"surfaceText": 'a "weight": 9', "weight": weight})
    return f"/a/[/r/{relation}/,{head}/,{tail}/]\t/r/{relation}\t{head}\t{tail}\t{details}\n"


DUMP = (
    row("IsA", "/c/en/null/n/wikt/en_1", "/c/en/nan", 2)
    + row("Synonym", "/c/en/cat", "/c/fr/chat")
    + row("Synonym", "/c/enm/catte", "/c/en/cat")
    + row("ExternalURL", "/c/en/cat", "http://dbpedia.org/c/en/Cat")
    + row("dbpedia/genre", "/c/en/café_noir", '/c/en/"jazz/n', 0.5)
)


@pytest.mark.parametrize("text", [DUMP, SUBSET, f"relation\thead\ttail\tweight\n{SUBSET}"])
@pytest.mark.parametrize(
    "save",
    [
        str.encode,
        lambda text: gzip.compress(text.encode()),
        lambda text: f"{text}\n".replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.rstrip().encode("utf-16"),
    ],
)
def test_either_file_gives_the_english_edges_however_it_is_saved(tmp_path, text, save):
    (tmp_path / "edges").write_bytes(save(text))
    assert list(read_graph(tmp_path / "edges")) == EDGES


@given(st.lists(st.tuples(*[st.sampled_from(["en", "enm", "fr"])] * 2)))
def test_an_edge_is_kept_only_if_both_ends_are_english(tmp_path_factory, languages):
    pairs = [*languages, ("en", "en")]
    path = tmp_path_factory.mktemp("dump") / "dump.csv"
    path.write_text("".join(row("IsA", f"/c/{a}/x", f"/c/{b}/y") for a, b in pairs))
    assert len(list(read_graph(path))) == pairs.count(("en", "en"))


def test_the_command_builds_a_credited_folder_that_both_readers_open(tmp_path, capsys):
    source, folder = tmp_path / "dump.csv", tmp_path / "graph"
    source.write_text(DUMP, encoding="utf-8")
    assert main(["data", "conceptnet", "--input", str(source), "--out", str(folder)]) == 0
    assert capsys.readouterr().out.startswith("2 English edges")
    assert list(load_dataset(str(folder), cache_dir=str(tmp_path / "cache"))["train"]) == EDGES
    assert list(read_graph(folder)) == EDGES
    card = (folder / "README.md").read_text()
    assert "license: cc-by-sa-4.0" in card
    assert "Speer, Chin and Havasi" in card


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "no ConceptNet edge"),
        (row("IsA", "/c/fr/chat", "/c/fr/animal").encode(), "no ConceptNet edge"),
        (b"text,stars\ngood,5\n", "line 1"),
        (b"IsA\ta\tb\t1\nIsA\ta\tb\theavy\n", "line 2"),
        (DUMP.encode()[:-9], "line 5"),
        (gzip.compress(DUMP.encode(), mtime=0)[:-20], "incomplete"),
        (b"IsA\ta\tb\t1\n".decode().encode("utf-16") + b"\x00", "not text"),
    ],
)
def test_a_bad_file_is_refused_and_the_earlier_build_stays(tmp_path, content, message):
    source, folder = tmp_path / "edges", tmp_path / "graph"
    source.write_text(SUBSET, encoding="utf-8")
    build_conceptnet(source, folder)
    source.write_bytes(content)
    with pytest.raises(InputError, match=message):
        build_conceptnet(source, folder)
    assert list(read_graph(folder)) == EDGES


def test_a_path_without_a_graph_is_refused(tmp_path):
    for path, message in [(tmp_path, "holds no graph"), (tmp_path / "missing", "no file")]:
        with pytest.raises(InputError, match=message):
            list(read_graph(path))


def test_memory_does_not_grow_with_the_file(tmp_path):
    def peak(edges):
        (tmp_path / "edges").write_text("IsA\tcafé\tplace\t1\n" * edges, encoding="utf-8")
        tracemalloc.start()
        try:
            assert build_conceptnet(tmp_path / "edges", tmp_path / "graph") == edges
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    assert peak(100_000) < 1.5 * peak(40_000)


def test_the_real_files_are_read_whole(data_dir):
    edges = list(read_graph(data_dir / "conceptnet/assertions_sample.csv"))
    assert len(edges) == 96
    assert edges[0] == {"relation": "Antonym", "head": "test", "tail": "breeze", "weight": 1}
    terms = [edge["tail"] for edge in read_graph(data_dir / "conceptnet/english_subset.tsv.gz")]
    assert len(terms) == 414_483
    assert "démodé" in terms
