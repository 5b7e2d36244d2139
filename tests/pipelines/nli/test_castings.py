import copy
from itertools import pairwise

import pytest
import spacy
import torch
from transformers import pipeline

from zero_shot_absa import InputError
from zero_shot_absa.core.parsing import load_parser
from zero_shot_absa.pipelines.nli.entailment import encode_pairs

TEXT = "The screen is great but the keyboard is awful."


@pytest.fixture
def asked(nli):
    """The hypotheses of each batch that the model reads."""
    batches = []

    def record(_module, _args, inputs):
        pairs = nli.tokenizer.batch_decode(inputs["input_ids"])
        batches.append([pair.split("</s>")[2].strip() for pair in pairs])

    hook = nli.model.register_forward_pre_hook(record, with_kwargs=True)
    yield batches
    hook.remove()


def test_it_has_no_opinions_or_built_in_categories(nli):
    assert [(f["opinions"], f["category"]) for f in nli(TEXT)] == [([], None)] * 2


def test_labels_are_read_by_name_not_place(nli, same_findings):
    model, order = copy.deepcopy(nli.model), [2, 0, 1]
    layer, names = model.classifier.out_proj, nli.model.config.id2label
    with torch.no_grad():
        layer.weight.copy_(layer.weight[order])
        layer.bias.copy_(layer.bias[order])
    model.config.id2label = {place: names[old].upper() for place, old in enumerate(order)}
    same_findings(pipeline("zero-shot-absa", model=model, tokenizer=nli.tokenizer)(TEXT), nli(TEXT))


def test_a_two_way_model_is_refused(nli):
    model = copy.deepcopy(nli.model)
    model.config.id2label = {0: "entailment", 1: "not_entailment"}
    with pytest.raises(InputError, match="two-way"):
        pipeline("zero-shot-absa", model=model, tokenizer=nli.tokenizer)


def test_a_half_precision_checkpoint_computes_in_fp32_on_a_cpu(nli, tmp_path):
    copy.deepcopy(nli.model).half().save_pretrained(tmp_path)
    nli.tokenizer.save_pretrained(tmp_path)
    assert pipeline("zero-shot-absa", model=tmp_path, device="cpu").model.dtype == torch.float32


def test_the_paper_asks_about_every_span_of_up_to_six_words(nli, asked):
    words = "this laptop has a great screen and keyboard".split()
    findings = nli(" ".join(words), casting="paper", entity="Laptop", batch_size=100)
    spans = {" ".join(words[a : a + n]) for a in range(8) for n in range(1, 7)}
    assert set(asked[0]) == {f"Laptop has {span}." for span in spans}
    assert findings
    assert set(asked[1]) == {f"{finding['aspect']} is great." for finding in findings}
    assert all(a["end"] <= b["start"] for a, b in pairwise(findings))


def test_the_paper_maps_nli_labels_straight_onto_sentiments(nli):
    [finding] = nli(TEXT, aspects=[(28, 36)], casting="paper")
    logits = nli.model(**nli.tokenizer(TEXT, "keyboard is great.", return_tensors="pt")).logits
    names = nli.model.config.id2label
    chances = {names[i]: chance for i, chance in enumerate(logits.softmax(-1)[0].tolist())}
    expected = [chances[name] for name in ("entailment", "neutral", "contradiction")]
    assert list(finding["scores"].values()) == pytest.approx(expected, abs=1e-4)


def test_hypotheses_are_batched_across_texts_and_follow_the_templates(nli, asked):
    templates = {"aspect": "{entity} has a {aspect}.", "positive": "I like the {aspect}."}
    nli(["The screen is great.", "The keyboard is great."], templates=templates, casting="strict")
    assert set(asked[0]) == {"Product has a screen.", "Product has a keyboard."}
    assert {"I like the screen.", "The keyboard is bad."} <= set(asked[1])


@pytest.mark.parametrize(
    "options",
    [
        {"casting": "other"},
        {"entity": " "},
        {"templates": "{aspect}"},
        {"templates": {"colour": "{aspect}"}},
        {"templates": {"aspect": "No placeholder."}},
        {"templates": {"positive": "{aspect} {"}},
        {"templates": {"positive": "{aspect} {other}"}},
    ],
)
def test_bad_options_are_named(nli, options):
    with pytest.raises(InputError, match=next(iter(options)).rstrip("s")):
        nli(TEXT, **options)


def test_a_missing_parser_names_the_command_that_installs_it(nli, monkeypatch):
    def missing(*_, **__):
        raise OSError

    load_parser.cache_clear()
    monkeypatch.setattr(spacy, "load", missing)
    with pytest.raises(InputError, match="python -m spacy download en_core_web_sm"):
        nli(TEXT)


def test_a_long_pair_loses_premise_never_hypothesis(nli):
    hypothesis = "The second screen of this laptop is really very good."
    [ids] = encode_pairs(nli.tokenizer, [("word " * 99, hypothesis)], 20)["input_ids"]
    assert len(ids) == 20
    assert hypothesis in nli.tokenizer.decode(ids)
    with pytest.raises(InputError, match="no room"):
        encode_pairs(nli.tokenizer, [("word", hypothesis * 3)], 20)


def test_the_lenient_casting_asks_whether_it_is_an_aspect_only_of_bare_mentions(nli, asked):
    nli("The screen is great. I opened the box.")
    assert [hypothesis for batch in asked for hypothesis in batch if " has " in hypothesis] == [
        "Product has box."
    ]
