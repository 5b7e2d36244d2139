from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from zero_shot_absa.data_scripts.rnli.aspects import AspectSet
from zero_shot_absa.data_scripts.rnli.examples import nli_label
from zero_shot_absa.data_scripts.rnli.propagation import propagate
from zero_shot_absa.data_scripts.rnli.seeds import seeds_from_features, seeds_from_lexicon


@pytest.mark.parametrize(
    ("text", "clauses"),
    [
        (
            "The food was great, but the staff was rude.",
            ["the food was great", "the staff was rude"],
        ),
        ("Although the room was small, we liked it.", ["the room was small", "we liked it"]),
        ("The screen is bright and sharp.", ["the screen is bright and sharp"]),
        ("I think that the fan is noisy.", ["I think that the fan is noisy"]),
    ],
)
def test_clauses_stand_alone(read, text, clauses):
    assert [clause.text for clause in read(text).clauses] == clauses


@given(st.lists(st.sampled_from(["the food", "was", "not", "good", ",", "but", "I", "-", "😀"])))
def test_clauses_and_mentions_are_cut_from_the_text(read, words):
    text = " ".join(words)
    for clause in read(text).clauses:
        assert clause.text.lower() in text.lower()
        assert all(mention.text in clause.text.lower() for mention in clause.mentions)


@pytest.mark.parametrize(
    ("text", "tone", "expected"),
    [
        ("The food was great, but the staff was rude.", 0, ["positive", "negative"]),
        ("It has a nice screen and a poor battery.", 0, ["positive", "negative"]),
        ("The screen is not very good.", 0, ["negative"]),
        ("I did not like the soup.", 0, ["negative"]),
        ("The screen is not only good.", 0, ["positive"]),
        ("The soup was too salty.", 0, ["negative"]),
        ("The service was pretty slow.", 0, ["negative"]),
        ("I am disappointed with the keyboard.", 0, ["negative"]),
        ("I ordered the soup.", 0, ["neutral"]),
        ("The food was great.", -1, ["positive"]),
        ("I ordered the soup.", -1, [None]),
        ("The soup would be great.", 0, [None]),
        ("I don't think the soup is good.", 0, [None]),
        ("The soup was watery.", 0, [None]),
    ],
)
def test_polarity(read, text, tone, expected):
    assert [mention.polarity for mention in read(text, tone).mentions] == expected


def test_propagation_follows_each_rule_family(read):
    texts = [
        "The screen is great.",  # R1
        *["The screen is vivid."] * 2,  # R2
        "The colors are vivid.",  # R1 again, from what R2 found
        "I cleaned the screen and the keyboard.",  # R3, conjunction
        "The keyboard has a backlight.",  # R3, possession
        *["The trip was great and memorable."] * 2,  # R4
        "I opened the window.",
    ]
    mentions = [mention for text in texts for mention in read(text).mentions]
    targets, opinions = propagate(mentions, set(), ["great"])
    assert targets == {"screen", "color", "keyboard", "backlight"}
    assert opinions == {"great", "vivid", "memorable"}


def test_seeds_from_features_start_propagation_without_the_lexicon(read):
    seeds = seeds_from_features([read("The card comes in an envelope.")])
    mentions = read("I kept the envelope and the ribbon.").mentions
    assert propagate(mentions, seeds, [])[0] == {"card", "envelope", "ribbon"}


def test_pruning_leaves_out_people_dealers_and_the_product_itself(read, lexicon):
    texts = [
        *["The keyboard is great.", "This laptop is great.", "The battery life is poor."] * 3,
        *["My sister is happy.", "I bought it at Staples."] * 2,
    ]
    sentences = [read(text) for text in texts]
    mentions = [mention for sentence in sentences for mention in sentence.mentions]
    background = Counter(mention.head for mention in mentions)
    aspects = AspectSet("laptops", sentences, seeds_from_lexicon(sentences), lexicon, background)
    assert {mention.text: aspects.verdict(mention) for mention in mentions} == {
        "keyboard": True,
        "battery life": True,
        "laptop": False,
        "sister": False,
        "staples": False,
    }
    assert aspects.entities == ["Product", "Laptop"]


@pytest.mark.parametrize(
    ("premise", "labels"),
    [
        ("positive", ["entailment", "entailment", "contradiction"]),
        ("neutral", ["neutral", "entailment", "neutral"]),
        ("negative", ["contradiction", "entailment", "entailment"]),
        (None, ["neutral", "neutral", "neutral"]),
    ],
)
def test_table_3(premise, labels):
    assert [nli_label(premise, h) for h in ("positive", "neutral", "negative")] == labels
