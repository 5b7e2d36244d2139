import pytest

from zero_shot_absa import InputError
from zero_shot_absa.core.categories import built_in_categories
from zero_shot_absa.data_scripts.names import read_categories


def test_built_in_headings_serve_services_and_list_each_name_once(absa):
    headings = built_in_categories()
    names = [name for heading, others in headings.items() for name in (heading, *others)]
    assert 100 <= len(headings) <= 150
    assert len(names) == len(set(names))
    assert {"billing", "refunds", "login", "waiting time", "battery"} <= set(headings)
    assert absa.model.config.headings == list(headings)


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("- food\n- no\n- 4.0", {"food": [], "no": [], "4.0": []}),
        ("food: [pizza, on]\nprice:", {"food": ["pizza", "on"], "price": []}),
        ('{"food": {"pizza": 0.7}, "fee": "a charge"}', {"food": ["pizza"], "fee": ["a charge"]}),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_category_files_are_read_as_text(tmp_path, content, expected, encoding):
    (tmp_path / "c.yaml").write_text(content, encoding=encoding)
    assert read_categories(tmp_path / "c.yaml") == expected


@pytest.mark.parametrize("content", ["", "food", "[a, [b]]", "a: [b", "a: [[b]]"])
def test_a_bad_category_file_is_named(tmp_path, content):
    (tmp_path / "c.yaml").write_text(content)
    with pytest.raises(InputError, match=r"c\.yaml"):
        read_categories(tmp_path / "c.yaml")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.yaml", "Café: [crème brûlée, 720]\nPrice:\n"),
        ("a.JSON", '{\n\t"Café": ["crème brûlée", 720],\n\t"Price": null\n}'),
    ],
)
def test_a_file_is_read_as_people_save_it(tmp_path, encoding, name, text):
    (tmp_path / name).write_text(text, encoding=encoding, newline="\r\n")
    assert read_categories(tmp_path / name) == {"Café": ["crème brûlée", "720"], "Price": []}
