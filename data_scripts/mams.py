"""Reads MAMS (Jiang et al. 2019), where each sentence has aspects of different sentiment."""

from zero_shot_absa.core.records import LabelledText
from zero_shot_absa.core.sources import fetch
from zero_shot_absa.data_scripts.semeval import read_semeval_xml


def read_mams(split: str) -> list[LabelledText]:
    """The aspect-term sentences of the "val" or "test" split."""
    return read_semeval_xml(fetch(f"benchmarks/mams/MAMS-ATSA/{split}.xml"))
