"""Keeps each finished block on disk, so that a job that is stopped goes on from there."""

import json
import shutil
from collections.abc import Mapping, Sequence
from pathlib import Path

from zero_shot_absa.batch.analyst import Outcome
from zero_shot_absa.batch.targets import replacing


class Journal:
    """A folder with a file for each block, and the description of the job that they belong to."""

    def __init__(self, folder: Path, job: Mapping[str, object]) -> None:
        self.folder = folder
        record, description = folder / "job.json", json.dumps(job)
        same_job = record.is_file() and record.read_text() == description
        self.restarted = record.is_file() and not same_job
        if not same_job:
            self.discard()
            folder.mkdir(mode=0o700)
            with replacing(record) as draft:
                draft.write_text(description)

    def __contains__(self, number: int) -> bool:
        return self._path(number).is_file()

    def save(self, number: int, outcomes: Sequence[Outcome]) -> None:
        """Keep a block. Keeping it twice, as after a worker's retry, changes nothing."""
        with replacing(self._path(number)) as draft:
            draft.write_text(json.dumps(outcomes))

    def load(self, number: int) -> list[Outcome]:
        """A block that was kept."""
        return json.loads(self._path(number).read_text())

    def discard(self) -> None:
        """Remove the folder."""
        if self.folder.exists():
            shutil.rmtree(self.folder)

    def _path(self, number: int) -> Path:
        return self.folder / f"{number}.json"
