"""What the card of each kind of model says: its use, its limits and its credits."""

from pathlib import Path
from typing import NamedTuple

from zero_shot_absa.core.cards import PLACE, write_card

_ABSA = f"""import zero_shot_absa
from transformers import pipeline

absa = pipeline("zero-shot-absa", model="{PLACE}")
print(absa("The battery life is superb, but it cost a fortune."))"""
_CLASSIFIER = f"""import zero_shot_absa
from transformers import pipeline

detector = pipeline("text-classification", model="{PLACE}")
print(detector("it cost a fortune"))"""
_TEACHER = f"""import zero_shot_absa
from transformers import AutoModel

teacher = AutoModel.from_pretrained("{PLACE}")
print(teacher.classify([["it", "cost", "a", "fortune"]]))"""
_KNOWLEDGE = (
    'The method is that of Zheng, Cai and Li (2022), "Enhance Weakly-Supervised Aspect Detection '
    'with External Knowledge". ConceptNet (Speer, Chin and Havasi 2017) is under CC BY-SA 4.0.'
)


class Kind(NamedTuple):
    """A kind of model: its classes' names, and the fixed parts of its card."""

    model_class: str
    auto_class: str
    title: str
    summary: str
    usage: str
    limits: str
    credits: str


KINDS = {
    "absa-tagger": Kind(
        "AbsaTagger",
        "AutoModelForTokenClassification",
        "ABSA tagger",
        "Finds aspects, their sentiment, opinion words and category in one pass.",
        _ABSA,
        "It reads each sentence alone, and is weakest on sarcasm and far from its training text.",
        "Its category names are embedded by all-MiniLM-L6-v2 (Reimers and Gurevych 2019).",
    ),
    "corn": Kind(
        "CornModel",
        "AutoModelForSequenceClassification",
        "CORN",
        "A three-way NLI model, post-trained for aspect-based sentiment analysis.",
        _ABSA,
        "It needs spaCy to find aspects, gives no opinion words, and is slower than a tagger.",
        'The method is that of Shu, Xu, Liu and Chen, "Zero-Shot Aspect-Based Sentiment Analysis".',
    ),
    "absa-detector": Kind(
        "DetectorStudent",
        "AutoModelForSequenceClassification",
        "Aspect detector",
        "Sorts clause-sized segments of reviews into its maker's categories, or Misc.",
        _CLASSIFIER,
        "It gives a segment one category, and knows only the domain of its training reviews.",
        _KNOWLEDGE,
    ),
    "absa-detector-teacher": Kind(
        "DetectorTeacher",
        "AutoModel",
        "Aspect detector's teacher",
        "Sorts segments, given as lemmas, into its maker's categories or Misc by their words.",
        _TEACHER,
        "It ignores word order. Its config lists the common words of its training reviews.",
        _KNOWLEDGE,
    ),
}


def write_model_card(
    folder: Path,
    model_type: str,
    *,
    training: str,
    results: str,
    base_model: str | None = None,
    licence: str | None = None,
    title: str | None = None,
    limits: str = "",
    credits: str = "",
) -> None:
    """Write the card of any of this package's models. `limits` and `credits` add to the kind's."""
    kind = KINDS[model_type]
    optional = {"license": licence, "base_model": base_model}
    metadata = {
        "language": "en",
        **{key: value for key, value in optional.items() if value},
        "library_name": "transformers",
        "tags": ["zero-shot-absa", "aspect-based-sentiment-analysis"],
    }
    sections = {
        "Use": f"It needs the `zero-shot-absa` package.\n\n```python\n{kind.usage}\n```",
        "Training": training,
        "Results": results,
        "Limits": f"English only. {kind.limits} Use it to summarise many texts, not to decide "
        f"about one person or one case.\n\n{limits}",
        "Credits": f"{kind.credits} {credits}",
    }
    write_card(
        folder,
        title=title or kind.title,
        summary=kind.summary,
        metadata=metadata,
        sections=sections,
    )
