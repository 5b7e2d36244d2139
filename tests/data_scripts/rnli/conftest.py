import pytest

from zero_shot_absa.core.parsing import load_parser
from zero_shot_absa.data_scripts.rnli.mentions import read_sentence

POSITIVE = "great good nice excellent love sharp friendly delicious sturdy fast well superb happy"
NEGATIVE = (
    "bad slow awful terrible poor mediocre broke rude noisy flimsy useless disappointed weak "
    "problems hate"
)


@pytest.fixture(scope="session")
def lexicon():
    return dict.fromkeys(POSITIVE.split(), 1) | dict.fromkeys(NEGATIVE.split(), -1)


@pytest.fixture(scope="session")
def read(lexicon):
    return lambda text, tone=0: read_sentence(load_parser()(text), lexicon, tone)
