"""The `training` subfolder of a run's output: its record, log and resume state."""

import hashlib
import json
from collections.abc import Callable
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import torch
from safetensors import safe_open
from safetensors.torch import save_file
from torch import Tensor

from zero_shot_absa.core.errors import InputError

RUN_FOLDER = "training"


def digest(data: object) -> str:
    """Tells apart any two things that JSON can hold."""
    return hashlib.sha256(json.dumps(data).encode()).hexdigest()


def _write_json(path: Path, data: object) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_suffix(".partial")
    partial.write_text(json.dumps(data))
    partial.replace(path)


def kept_json(path: Path, work: Callable[[], object]) -> Any:
    """The result of `work`, which is done only if `path` does not hold it yet."""
    if not path.exists():
        _write_json(path, work())
    return json.loads(path.read_text())


@dataclass
class Progress:
    """How far a run has come, and its best validation so far."""

    step: int = 0
    best_step: int = 0
    best: dict[str, float] = field(default_factory=dict)
    stale: int = 0
    scaler: dict[str, Any] = field(default_factory=dict)


class RunFolder:
    """The output folder of one run, which `identity` tells apart from any other run."""

    def __init__(self, out: Path, identity: dict[str, Any]) -> None:
        self.out, self.identity = out, identity
        self.folder = out / RUN_FOLDER
        self._record, self._state = self.folder / "run.json", self.folder / "state.safetensors"

    def finished(self) -> Progress | None:
        """This run's result, if it has one. Refuses a folder that holds anything else."""
        if not self._record.exists():
            if self.out.exists() and any(path != self.folder for path in self.out.iterdir()):
                raise InputError(f"{self.out} is not empty. Choose another --out.")
            return None
        record = json.loads(self._record.read_text())
        if changed := [k for k, value in self.identity.items() if record["run"].get(k) != value]:
            raise InputError(
                f"{self.out} holds a run that differs in: {', '.join(changed)}. "
                "Choose another --out, or delete that folder."
            )
        return Progress(**record["result"]) if record["result"] else None

    def write_record(self, result: Progress | None = None) -> None:
        """Claim the folder or, given a `result`, mark the run as finished."""
        _write_json(self._record, {"run": self.identity, "result": result and asdict(result)})
        if result:
            self._state.unlink(missing_ok=True)

    def log(self, **entry: float) -> None:
        with (self.folder / "log.jsonl").open("a") as file:
            print(json.dumps(entry), file=file)

    def save(
        self,
        progress: Progress,
        weights: dict[str, Tensor],
        best: dict[str, Tensor],
        optimizer: torch.optim.Optimizer,
    ) -> None:
        """Write all that a resume needs as one file, so that a kill leaves it whole."""
        groups = {"weights": weights, "best": best, **optimizer.state_dict()["state"]}
        tensors = {
            f"{group}/{name}": tensor.detach().contiguous()
            for group, named in groups.items()
            for name, tensor in named.items()
        }
        partial = self._state.with_suffix(".partial")
        save_file(tensors, partial, {"progress": json.dumps(asdict(progress))})
        partial.replace(self._state)

    def restore(
        self, weights: dict[str, Tensor], optimizer: torch.optim.Optimizer
    ) -> tuple[Progress, dict[str, Tensor]]:
        """Put back what `save` wrote, if anything. Returns the progress and the best weights."""
        if not self._state.exists():
            return Progress(), {}
        groups: dict[str, dict[str, Tensor]] = {}
        with safe_open(self._state, "pt") as file:
            progress = Progress(**json.loads(file.metadata()["progress"]))
            for key in file.keys():  # noqa: SIM118 (not a dict)
                group, name = key.split("/", 1)
                groups.setdefault(group, {})[name] = file.get_tensor(key).clone()
        copy_into(weights, groups.pop("weights"))
        best = groups.pop("best", {})
        moments = {int(index): state for index, state in groups.items()}
        optimizer.load_state_dict({**optimizer.state_dict(), "state": moments})
        return progress, best


@torch.no_grad()
def copy_into(weights: dict[str, Tensor], values: dict[str, Tensor]) -> None:
    for name, value in values.items():
        weights[name].copy_(value)
