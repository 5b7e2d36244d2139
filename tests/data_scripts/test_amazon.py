import json
from pathlib import Path

import pytest

from zero_shot_absa.data_scripts.amazon import category_name, read_features


@pytest.mark.parametrize(
    "name", ["Gift_Cards_5.json.gz", "meta_Gift_Cards.json.gz", "Gift_Cards.json", "Gift_Cards.csv"]
)
def test_reviews_and_metadata_share_a_category(name):
    assert category_name(Path("data", name)) == "Gift_Cards"


def test_features_lose_their_markup(tmp_path):
    products = [{"feature": ["<b>Nuts</b> &amp;\n bolts", ""]}, {"title": "None"}, {"feature": []}]
    path = tmp_path / "meta_Tools.json"
    path.write_text("".join(json.dumps(product) + "\n" for product in products))
    assert list(read_features(path)) == ["Nuts & bolts"]
