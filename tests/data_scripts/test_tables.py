import csv
import gzip
import io
import json
import sys

import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from zero_shot_absa import InputError
from zero_shot_absa.data_scripts.tables import read_rows

RECORDS = [
    {"id": "007", "region": "NA", "text": "The café’s crème brûlée; “superb”, really"},
    {"id": "008", "region": "", "text": 'Rude staff,\nand the "deluxe" room smelled'},
    {"id": "009", "region": "EU", "text": "Fine"},
]
CELLS = [list(RECORDS[0]), *(list(record.values()) for record in RECORDS)]


def delimited(rows=CELLS, **dialect):
    text = io.StringIO(newline="")
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


def saved(folder, name, content):
    path = folder / name
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def values(path, **options):
    rows = list(read_rows(path, **options))
    assert [row.error for row in rows] == [None] * len(rows)
    return [row.values for row in rows]


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


LINES = "".join(json.dumps(record) + "\n" for record in RECORDS)
FILES = {
    "clean.csv": delimited(),
    "semicolons.csv": delimited(delimiter=";"),
    "tabs.tsv": delimited(delimiter="\t"),
    "mark.CSV": delimited().encode("utf-8-sig"),
    "windows.csv": delimited().encode("cp1252"),
    "unicode text.txt": delimited(delimiter="\t").encode("utf-16"),
    "title.csv": "Reviews\nExported on,2025-01-31\n\n" + delimited(),
    "padded title.csv": "Reviews, spring;;\n" + delimited(delimiter=";"),
    "sep.csv": "sep=;\n" + delimited(delimiter=";"),
    "blank rows.csv": delimited([CELLS[0], [], CELLS[1], ["", "", ""], *CELLS[2:], []]),
    "trailing commas.csv": delimited([[*row, ""] for row in CELLS]),
    "joined.csv": delimited(CELLS[:2]) + delimited([CELLS[0], *CELLS[2:]]),
    "packed.csv.gz": gzip.compress(delimited().encode()),
    "lines.jsonl": LINES,
    "lines.json.gz": gzip.compress(LINES.encode()),
    "array.json": json.dumps(RECORDS, indent=2),
    "wrapped.json": json.dumps({"count": 3, "reviews": RECORDS}),
    "pandas.json": pd.DataFrame(RECORDS).to_json(),
    "table.parquet": pd.DataFrame(RECORDS).to_parquet(),
}


@pytest.mark.parametrize("name", FILES)
def test_a_file_as_people_save_it_reads_like_a_clean_one(tmp_path, name):
    assert values(saved(tmp_path, name, FILES[name])) == RECORDS


@pytest.mark.parametrize("name", FILES)
def test_standard_input_needs_no_name_to_tell_its_format(tmp_path, monkeypatch, name):
    with saved(tmp_path, name, FILES[name]).open() as stream:
        monkeypatch.setattr(sys, "stdin", stream)
        assert values("-") == RECORDS


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8"])
def test_the_first_accent_may_come_late(tmp_path, encoding):
    text = "id,text\n" + "1,Plain words all the way\n" * 20_000 + "2,Café\n"
    assert values(saved(tmp_path, "a.csv", text.encode(encoding)))[-1]["text"] == "Café"


def test_bytes_of_another_encoding_spoil_only_their_row(tmp_path):
    text = ("id,text\n" + "1,Café crème\n" * 2000).encode() + b"2,Caf\xe9\n"
    *good, bad = read_rows(saved(tmp_path, "a.csv", text))
    assert {row.values["text"] for row in good} == {"Café crème"}
    assert (bad.line, bad.error) == (2002, "some bytes are not in the file's encoding")


@pytest.mark.parametrize(
    ("name", "header"), [("a.txt", ""), ("a.csv", "text\n"), ("a.csv", "What did you think?\n")]
)
def test_commas_in_a_list_of_reviews_are_text(tmp_path, name, header):
    reviews = ["Great food, bad service", "Nice room, rude staff", '"Best" ever, they said']
    rows = values(saved(tmp_path, name, header + "\n".join(reviews)))
    assert rows == [{header.strip() or "text": review} for review in reviews]


