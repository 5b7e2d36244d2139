import pandas as pd
import pytest
from datasets import Dataset

from zero_shot_absa import InputError
from zero_shot_absa.frames import summarize, to_dataframe

TABLE = {"sku": ["007", "NA"], "score": [1, 5], "review": ["The food was awful.", ""]}


@pytest.mark.parametrize("table", [pd.DataFrame, Dataset.from_dict])
def test_a_table_keeps_its_columns_and_its_empty_reviews(absa, table):
    reviews = table(TABLE)
    frame = to_dataframe(absa(TABLE["review"]), reviews)
    assert frame[["row", "sku", "input_score"]].values.tolist() == [[1, "007", 1], [2, "NA", 5]]
    assert frame.loc[0, ["aspect", "start", "sentiment"]].tolist() == ["food", 4, "negative"]
    assert pd.isna(frame.loc[1, "aspect"])
    assert summarize(absa(TABLE["review"]), reviews).figures["left_out"] == {"blank": 1}


def test_no_reviews_give_an_empty_frame_with_the_columns():
    frame = to_dataframe([], [])
    assert frame.empty
    assert {"aspect", "sentiment", "category"} < set(frame)


def test_findings_stored_by_dataset_map_summarize_alike(absa):
    mapped = Dataset.from_dict(TABLE).map(
        lambda batch: {"findings": absa(batch["review"])}, batched=True, new_fingerprint="absa"
    )
    direct = summarize(absa(TABLE["review"]), TABLE["review"])
    assert summarize(mapped["findings"], mapped).figures == direct.figures


@pytest.mark.parametrize(
    ("findings", "reviews", "message"),
    [
        ([[]], ["a", "b"], "no list of findings at 1"),
        ([[], []], ["a"], "no review at 1"),
        ([{"aspect": "a"}], ["a"], r"Pass \[findings\]"),
        ([[]], "a", "list of texts"),
        ([[]], [{"pros": "it is very good", "cons": "it is very dear"}], "text_column="),
    ],
)
def test_findings_and_reviews_that_do_not_pair_up_are_refused(findings, reviews, message):
    with pytest.raises(InputError, match=message):
        to_dataframe(findings, reviews)
