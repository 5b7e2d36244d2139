from pathlib import Path

import pytest

from zero_shot_absa_cli.main import main

OPTIONS = ["--group-by", "shop", "--date-column", "date", "--rating-column", "stars"]
REVIEWS = """id,shop,date,stars,review
1,Leeds,2025-03-01,1,The waiter was rude.
2,York,2025-04-01,5,"The pizza was delicious, but it cost a fortune."
3,York,2025-04-02,3,
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("reviews.csv").write_text(REVIEWS)


@pytest.mark.parametrize("saved", ["out.jsonl", "out.csv", "out.parquet", "out.xlsx"])
def test_saved_findings_give_the_report_of_the_run_that_made_them(saved, capsys):
    assert main(["analyze", "reviews.csv", "--output", saved, "--report", "a.html", *OPTIONS]) == 0
    printed = capsys.readouterr().out
    assert main(["report", saved, "--output", "b.html", *OPTIONS]) == 0
    assert capsys.readouterr().out == printed
    assert "2 reviews analysed. 1 row left out: 1 blank." in printed
    assert Path("a.html").read_bytes() == Path("b.html").read_bytes()


def test_overlapping_exports_count_a_review_once(capsys):
    main(["analyze", "reviews.csv", "--output", "a.jsonl"])
    Path("b.jsonl").write_text(Path("a.jsonl").read_text().splitlines()[0])
    capsys.readouterr()
    assert main(["report", "a.jsonl", "b.jsonl", "--output", "r.html", "--id-column", "id"]) == 0
    assert "2 reviews analysed. 2 rows left out" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["old.html", "--output", "old.html"], "is an input"),
        (["old.html", "--output", "reviews.csv"], "must end in .html"),
        (["reviews.csv", "--output", "old.html"], "holds no findings"),
        (["missing.jsonl", "--output", "old.html"], "no file missing.jsonl"),
        (["reviews.csv", "--output", "missing/new.html"], "no folder missing"),
    ],
)
def test_a_mistake_is_told_and_loses_nothing(arguments, message, capsys):
    Path("old.html").write_text("last week")
    assert main(["report", *arguments]) == 1
    assert message in capsys.readouterr().err
    files = {path.name: path.read_text() for path in Path().iterdir()}
    assert files == {"old.html": "last week", "reviews.csv": REVIEWS}
