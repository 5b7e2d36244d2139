"""Outside data, named once in `sources.tsv` with its pinned address and sha256."""

import csv
import os
import shutil
import tarfile
import tempfile
from functools import partial
from pathlib import Path

import pooch

from zero_shot_absa.core.errors import InputError

SOURCES = Path(__file__).with_name("sources.tsv")


def cache_folder() -> Path:
    """Where downloads and parses are kept."""
    return Path(os.environ.get("ABSA_CACHE_DIR") or pooch.os_cache("zero-shot-absa"))


def fetch(name: str, *, sources: Path = SOURCES) -> Path:
    """The local path of a file that `sources` names, such as "opinion_lexicon/positive-words.txt".

    A copy under `ABSA_DATA_DIR` is used as it is. Otherwise the file is downloaded once, checked
    against its sha256 and kept in `ABSA_CACHE_DIR`, by default the user's cache folder.
    """
    folder = os.environ.get("ABSA_DATA_DIR")
    if folder and (local := Path(folder, name).expanduser()).is_file():
        return local
    source = _look_up(name, sources)
    cache = pooch.create(
        path=cache_folder(),
        base_url="",
        registry={name: f"sha256:{source['sha256']}"},
        urls={name: source["url"]},
    )
    member = source["archive_member"]
    try:
        return Path(cache.fetch(name, downloader=partial(_unpack, member) if member else None))
    except (OSError, ValueError, KeyError, EOFError, tarfile.TarError) as error:
        origin = f"{member} in {source['url']}" if member else source["url"]
        raise InputError(
            f"Could not download {origin}: {error}\n"
            f"To work offline, save it as {name} under the folder that ABSA_DATA_DIR names."
        ) from error


def _look_up(name: str, sources: Path) -> dict[str, str]:
    with sources.open(encoding="utf-8", newline="") as file:
        for source in csv.DictReader(file, delimiter="\t"):
            if source["file"] == name:
                return source
    raise InputError(f"{name} is neither under ABSA_DATA_DIR nor listed in {sources}.")


def _unpack(member: str, url: str, output: str, cache: pooch.Pooch) -> None:
    """A pooch downloader that keeps one member of a tar archive, so the sha256 is the member's."""
    with tempfile.TemporaryFile() as download:
        pooch.HTTPDownloader()(url, download, cache)
        download.seek(0)
        with tarfile.open(fileobj=download) as archive, Path(output).open("wb") as file:
            if content := archive.extractfile(member):
                shutil.copyfileobj(content, file)
