"""Opens a user's file as bytes or as text, compressed or not."""

import gzip
import hashlib
import io
import shutil
import sys
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from functools import partial
from itertools import islice
from pathlib import Path
from typing import IO, cast

import chardet

from zero_shot_absa.core.errors import InputError

STANDARD_INPUT = "-"

_ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]


@contextmanager
def regular_file(path: str | Path) -> Iterator[Path]:
    """A file that can be read many times: `path` itself, or a copy of a pipe or of "-"."""
    file, is_standard_input = Path(path), str(path) == STANDARD_INPUT
    if not is_standard_input:
        if file.is_dir():
            raise InputError(f"{path} is a folder. Name the files in it.")
        if not file.exists():
            raise InputError(f"There is no file {path}.")
        if file.is_file():
            yield file
            return
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder, "standard input" if is_standard_input else file.name)
        pipe = nullcontext(sys.stdin.buffer) if is_standard_input else file.open("rb")
        with pipe as source, copy.open("wb") as target:
            shutil.copyfileobj(source, target)
        yield copy


def format_suffix(path: Path) -> str:
    """The suffix that tells a file's format: ".csv" for "Reviews.CSV.gz"."""
    return Path(path.name.lower().removesuffix(".gz")).suffix


def open_bytes(path: Path) -> IO[bytes]:
    """The file's bytes, unpacked if it is gzip."""
    with path.open("rb") as file:
        packed = file.read(2) == b"\x1f\x8b"
    return cast(IO[bytes], gzip.open(path)) if packed else path.open("rb")


def open_text(path: Path) -> IO[str]:
    """The file's text, with its line ends as they are and undecodable bytes as surrogates."""
    with open_bytes(path) as file:
        # The first accent may come late, and only lines that hold one tell encodings apart.
        head = file.read(4096) + file.readline(4096)
        lines = iter(partial(file.readline, 1 << 20), b"")
        telling = () if b"\0" in head else islice((x for x in lines if not x.isascii()), 20)
        sample = head + b"".join(telling)
    found = chardet.detect(sample, max_bytes=len(sample) + 1, include_encodings=_ENCODINGS)
    encoding = found["encoding"] or "utf-8"
    return io.TextIOWrapper(open_bytes(path), encoding, "surrogateescape", newline="")


def read_lines(path: Path) -> Iterator[str]:
    """The lines of a file, gzipped or not, with their ends. Damage raises `InputError`."""
    try:
        with regular_file(path) as file, open_text(file) as lines:
            lines.reconfigure(errors="strict")  # type: ignore[attr-defined]
            yield from lines
    except (EOFError, UnicodeError, zlib.error, gzip.BadGzipFile) as error:
        raise InputError(f"{path} is damaged, incomplete or not text: {error}") from None


def sha256(path: Path) -> str:
    """The hash of a file's bytes."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
