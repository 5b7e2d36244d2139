"""Guards the files that a job writes: never an input, one writer at a time, whole or not at all."""

import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from zero_shot_absa.core.errors import InputError
from zero_shot_absa.data_scripts.files import STANDARD_INPUT


def check_target(target: Path, inputs: Sequence[str]) -> None:
    """Refuse a file that cannot be written, or that is an input under any of its names."""
    if not target.parent.is_dir():
        raise InputError(f"Cannot write {target}: there is no folder {target.parent}.")
    if not target.exists():
        return
    if not target.is_file():
        raise InputError(f"Cannot write {target}: it is not a file.")
    for name in inputs:
        with suppress(OSError):  # an input that is missing, or a stream without a descriptor
            status = os.fstat(sys.stdin.fileno()) if name == STANDARD_INPUT else Path(name).stat()
            if os.path.samestat(status, target.stat()):
                raise InputError(f"{target} is an input, and would be lost. Choose another name.")


def hidden_beside(target: Path, suffix: str) -> Path:
    """A working file next to the target, on the same disk."""
    target = target.resolve()
    return target.with_name(f".{target.name}.{suffix}")


@contextmanager
def locked(target: Path) -> Iterator[None]:
    """Be the only run that writes `target`. The system frees the lock of a run that is killed."""
    path = hidden_beside(target, "lock")
    lock = FileLock(path, blocking=False)
    try:
        lock.acquire()
    except Timeout:
        raise InputError(
            f"Another run is writing {target}. Wait, or choose another name."
        ) from None
    try:
        yield
    finally:
        with suppress(OSError):  # Windows removes it on release instead
            path.unlink()
        lock.release()


@contextmanager
def replacing(target: Path) -> Iterator[Path]:
    """A path to write to, which takes the target's name only once it is whole and on disk."""
    draft = hidden_beside(target, "draft")
    try:
        draft.unlink(missing_ok=True)
        draft.touch(target.stat().st_mode & 0o777 | 0o600 if target.exists() else 0o666)
        yield draft
        with draft.open("rb+") as file:
            os.fsync(file.fileno())
        draft.replace(target.resolve())
    finally:
        draft.unlink(missing_ok=True)
