"""Installs the top-level folders under one name: `app/` is `zero_shot_absa`, the rest its parts."""

from setuptools import find_namespace_packages, setup

PARTS = ["core", "modeling", "data_scripts", "pipelines", "evaluation", "training", "checkpoints"]
FOLDERS = {
    "zero_shot_absa": "app",
    **{f"zero_shot_absa.{part}": part for part in PARTS},
    # A package of its own, so that `absa --help` does not import torch.
    "zero_shot_absa_cli": "cli",
}

setup(
    package_dir=FOLDERS,
    packages=[
        *FOLDERS,
        *(
            f"{package}.{child}"
            for package, folder in FOLDERS.items()
            for child in find_namespace_packages(folder, exclude=["*__pycache__*"])
        ),
    ],
)
