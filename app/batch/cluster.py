"""Runs the analyst on Ray Data, one model a worker."""

import json
import logging
import os
import re
import socket
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path

from zero_shot_absa.batch.analyst import Analyst, Block, Outcome, Settings
from zero_shot_absa.core.errors import InputError

try:
    import ray
except ImportError:
    raise InputError("--ray needs Ray: pip install '.[ray]'") from None

# The texts travel through Ray, so workers need no shared disk. This many blocks go at a time.
WAVE_BLOCKS = 512


class Worker:
    """An analyst that takes and gives numbered blocks as JSON."""

    def __init__(self, settings: Settings) -> None:
        self.analyst = Analyst(settings)

    def __call__(self, batch: Mapping[str, Sequence]) -> dict[str, Sequence]:
        outcomes = [json.dumps(self.analyst(json.loads(block))) for block in batch["block"]]
        return {"number": batch["number"], "outcomes": outcomes}


def analyse_on_ray(
    address: str, settings: Settings, blocks: Iterable[tuple[int, Block]]
) -> Iterator[tuple[int, list[Outcome]]]:
    """Each block's outcomes, in any order. Ray restarts a dead worker and redoes its block."""
    settings = replace(
        settings, model=_absolute(settings.model), detector=_absolute(settings.detector)
    )
    _connect(address)
    try:
        gpus = int((settings.device or "").startswith("cuda"))
        if gpus and not ray.cluster_resources().get("GPU"):
            raise InputError(f"--device {settings.device}: the Ray cluster has no GPU.")
        items = ({"number": number, "block": json.dumps(block)} for number, block in blocks)
        while wave := list(islice(items, WAVE_BLOCKS)):
            results = ray.data.from_items(wave, override_num_blocks=len(wave)).map_batches(
                Worker,
                fn_constructor_args=(settings,),
                batch_size=1,
                compute=ray.data.ActorPoolStrategy(min_size=1, max_size=len(wave)),
                num_cpus=1,
                num_gpus=gpus,
            )
            for batch in results.iter_batches(batch_size=None, prefetch_batches=0):
                for number, outcomes in zip(batch["number"], batch["outcomes"], strict=True):
                    yield int(number), json.loads(outcomes)
    except ray.exceptions.RayError as error:
        cause = str(error).strip().rpartition("\n")[2]
        raise InputError(f"The Ray job failed: {cause}") from error
    finally:
        ray.shutdown()


def _absolute(model: str | None) -> str | None:
    return str(Path(model).resolve()) if model and Path(model).exists() else model


def _connect(address: str) -> None:
    """Join a running cluster. A new one would probe cloud addresses, whatever its settings."""
    if address != "auto" and not re.fullmatch(r"[^/]+:\d+", address):
        raise InputError("--ray takes the HOST:PORT of a cluster begun with `ray start`, or auto.")
    os.environ["RAY_USAGE_STATS_ENABLED"] = "0"
    try:
        if address != "auto":  # Ray itself would retry a wrong address for minutes
            host, _, port = address.rpartition(":")
            socket.create_connection((host.strip("[]"), int(port)), timeout=10).close()
        ray.init(address, log_to_driver=False, logging_level=logging.ERROR)
    except (OSError, ValueError, OverflowError) as error:
        raise InputError(f"Cannot reach Ray at {address}: {error}") from None
    ray.data.DataContext.get_current().enable_progress_bars = False
    logging.getLogger("ray.data").setLevel(logging.ERROR)
