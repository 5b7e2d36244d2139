import os
from pathlib import Path

import pytest
from hypothesis import settings
from transformers import pipeline

import zero_shot_absa  # noqa: F401

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=50)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def absa():
    return pipeline("zero-shot-absa")


@pytest.fixture(scope="session")
def data_dir():
    folder = os.environ.get("ABSA_DATA_DIR")
    if not folder:
        pytest.skip("needs the benchmark files: set ABSA_DATA_DIR")
    return Path(folder)
