import csv
import json
from datetime import date, datetime

import openpyxl
import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from zero_shot_absa import InputError
from zero_shot_absa.batch import excel
from zero_shot_absa.batch.outputs import write_results
from zero_shot_absa.core.records import make_finding
from zero_shot_absa.data_scripts.saved import about_path
from zero_shot_absa.results import AnalysedRow, read_results

FORMATS = [".jsonl", ".csv", ".parquet", ".xlsx"]
SCORES = {"positive": 0.75, "neutral": 0.125, "negative": 0.125}


def analysed(text, **columns):
    judged = {"sentiment": "positive", "score": 0.5, "scores": SCORES}
    findings = [
        make_finding(text, (0, len(text)), category="battery", **judged),
        make_finding(text, opinions=[(0, 1), (1, len(text))], **judged),
    ]
    return AnalysedRow({**columns, "said": text}, {"said": text}, findings)


def save(path, rows, version=1):
    columns = dict.fromkeys(name for row in rows for name in row.columns)
    about = {"format_version": version, "text_columns": list(rows[0].texts)}
    write_results(path, lambda: iter(rows), columns, about)
    return path


@pytest.mark.parametrize("suffix", FORMATS)
def test_saved_findings_come_back_whole(tmp_path, suffix):
    own = {"id": "007", "Score": "NA", "findings": "x", "input_score": "y", "error": "=1+1"}
    rows = [
        analysed("=HYPERLINK(1) battery", **own),
        analysed("<r>tags</r>", **own),
        analysed("_x0041_ \x0b escapes\r\n\u2028 😀", **own),
        AnalysedRow({**own, "said": "N/A"}, {"said": "N/A"}, [], skipped="no answer"),
        AnalysedRow({**own, "said": "cut"}, {"said": "cut"}, [], error="line 9: cut short"),
    ]
    path = save(tmp_path / f"out{suffix}", rows)
    assert list(read_results([path])) == rows
    about_path(path).unlink(missing_ok=True)
    assert list(read_results([path])) == rows


@settings(max_examples=15)
@pytest.mark.parametrize("suffix", FORMATS)
@given(text=st.text(alphabet="a=+-@' ,;\"\t\n1é😀<r>", min_size=1).map("{}x".format))
def test_any_text_survives_with_its_offsets(tmp_path_factory, suffix, text):
    rows = [analysed(text)]
    assert list(read_results([save(tmp_path_factory.getbasetemp() / f"a{suffix}", rows)])) == rows


def test_a_formula_stays_text_and_a_number_a_number(tmp_path):
    rows = [analysed("=1+1 is great", change="-5")]
    with save(tmp_path / "a.csv", rows).open(encoding="utf-8-sig") as file:
        record = next(csv.DictReader(file))
    assert (record["said"], record["change"]) == ("'=1+1 is great", "-5")
    cell = openpyxl.load_workbook(save(tmp_path / "a.xlsx", rows)).active["C2"]
    assert (cell.value, cell.data_type) == ("=1+1 is great", "s")


def test_what_passes_the_limits_of_excel_goes_on_elsewhere(tmp_path, monkeypatch):
    monkeypatch.setattr(excel, "MAX_ROWS", 4)
    rows = [analysed("long 😀 " * 4500), analysed("short"), analysed("again"), analysed("last")]
    path = save(tmp_path / "a.xlsx", rows)
    book = openpyxl.load_workbook(path)
    assert book.sheetnames == ["findings", "findings 2", "findings 3", "about"]
    cells = [str(cell) for row in book.active.values for cell in row]
    assert max(len(cell.encode("utf-16-le")) // 2 for cell in cells) <= 32_767
    assert list(read_results([path])) == rows


def test_columns_keep_their_types_where_the_format_has_them(tmp_path):
    rows = [
        analysed("One", day=date(2025, 1, 31), stars=5, id=2**60, mixed=1, style={"size": 1}),
        analysed("Two", day=datetime(2025, 2, 1, 9), stars="", id=2, mixed="x", tags=["a"]),
    ]
    first, _, second, _ = pq.read_table(save(tmp_path / "a.parquet", rows)).to_pylist()
    assert (first["stars"], first["id"], first["style"]) == (5, 2**60, '{"size": 1}')
    assert (second["stars"], second["mixed"], second["tags"]) == (None, "x", ["a"])
    in_excel = next(read_results([save(tmp_path / "a.xlsx", rows)])).columns
    assert (in_excel["day"], in_excel["id"]) == (date(2025, 1, 31), str(2**60))
    line = json.loads(save(tmp_path / "a.jsonl", rows).read_text().splitlines()[0])
    assert (line["day"], line["style"]) == ("2025-01-31", {"size": 1})


def test_files_that_would_give_wrong_figures_are_refused(tmp_path):
    rows = [analysed("One"), analysed("Two")]
    with pytest.raises(InputError, match="later release"):
        list(read_results([save(tmp_path / "a.parquet", rows, version=2)]))
    path = save(tmp_path / "a.csv", rows)
    header, *lines = path.read_bytes().splitlines(keepends=True)
    path.write_bytes(b"".join([header, *lines[::2], *lines[1::2]]))
    with pytest.raises(InputError, match="reordered"):
        list(read_results([path]))
    path.write_text("id,text\n1,Reviews and no findings\n")
    with pytest.raises(InputError, match="holds no findings"):
        list(read_results([path]))
