import os
import subprocess
import sys

import pytest
import yaml
from accelerate.state import AcceleratorState


@pytest.fixture(autouse=True)
def fresh_accelerator():
    """Accelerate keeps its precision for the life of a process."""
    yield
    AcceleratorState._reset_state(reset_partial_state=True)


@pytest.fixture
def recipe(tmp_path, tiny_backbone):
    """Writes a recipe for the tiny backbone, and gives its path."""

    def write(**settings):
        path = tmp_path / "recipe.yaml"
        base = {"backbone": str(tiny_backbone), "precision": "fp32", "learning_rate": 3e-3}
        path.write_text(yaml.safe_dump(base | settings))
        return str(path)

    return write


@pytest.fixture
def launch():
    """Runs a trainer under `accelerate launch`, in two processes on loopback."""

    def run(model, *arguments):
        command = [sys.executable, "-m", "accelerate.commands.launch", "--multi_gpu"]
        command += ["--num_processes", "2", "--main_process_ip", "127.0.0.1"]
        command += ["-m", f"zero_shot_absa.training.{model}", *map(str, arguments)]
        environment = {**os.environ, "ACCELERATE_USE_CPU": "1", "GLOO_SOCKET_IFNAME": "lo"}
        done = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=300)
        assert done.returncode == 0, done.stderr[-3000:]

    return run
