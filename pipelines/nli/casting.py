"""Table 2 of the CORN paper: the hypotheses, and how NLI labels become ABSA labels."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from string import Formatter

from zero_shot_absa.core import prompts
from zero_shot_absa.core.errors import InputError
from zero_shot_absa.core.records import Span
from zero_shot_absa.pipelines.nli import candidates
from zero_shot_absa.pipelines.nli.entailment import Verdict
from zero_shot_absa.pipelines.windows import Window

NEUTRAL_BAND = 0.07
SHARPNESS = 6.0
# The placeholder that each template needs. All may hold {entity} too.
PLACEHOLDERS = {
    "aspect": "aspect",
    "positive": "aspect",
    "negative": "aspect",
    "category": "category",
}


@dataclass(frozen=True)
class Casting:
    """One way to put ABSA to an NLI model.

    Attributes:
        candidates: The spans of each sentence that may be aspects.
        is_aspect: Whether the verdict on the `aspect` hypothesis makes a span one.
        wholes: Names for the reviewed thing as a whole, beside the entity; None marks none.
        aspect: The hypothesis that a span is an aspect.
        positive: The hypothesis that it is praised.
        negative: The hypothesis that it is blamed, if that is asked too.
        category: The hypothesis that something is about a category.
        judged_suffices: Whether a span that is praised or blamed is an aspect without more ado.
    """

    candidates: Callable[[Sequence[str], Sequence[Window]], Iterator[list[Span]]]
    is_aspect: Callable[[Verdict], bool]
    wholes: frozenset[str] | None
    positive: str
    negative: str | None
    aspect: str = prompts.HAS
    category: str = "This is about {category}."
    judged_suffices: bool = False

    @property
    def sentiment_templates(self) -> list[str]:
        return [self.positive, self.negative] if self.negative else [self.positive]


_STRICT = Casting(
    candidates.phrases,
    lambda verdict: verdict.entailment > 0.5,
    frozenset("product item purchase place spot machine device model unit experience".split()),
    prompts.GOOD,
    prompts.BAD,
)
CASTINGS = {
    # Stock models often deny that a laptop "has" the very thing that a sentence praises.
    "lenient": replace(_STRICT, is_aspect=lambda v: v.entailment > 0.7, judged_suffices=True),
    "strict": _STRICT,
    "paper": Casting(
        candidates.every_span,
        lambda verdict: verdict.entailment == max(verdict),
        None,
        prompts.GREAT,
        None,
    ),
}


def sentiment_chances(good: Verdict, bad: Verdict | None = None) -> list[float]:
    """Positive, neutral and negative, from the verdicts on the sentiment hypotheses.

    With one hypothesis the NLI labels map straight onto them, as in the paper. With two, the
    evidence for praise is set against the evidence for blame, and a small lead is neutral.
    """
    if bad is None:
        return list(good)
    lead = (good.entailment + bad.contradiction - good.contradiction - bad.entailment) / 2
    weights = [math.exp(SHARPNESS * evidence) for evidence in (lead, NEUTRAL_BAND, -lead)]
    return [weight / sum(weights) for weight in weights]


def choose_casting(name: str, templates: Mapping[str, str | None] | None) -> Casting:
    """A named casting, with the user's `templates` in place of its own."""
    if name not in CASTINGS:
        raise InputError(f"casting must be one of {', '.join(CASTINGS)}; got {name!r}.")
    if not isinstance(templates, Mapping | None) or (templates or {}).keys() - PLACEHOLDERS:
        raise InputError(
            f"templates is a dict with any of {', '.join(PLACEHOLDERS)}; got {templates!r}."
        )
    for key, template in (templates or {}).items():
        if (key, template) != ("negative", None) and _fields(template) != {PLACEHOLDERS[key]}:
            raise InputError(
                f"The {key} template must hold {{{PLACEHOLDERS[key]}}}, may hold {{entity}}, and "
                f"no other braces; got {template!r}."
            )
    return replace(CASTINGS[name], **(templates or {}))  # type: ignore[arg-type]


def _fields(template: object) -> set[str | None]:
    try:
        return {field for _, field, _, _ in Formatter().parse(str(template))} - {None, "entity"}
    except ValueError:
        return set()
