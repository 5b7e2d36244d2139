import csv
import errno
import json
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest

from zero_shot_absa import DEFAULT
from zero_shot_absa.batch import analyst, job
from zero_shot_absa.batch.targets import locked
from zero_shot_absa.results import read_results
from zero_shot_absa_cli.main import main

REVIEWS = [
    "The battery life is superb, but it cost a fortune.",
    "The staff were rude and the room was dirty.",
    "Great screen.",
    "The delivery was slow.",
    "The food was delicious.",
    "The keyboard feels cheap.",
]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write("in.csv", ["id", "Review"], *([f"00{n}", text] for n, text in enumerate(REVIEWS)))


@pytest.fixture
def blocks(monkeypatch):
    """Counts the blocks that the real model reads, and stops the job at `blocks.stop`."""

    class Counting(analyst.Analyst):
        read, stop = 0, None

        def __call__(self, block):
            if Counting.read == Counting.stop:
                Counting.read, Counting.stop = 0, None
                raise KeyboardInterrupt
            Counting.read += 1
            return super().__call__(block)

    monkeypatch.setattr(job, "BLOCK_ROWS", 2)
    monkeypatch.setattr(job, "Analyst", Counting)
    return Counting


def write(name, *rows):
    with Path(name).open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows(rows)


def analyze(options):
    return main(["analyze", *options.split()])


def lines(name="out.jsonl"):
    return [json.loads(line) for line in Path(name).read_text(encoding="utf-8").splitlines()]


def files():
    return sorted(path.name for path in Path().iterdir())


def test_each_row_keeps_its_columns_and_gains_the_pipelines_findings(absa, capsys):
    assert analyze("in.csv --output out.jsonl --report out.html") == 0
    assert lines() == [
        {"id": f"00{n}", "Review": text, "findings": findings}
        for n, (text, findings) in enumerate(zip(REVIEWS, absa(REVIEWS), strict=True))
    ]
    assert "text from 'Review'" in capsys.readouterr().err
    assert files() == ["in.csv", "out.html", "out.jsonl", "out.jsonl.about.json"]
    about = json.loads(Path("out.jsonl.about.json").read_text())
    assert (about["model"], about["backend"]) == ("default", "torch")


@pytest.mark.parametrize("output", ["out.csv", "out.parquet", "out.xlsx"])
def test_saved_findings_give_the_same_summary_again(output, capsys):
    write("in.csv", ["category", "text"], *([f"shop {n % 2}", t] for n, t in enumerate(REVIEWS)))
    assert analyze(f"in.csv --output {output} --group-by category") == 0
    first = capsys.readouterr()
    assert "'category' is saved as 'input_category'" in first.err
    assert main(["report", output, "--output", "out.html", "--group-by", "category"]) == 0
    assert first.out in capsys.readouterr().out


def test_rows_that_cannot_be_analysed_stay_and_say_why():
    foreign = "La habitación estaba sucia y el personal fue muy grosero."
    rows = [[1, "a", "b"], [2, "word " * 20_001], [3, ""], [4, "N/A"], [5, foreign]]
    write("in.csv", ["id", "text"], *rows, [6, REVIEWS[0]])
    assert analyze("in.csv --output out.jsonl") == 3
    assert [line.get("error") or line.get("skipped") for line in lines()] == [
        "in.csv, line 2: the header has 2 cells and this row has 3",
        "in.csv, line 3: 'text' has 100,005 characters, and the limit is 100,000",
        "blank",
        "no answer",
        "not English",
        None,
    ]
    assert [bool(line["findings"]) for line in lines()] == [False] * 5 + [True]


def test_a_bare_mention_takes_the_sentiment_of_its_question():
    write(
        "in.csv", ["Liked", "Disliked"], ["The price", "The price"], ["The staff were rude", "N/A"]
    )
    assert analyze("in.csv --expect liked=positive --expect disliked=negative --output o.csv") == 0
    assert [
        [(finding["column"], finding["sentiment"]) for finding in row.findings]
        for row in read_results(["o.csv"])
    ] == [[("Liked", "positive"), ("Disliked", "negative")], [("Liked", "negative")]]


