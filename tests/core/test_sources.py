import hashlib
import tarfile
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest

from zero_shot_absa.core.errors import InputError
from zero_shot_absa.core.sources import SOURCES, fetch

CONTENT = b"good\nbad\n"


@pytest.fixture
def served(tmp_path):
    folder = tmp_path / "served"
    folder.mkdir()
    (folder / "words.txt").write_bytes(CONTENT)
    (folder / "changed.txt").write_bytes(b"other")
    with tarfile.open(folder / "all.tar.gz", "w:gz") as archive:
        archive.add(folder / "words.txt", "inner/words.txt")
        archive.add(folder / "changed.txt", "inner/changed.txt")
    return folder


@pytest.fixture
def fetch_served(served, tmp_path, monkeypatch):
    """`fetch`, on a table that names only files of a loopback server."""
    monkeypatch.delenv("ABSA_DATA_DIR", raising=False)
    monkeypatch.setenv("ABSA_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(
        ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=served)
    ) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        rows = [
            ("set/plain.txt", "words.txt", ""),
            ("set/member.txt", "all.tar.gz", "inner/words.txt"),
            ("set/changed.txt", "changed.txt", ""),
            ("set/changed-member.txt", "all.tar.gz", "inner/changed.txt"),
            ("set/gone.txt", "gone.txt", ""),
            ("set/gone-member.txt", "all.tar.gz", "inner/gone.txt"),
        ]
        digest = hashlib.sha256(CONTENT).hexdigest()
        base = f"http://127.0.0.1:{server.server_port}"
        lines = [f"{name}\t{digest}\t{base}/{file}\t{member}" for name, file, member in rows]
        table = tmp_path / "sources.tsv"
        table.write_text("\n".join([SOURCES.read_text().splitlines()[0], *lines]))
        yield partial(fetch, sources=table)
        server.shutdown()


@pytest.mark.parametrize("name", ["set/plain.txt", "set/member.txt"])
def test_a_file_is_downloaded_once(fetch_served, served, name):
    assert fetch_served(name).read_bytes() == CONTENT
    for path in served.iterdir():
        path.unlink()
    assert fetch_served(name).read_bytes() == CONTENT


def test_a_damaged_copy_is_downloaded_again(fetch_served):
    fetch_served("set/plain.txt").write_bytes(b"go")
    assert fetch_served("set/plain.txt").read_bytes() == CONTENT


@pytest.mark.parametrize("name", ["changed", "changed-member", "gone", "gone-member"])
def test_a_failed_download_keeps_nothing_and_names_the_remedy(fetch_served, tmp_path, name):
    with pytest.raises(InputError, match=f"set/{name}.txt under .*ABSA_DATA_DIR"):
        fetch_served(f"set/{name}.txt")
    assert not [path for path in (tmp_path / "cache").rglob("*") if path.is_file()]


def test_the_data_folder_comes_first(fetch_served, tmp_path, monkeypatch):
    local = tmp_path / "data/set/plain.txt"
    local.parent.mkdir(parents=True)
    local.write_text("mine")
    monkeypatch.setenv("ABSA_DATA_DIR", str(tmp_path / "data"))
    assert fetch_served("set/plain.txt") == local
    assert fetch_served("set/member.txt").read_bytes() == CONTENT


def test_an_unlisted_name_is_refused(fetch_served):
    with pytest.raises(InputError, match="nor listed"):
        fetch_served("set/unknown.txt")
