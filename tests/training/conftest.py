import os
import subprocess
import sys

import pytest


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
