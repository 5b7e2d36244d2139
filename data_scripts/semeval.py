"""Reads SemEval 2014, 2015 and 2016 (Pontiki et al.), and builds a dataset of all three."""

from collections.abc import Sequence
from pathlib import Path
from xml.etree import ElementTree

from datasets import Dataset, DatasetDict, Features, List, Value

from zero_shot_absa.core.errors import InputError
from zero_shot_absa.core.records import SENTIMENTS, Finding, LabelledText, make_finding
from zero_shot_absa.core.sources import fetch
from zero_shot_absa.data_scripts.dataset_folder import check_destination, write_dataset

TITLE = "SemEval ABSA 2014, 2015 and 2016"

FILES = {
    (2014, "restaurants"): {
        "train": "Restaurants_Train_v2.xml",
        "test": "Restaurants_Test_Gold.xml",
    },
    (2014, "laptops"): {"train": "Laptop_Train_v2.xml", "test": "Laptops_Test_Gold.xml"},
    (2015, "restaurants"): {
        "train": "ABSA-15_Restaurants_Train_Final.xml",
        "test": "ABSA15_Restaurants_Test.xml",
    },
    (2015, "laptops"): {
        "train": "ABSA-15_Laptops_Train_Data.xml",
        "test": "ABSA15_Laptops_Test.xml",
    },
    (2015, "hotels"): {"test": "ABSA15_Hotels_Test.xml"},
    (2016, "restaurants"): {
        "train": "ABSA16_Restaurants_Train_SB1_v2.xml",
        "test": "EN_REST_SB1_TEST.xml.gold",
    },
    (2016, "laptops"): {
        "train": "ABSA16_Laptops_Train_SB1_v2.xml",
        "test": "EN_LAPT_SB1_TEST_.xml.gold",
    },
}

FINDINGS = List(
    {
        "aspect": Value("string"),
        "start": Value("int32"),
        "end": Value("int32"),
        "sentiment": Value("string"),
        "score": Value("float64"),
        "scores": {sentiment: Value("float64") for sentiment in SENTIMENTS},
        "opinions": List({"text": Value("string"), "start": Value("int32"), "end": Value("int32")}),
        "category": Value("string"),
    }
)

_SECTIONS = {
    "Columns": """
`text` is one sentence. `findings` has the shape of the zero-shot-absa pipeline's output, with
character offsets. SemEval gives no scores and no opinion words.
""",
    "What each year marks": """
- 2014 marks aspect terms, neutral ones too, but not the product as a whole. A few have the
  sentiment `conflict`. Its sentence-level categories are left out.
- 2015 and 2016 mark only judged targets, once for each `category`. `aspect` is null where the
  target is implied, and for all laptops. Sentences ruled out of scope have no findings.
- The 2016 training sets contain the 2015 test sets.
""",
    "Credit and terms": """
Labelled for SemEval-2014 Task 4, SemEval-2015 Task 12 and SemEval-2016 Task 5 (Pontiki et al.).
The data is reported to be for non-commercial use and not for redistribution: do not publish it.
""",
}


def read_semeval_xml(
    path: Path, tags: Sequence[str] = ("aspectTerm", "Opinion")
) -> list[LabelledText]:
    """The sentences of a file in SemEval's XML, of any of the three years."""
    try:
        return [_read_sentence(node, tags) for node in ElementTree.parse(path).iter("sentence")]
    except (ElementTree.ParseError, KeyError, ValueError) as error:
        raise InputError(f"{path} is not in SemEval's XML format: {error}") from error


def _read_sentence(sentence: ElementTree.Element, tags: Sequence[str]) -> LabelledText:
    text = sentence.findtext("text", "")
    labels = [label for tag in tags for label in sentence.iter(tag)]
    return {"text": text, "findings": [_read_label(text, label.attrib) for label in labels]}


def _read_label(text: str, label: dict[str, str]) -> Finding:
    named = "term" in label or label.get("target", "NULL") != "NULL"
    span = (int(label["from"]), int(label["to"])) if named else None
    return make_finding(text, span, sentiment=label["polarity"], category=label.get("category"))


def read_semeval(year: int, domain: str, split: str) -> list[LabelledText]:
    """One of `FILES`, such as `read_semeval(2014, "laptops", "test")`."""
    return read_semeval_xml(fetch(f"benchmarks/semeval{year}/{FILES[year, domain][split]}"))


def read_restaurant_categories(split: str) -> list[LabelledText]:
    """The restaurants of 2014, with a finding for each of a sentence's categories."""
    path = fetch(f"benchmarks/semeval2014/{FILES[2014, 'restaurants'][split]}")
    return read_semeval_xml(path, ["aspectCategory"])


def build_semeval(folder: Path) -> dict[str, DatasetDict]:
    """Write a config for each year and domain, such as "2014_laptops", and return them."""
    check_destination(folder, TITLE)
    features = Features({"text": Value("string"), "findings": FINDINGS})
    configs = {
        f"{year}_{domain}": DatasetDict(
            {
                split: Dataset.from_list(read_semeval(year, domain, split), features=features)
                for split in splits
            }
        )
        for (year, domain), splits in FILES.items()
    }
    write_dataset(
        folder,
        configs,
        title=TITLE,
        summary="Review sentences with human labels for aspects and their sentiment.",
        sections=_SECTIONS,
        metadata={"language": ["en"], "task_categories": ["token-classification"]},
    )
    return configs
