"""The summary as plain text."""

import textwrap
from collections.abc import Iterator

from zero_shot_absa.summary import wording
from zero_shot_absa.summary.figures import Category, Figures, Groups, Ratings, Trend
from zero_shot_absa.summary.rankings import leading
from zero_shot_absa.summary.wording import counted, percent

MAX_LISTED = 12
WIDTH = 100


def format_summary(figures: Figures, width: int = WIDTH) -> str:
    """The headline, the categories and whichever comparisons were asked for."""
    parts = [_headline(figures, width), _categories(figures, width)]
    if figures["ratings"]:
        parts.append(_ratings(figures["ratings"]))
    if figures["groups"]:
        parts.append(_groups(figures["groups"]))
    if figures["trend"]:
        parts.append(_trend(figures["trend"]))
    return "\n\n".join(filter(None, map("\n".join, parts)))


def _headline(figures: Figures, width: int) -> Iterator[str]:
    reviews, overall = figures["reviews"], figures["overall"]
    yield f"{counted(reviews, 'review')} analysed. {wording.left_out(figures)}".rstrip()
    if not reviews:
        return
    yield "Counts are reviews; percentages are shares of those analysed.\n"
    if overall["positive"] or overall["negative"]:
        yield (
            f"Overall: {percent(overall['positive'], reviews)} positive ({overall['positive']:,}), "
            f"{percent(overall['negative'], reviews)} negative ({overall['negative']:,}), "
            f"{percent(figures['no_verdict'], reviews)} with no verdict on the whole"
        )
        yield from (f"  {line}" for line in _opinion_lines(overall, width - 2))
    else:
        yield "Overall: no review judges the thing as a whole."
    by_name = {each["name"]: each for each in figures["categories"]}
    complaints = [f"{n} {percent(by_name[n]['negative'], reviews)}" for n in figures["complaints"]]
    praise = [f"{n} {percent(by_name[n]['positive'], reviews)}" for n in figures["praise"]]
    for title, items in (("Top complaints: ", complaints), ("Top praise:     ", praise)):
        if items:
            yield textwrap.fill(title + ", ".join(items), width, subsequent_indent=" " * len(title))


def _categories(figures: Figures, width: int) -> Iterator[str]:
    judged = [each for each in figures["categories"] if each["positive"] or each["negative"]]
    listed = leading(figures, MAX_LISTED)
    if not listed:
        return
    name_width = max(len("category"), *(len(each["name"]) for each in listed))
    count_width = len(f"{figures['reviews']:,}") + 7

    def row(name: str, positive: str, negative: str) -> str:
        return f"{name:{name_width}}  {positive:>{count_width}}  {negative:>{count_width}}   "

    def cell(count: int) -> str:
        return f"{count:,} {percent(count, figures['reviews']):>5}"

    yield row("category", "positive", "negative") + "top aspects, opinion words"
    for each in listed:
        start = row(each["name"], cell(each["positive"]), cell(each["negative"]))
        room = max(width - len(start), 30)
        named = [a["name"] for a in each["aspects"] if a["key"] and a["positive"] + a["negative"]]
        details = [*filter(None, [_fit(named[:5], room)]), *_opinion_lines(each, room)]
        yield (start + f"\n{' ' * len(start)}".join(details)).rstrip()
    if more := len(judged) - len(listed):
        yield f"... and {more} more categories, which --report shows"


def _opinion_lines(category: Category, width: int) -> Iterator[str]:
    for sign, sentiment in (("+", "positive"), ("-", "negative")):
        if words := category["words"][sentiment]:
            yield f"{sign} {_fit(words, width - 2)}"


def _fit(items: list[str], width: int) -> str:
    """As many whole items as the width holds, and at least one."""
    line = ", ".join(items)
    return line if len(line) <= width or len(items) == 1 else _fit(items[:-1], width)


def _ratings(ratings: Ratings) -> Iterator[str]:
    yield f"Complaints with the lowest ratings (all reviews: {ratings['mean']:.1f})"
    for each in ratings["complaints"][:5]:
        yield f"  {each['mean']:.1f}  {each['category']} ({counted(each['reviews'], 'review')})"
    if not ratings["complaints"]:
        yield "  No complaint has enough rated reviews."


def _groups(groups: Groups) -> Iterator[str]:
    yield f"What stands out by {groups['column']}"
    for each in groups["differences"]:
        here, there = wording.shares(each)
        measure = wording.measure(each["category"], each["sentiment"])
        yield f"  {each['segment']}: {measure}, {here} against {there} elsewhere"
    if not groups["differences"]:
        yield "  Nothing beyond chance."


def _trend(trend: Trend) -> Iterator[str]:
    yield f"What changed, {wording.date_range(trend)}"
    for each in trend["differences"]:
        now, before = wording.shares(each)
        measure = wording.measure(each["category"], each["sentiment"])
        yield f"  {measure}: from {before} to {now} {wording.since(each, trend)}"
    if not trend["differences"]:
        yield "  Nothing beyond chance."