def test_several_files_are_one_table_with_the_users_categories():
    Path("b.jsonl").write_text(json.dumps({"review": "The waiter was rude.", "stars": 1}))
    assert analyze("in.csv b.jsonl --categories staff,battery --output out.jsonl") == 0
    assert [line["source_file"] for line in lines()] == ["in.csv"] * 6 + ["b.jsonl"]
    assert lines()[-1]["Review"] == "The waiter was rude."
    found = {finding["category"] for line in lines() for finding in line["findings"]}
    assert found - {"overall", None} == {"staff", "battery"}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--output in.csv", "is an input"),
        ("--output link.csv", "is an input"),
        ("--output missing/out.csv", "no folder missing"),
        ("link.csv", "named twice"),
        ("--text-column body", "'date', 'text'"),
        ("--device cuda:99", "no device 'cuda:99'"),
        ("--group-by shop", "'date', 'text'"),
        ("--date-column date", "--date-order"),
        ("--text-column text --expect date=positive", "--expect"),
    ],
)
def test_a_mistake_is_told_before_the_model_loads(options, message, capsys):
    write("in.csv", ["date", "text"], ["03/04/2025", REVIEWS[0]])
    Path("link.csv").symlink_to("in.csv")
    assert analyze(f"in.csv {options} --model ./no/such/model") == 1
    assert message in capsys.readouterr().err
    assert files() == ["in.csv", "link.csv"]


def test_a_usage_error_does_not_import_the_library():
    command = [sys.executable, "-X", "importtime", Path(sys.executable).with_name("absa")]
    result = subprocess.run(
        [*command, "analyze", "in.csv", "--output", "a.doc"], capture_output=True
    )
    assert result.returncode == 2
    assert b"must end in .jsonl" in result.stderr
    assert b" torch\n" not in result.stderr


def test_two_runs_cannot_write_one_output(capsys):
    with locked(Path("out.csv").absolute()):
        assert analyze("in.csv --output out.csv") == 1
    assert "Another run is writing out.csv" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("change", "blocks_read"), [("nothing", 1), ("input", 3), ("model", 3), ("options", 3)]
)
def test_only_the_same_job_goes_on(blocks, change, blocks_read):
    shutil.copytree(DEFAULT, "model")
    options = "in.csv --model model --output out.jsonl"
    blocks.stop = 2
    assert analyze(options) == 130
    assert not Path("out.jsonl").exists()
    if change == "options":
        options += " --categories price"
    elif edited := {"input": Path("in.csv"), "model": Path("model/config.json")}.get(change):
        edited.write_bytes(edited.read_bytes() + b"\n")
    assert analyze(options) == 0
    assert blocks.read == blocks_read
    assert [line["Review"] for line in lines()] == REVIEWS


def test_a_full_disk_costs_neither_the_work_nor_the_old_output(blocks, monkeypatch, capsys):
    Path("out.csv").write_text("last week's")
    sync = os.fsync

    def fill_up(descriptor):
        if Path(".out.csv.draft").exists():
            raise OSError(errno.ENOSPC, "No space left on device")
        sync(descriptor)

    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", fill_up)
        assert analyze("in.csv --output out.csv") == 1
    assert "disk is full" in capsys.readouterr().err
    assert Path("out.csv").read_text() == "last week's"
    assert analyze("in.csv --output out.csv") == 0
    assert blocks.read == 3
    assert len(list(read_results(["out.csv"]))) == len(REVIEWS)


def test_a_killed_job_ends_with_the_same_bytes(capsys):
    write("in.csv", ["id", "text"], *([n, f"Room {n} was dirty."] for n in range(800)))
    command = [Path(sys.executable).with_name("absa"), "analyze", "in.csv", "--output", "out.jsonl"]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as process:
        while process.poll() is None and not Path(".out.jsonl.progress/0.json").exists():
            time.sleep(0.01)
        process.kill()
    assert not Path("out.jsonl").exists()
    assert analyze("in.csv --output out.jsonl") == 0
    assert "Going on" in capsys.readouterr().err
    assert analyze("in.csv --output whole.jsonl") == 0
    assert Path("out.jsonl").read_bytes() == Path("whole.jsonl").read_bytes()
    assert not [name for name in files() if name.startswith(".")]
