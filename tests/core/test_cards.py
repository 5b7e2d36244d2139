import string

from huggingface_hub import metadata_load
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from zero_shot_absa.core.cards import literal, write_card


def test_the_hub_reads_the_front_matter(tmp_path):
    metadata = {"tags": ["café", "a: b", "x\n---\ny"], "license": "apache-2.0"}
    write_card(tmp_path, title="T", summary="S", metadata=metadata, sections={"Use": "\nRun it.\n"})
    card = tmp_path / "README.md"
    assert metadata_load(card) == metadata
    assert card.read_text(encoding="utf-8").endswith("# T\n\nS\n\n## Use\n\nRun it.\n")


@settings(derandomize=True, deadline=None)
@given(st.text(string.punctuation + "ab1é \n", min_size=1).filter(str.strip))
def test_literal_text_stays_text_in_a_table(text):
    page = f"| {literal(text)} |\n|---|\n"
    tokens = MarkdownIt().enable("table").parse(page)
    (cell,) = [token for token in tokens if token.type == "inline"]
    assert [(c.type, c.content) for c in cell.children] == [("text", " ".join(text.split()))]
