"""A real Ray. It probes cloud addresses as it starts, so it gets no network but loopback."""

import json
import os
import secrets
import socket
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

from zero_shot_absa.batch import job
from zero_shot_absa_cli.main import main

pytestmark = [
    pytest.mark.ray,
    pytest.mark.skipif(
        not os.environ.get("ABSA_TEST_RAY")
        or [name for _, name in socket.if_nameindex()] != ["lo"],
        reason="needs a network namespace with only loopback: make test-ray",
    ),
]

PORT = 6399


def wait_for(condition, seconds=150):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


@pytest.fixture
def head(monkeypatch):
    with tempfile.TemporaryDirectory() as folder:
        token = Path(folder, "token")
        token.write_text(secrets.token_hex(32))
        monkeypatch.setenv("RAY_AUTH_TOKEN_PATH", str(token))
        monkeypatch.setenv("RAY_USAGE_STATS_ENABLED", "0")
        options = (
            f"start --head --block --port={PORT} --node-ip-address=127.0.0.1 --num-cpus=2 "
            "--include-dashboard=false --disable-usage-stats --object-store-memory=200000000"
        )
        command = [Path(sys.executable).with_name("ray"), *options.split(), f"--temp-dir={folder}"]
        process = psutil.Popen(command)
        try:
            ready = Path(folder, "session_latest/sockets/raylet")
            wait_for(lambda: ready.exists() or process.poll() is not None)
            assert process.poll() is None
            yield process
        finally:
            family = [process, *process.children(recursive=True)]
            for member in family:
                with suppress(psutil.NoSuchProcess):
                    member.kill()
            process.wait()


def kill_a_worker(head, progress, blocks):
    """Kill one of this cluster's workers once the job is under way; say how far it had come."""
    wait_for(lambda: len(list(progress.glob("[0-9]*.json"))) >= blocks)
    for child in head.children(recursive=True):
        with suppress(psutil.Error):
            if " ".join(child.cmdline()).startswith("ray::MapWorker"):
                child.kill()
                return len(list(progress.glob("[0-9]*.json")))
    raise AssertionError("no worker was running")


def test_a_killed_worker_loses_and_doubles_no_row(head, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(job, "BLOCK_ROWS", 50)
    texts = [f"Room {n} was dirty, but the staff were kind." for n in range(1500)]
    Path("in.txt").write_text("\n".join(texts))
    with ThreadPoolExecutor() as pool:
        killed = pool.submit(kill_a_worker, head, tmp_path / ".ray.jsonl.progress", 3)
        assert main(["analyze", "in.txt", "--output=ray.jsonl", f"--ray=127.0.0.1:{PORT}"]) == 0
    assert killed.result() < 20
    assert main(["analyze", "in.txt", "--output=local.jsonl"]) == 0

    def judgements(name):
        rows = map(json.loads, Path(name).read_text().splitlines())
        return [(r["text"], [(f["aspect"], f["sentiment"]) for f in r["findings"]]) for r in rows]

    assert [text for text, findings in judgements("ray.jsonl") if findings] == texts
    assert judgements("ray.jsonl") == judgements("local.jsonl")