def test_qualtrics_labels_are_not_answers(tmp_path):
    rows = [
        ["StartDate", "ResponseId", "Q1"],
        ["Start Date", "Response ID", "What did you like?"],
        ['{"ImportId":"startDate"}', '{"ImportId":"_recordId"}', '{"ImportId":"QID1_TEXT"}'],
        ["2025-01-31", "R_1", "The price"],
    ]
    expected = [dict(zip(rows[0], rows[3], strict=True))]
    assert values(saved(tmp_path, "a.csv", delimited(rows))) == expected
    assert values(workbook(tmp_path / "a.xlsx", Sheet=[*rows[:2], rows[3]])) == expected


def test_surveymonkey_labels_join_their_questions(tmp_path):
    rows = [
        ["Respondent ID", "Why?", "Rate us", "", ""],
        ["", "Open-Ended Response", "Food", "Staff", "Comment"],
        ["11", "The price", "4", "5", "Nice"],
    ]
    [record] = values(saved(tmp_path, "a.csv", delimited(rows)))
    assert record == {
        "Respondent ID": "11",
        "Why?": "The price",
        "Rate us - Food": "4",
        "Rate us - Staff": "5",
        "Rate us - Comment": "Nice",
    }


def test_columns_without_a_name_of_their_own_are_kept(tmp_path):
    [record] = values(saved(tmp_path, "a.csv", ",text,text\n0,Good,Bad\n"))
    assert record == {"column 1": "0", "text": "Good", "text 2": "Bad"}


@pytest.mark.parametrize(
    "text",
    [
        "1,Great food\n2,Rude staff\n",
        "The food was great\nRude staff\n",
        "Nice room, bad bed\nOK\n",
    ],
)
def test_a_file_without_a_header_does_not_lose_its_first_row(tmp_path, text):
    with pytest.raises(InputError, match="looks like data"):
        values(saved(tmp_path, "a.csv", text))


def test_a_broken_csv_row_costs_no_other(tmp_path):
    text = 'id,text\n1,"Two\nlines"\n2,"never closed\n3,Good\n4,too,many\n5\n6,"Last, fine"\n'
    rows = list(read_rows(saved(tmp_path, "a.csv", text)))
    assert [row.values["id"] for row in rows] == list("123456")
    assert [row.line for row in rows if row.error] == [4, 6, 7]
    assert rows[3].values["unread"] == "many"
    assert rows[5].values["text"] == "Last, fine"


def test_a_broken_json_line_costs_no_other(tmp_path):
    text = '{"text": "cut\n\n{"text": "half \\ud83d", "stars": NaN}\n[1]\n'
    rows = list(read_rows(saved(tmp_path, "a.jsonl", text)))
    assert [row.line for row in rows if row.error] == [1, 4]
    assert rows[0].values == {"unread": '{"text": "cut'}
    assert rows[1].values == {"text": "half \ufffd", "stars": None}


def test_the_sheet_with_the_reviews_is_found_or_asked_for(tmp_path):
    notes, titled = [["Made by"], ["the shop"]], [["Spring reviews"], [], *CELLS]
    assert values(workbook(tmp_path / "a.xlsx", Notes=notes, Data=titled)) == RECORDS
    both = workbook(tmp_path / "b.xlsx", May=CELLS, June=CELLS[:2])
    with pytest.raises(InputError, match=r"'May', 'June'.*--sheet"):
        values(both)
    assert values(both, sheet="june") == RECORDS[:1]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("cut.csv.gz", FILES["packed.csv.gz"][:-12]),
        ("cut.parquet", FILES["table.parquet"][:200]),
        ("cut.xlsx", b"PK\x03\x04 and no more"),
        ("cut.json", FILES["array.json"][:-9]),
        ("picture.csv", bytes(range(256)) * 9),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 20 else "",
)
def test_a_damaged_file_is_refused_by_name(tmp_path, name, content):
    with pytest.raises(InputError, match=name):
        values(saved(tmp_path, name, content))


@given(
    texts=st.lists(st.text(alphabet="ab é’😀,;|\t\"'\r\n"), min_size=1, max_size=6),
    delimiter=st.sampled_from(",;\t"),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
)
def test_any_text_comes_back_as_written(tmp_path_factory, texts, delimiter, encoding):
    text = delimited([("id", "text"), *enumerate(texts)], delimiter=delimiter)
    path = saved(tmp_path_factory.getbasetemp(), "any.csv", text.encode(encoding))
    assert [record["text"] for record in values(path)] == texts
