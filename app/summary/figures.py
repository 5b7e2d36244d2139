"""The summary's figures, as JSON-ready dicts. Every count is a number of reviews."""

from typing import TypedDict

JUDGEMENTS = ("positive", "negative")
NO_CATEGORY = "(no category)"
IMPLIED = "(not named)"


class Tally(TypedDict):
    """How many reviews say what about one category or aspect. A review counts once in each."""

    name: str
    positive: int
    negative: int
    lukewarm: int  # neutral, with opinion words: "okay", "nothing special"
    mentioned: int  # named without any opinion
    words: dict[str, list[str]]  # the commonest positive and negative opinion words


class Aspect(Tally):
    """An aspect under its commonest spelling. The findings that name none have an empty `key`."""

    key: str


class Category(Tally):
    """A category with its most judged aspects."""

    aspects: list[Aspect]


class Share(TypedDict):
    """`count` out of `of` reviews, with the 95% interval of that share."""

    count: int
    of: int
    low: float
    high: float


class Segment(TypedDict):
    """The reviews of one group or period."""

    name: str
    reviews: int
    rating: float | None
    shares: dict[str, dict[str, Share]]  # by category, then positive or negative


class Period(Segment):
    """A segment of time. It is `partial` if the reviews begin or end inside it."""

    partial: bool
    after_gap: bool


class Difference(TypedDict):
    """A share that differs from the one it is compared with by more than chance explains."""

    segment: str
    category: str
    sentiment: str
    share: Share
    baseline: Share


class Groups(TypedDict):
    """The comparison of groups. A difference is a group's complaint against the other groups'."""

    column: str
    segments: list[Segment]
    differences: list[Difference]


class Trend(TypedDict):
    """The course over time. A difference is the reviews since its period against those before."""

    column: str
    unit: str
    first: str
    last: str
    undated: int
    segments: list[Period]
    differences: list[Difference]


class RatedComplaint(TypedDict):
    """The mean rating, with its 95% interval, of the reviews that complain about a category."""

    category: str
    reviews: int
    mean: float
    low: float
    high: float


class Ratings(TypedDict):
    """Which complaints go with the lowest ratings."""

    column: str
    reviews: int
    mean: float
    complaints: list[RatedComplaint]


class Figures(TypedDict):
    """All that the printed summary and the report show. `reviews` is the base of the shares."""

    reviews: int
    left_out: dict[str, int]
    overall: Category
    no_verdict: int  # the reviews that are neither positive nor negative overall
    categories: list[Category]
    complaints: list[str]
    praise: list[str]
    ratings: Ratings | None
    groups: Groups | None
    trend: Trend | None
