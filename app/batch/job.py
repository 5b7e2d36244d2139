"""Runs `absa analyze`: checks first, then the model block by block, then the outputs."""

import errno
import sys
import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import asdict, dataclass, field, replace
from functools import partial
from importlib.metadata import version
from itertools import islice
from pathlib import Path

from huggingface_hub import try_to_load_from_cache
from tqdm import tqdm

from zero_shot_absa.batch.analyst import Analyst, Block, Outcome, Settings
from zero_shot_absa.batch.journal import Journal
from zero_shot_absa.batch.outputs import files_written, renamed_columns, write_results
from zero_shot_absa.batch.screening import load_identifier
from zero_shot_absa.batch.sources import Sources
from zero_shot_absa.batch.targets import check_target, hidden_beside, locked
from zero_shot_absa.core.errors import InputError
from zero_shot_absa.core.sentences import split_sentences
from zero_shot_absa.data_scripts.columns import find_column, list_names
from zero_shot_absa.data_scripts.dates import settle_order
from zero_shot_absa.data_scripts.files import STANDARD_INPUT, regular_file, sha256
from zero_shot_absa.pipelines.backends.cache import REPAYS_EXPORT
from zero_shot_absa.results import FORMAT_VERSION, AnalysedRow
from zero_shot_absa.summary import Summary
from zero_shot_absa.summary.labels import aspect_key
from zero_shot_absa.terminal import print_summary

BLOCK_ROWS = 256
_ERRORS_SHOWN = 3
_NOT_OPTIONS = ("model", "backend", "name_columns")


@dataclass(frozen=True)
class Job:
    """What the user asked for."""

    files: Sequence[str]
    settings: Settings = field(default_factory=Settings)
    text_columns: Sequence[str] = ()
    sheet: str | None = None
    output: Path | None = None
    report: Path | None = None
    ray: str | None = None


def run_job(job: Job, summary: Summary) -> int:
    """Analyse, save and print. Returns the number of rows that had an error."""
    targets = [*(files_written(job.output) if job.output else ()), *filter(None, [job.report])]
    with ExitStack() as stack:
        # Both unpack a dictionary, which another core can do while the model loads.
        spare = stack.enter_context(ThreadPoolExecutor(1))
        spare.submit(load_identifier), spare.submit(aspect_key, "batteries")
        for target in targets:
            check_target(target, job.files)
            stack.enter_context(locked(target))
        sources = _open_sources(job, stack)
        _check_report_columns(sources, summary)
        settings = _bind_columns(job.settings, sources)
        _tell_columns(sources, job.output)
        # With a cluster, this machine only checks the model, and need not have the workers' GPU.
        analyst = Analyst(replace(settings, device="cpu") if job.ray else settings)
        analyst.settings = settings = replace(settings, backend=_backend(job, analyst, sources))
        about = _describe(job, settings, sources, str(analyst.pipeline.model.name_or_path))
        if targets:
            folder = hidden_beside(targets[0], "progress")
        else:
            folder = Path(stack.enter_context(tempfile.TemporaryDirectory()), "progress")
        try:
            journal = Journal(folder, {**about, "block_rows": BLOCK_ROWS})
            _analyse(sources, journal, analyst, job.ray, settings)
            broken = _deliver(job, sources, journal, summary, about)
        except OSError as error:
            if error.errno not in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG) or not targets:
                raise
            raise InputError(
                "The disk is full. Make room and run the same command to go on."
            ) from None
        journal.discard()
    return broken


def _tell(message: str) -> None:
    print(message, file=sys.stderr)


def _open_sources(job: Job, stack: ExitStack) -> Sources:
    [(file, times)] = Counter(Path(name).resolve() for name in job.files).most_common(1)
    if times > 1:
        raise InputError(f"{file.name} is named twice, so its reviews would count twice.")
    paths = {
        "standard input" if name == STANDARD_INPUT else name: stack.enter_context(
            regular_file(name)
        )
        for name in job.files
    }
    return Sources(paths, job.sheet, job.text_columns or list(job.settings.expect))


def _check_report_columns(sources: Sources, summary: Summary) -> None:
    summary.check_columns(sources.columns)
    if summary.date_column:
        name = find_column(sources.columns, summary.date_column)
        dates = (str(row.columns.get(name)) for row in sources if not row.error)
        settle_order(dates, summary.date_order)


def _bind_columns(settings: Settings, sources: Sources) -> Settings:
    try:
        expect = {find_column(sources.text_columns, c): s for c, s in settings.expect.items()}
    except InputError as error:
        raise InputError(f"--expect must name a --text-column. {error}") from None
    return replace(settings, expect=expect, name_columns=len(sources.text_columns) > 1)


def _backend(job: Job, analyst: Analyst, sources: Sources) -> str:
    if job.settings.backend or (job.ray and job.settings.device not in (None, "cpu")):
        return job.settings.backend or "torch"
    texts = (text for row in sources for text in row.texts.values())
    sentences = (sentence for text in texts for sentence in split_sentences(text))
    return analyst.pipeline.fastest_backend(len(list(islice(sentences, REPAYS_EXPORT))))


def _tell_columns(sources: Sources, output: Path | None) -> None:
    for file in sources.files:
        taken = f"text from {list_names(file.text_columns)}" if file.rows else "no text"
        _tell(f"{file.name}: {file.rows:,} rows, {taken}.")
        if file.other_prose:
            _tell(f"  Not analysed: {list_names(file.other_prose)}. Choose with --text-column.")
    for name, saved in renamed_columns(output, sources.columns).items() if output else ():
        _tell(f"Your column {name!r} is saved as {saved!r}.")


def _describe(job: Job, settings: Settings, sources: Sources, model: str) -> dict[str, object]:
    """The record that is saved with the findings. A job goes on only where it is the same."""
    options = {k: v for k, v in asdict(settings).items() if k not in _NOT_OPTIONS}
    return {
        "format_version": FORMAT_VERSION,
        "release": version("zero-shot-absa"),
        "model": settings.model or "default",
        "model_version": _model_version(model),
        "detector_version": settings.detector and _model_version(settings.detector),
        "backend": settings.backend,
        "options": {**options, "sheet": job.sheet},
        "text_columns": sources.text_columns,
        "inputs": [{"name": Path(f.name).name, "sha256": f.sha256} for f in sources.files],
    }


def _model_version(model: str) -> str | dict[str, str] | None:
    """A Hub model's commit, or the hashes of a folder's weights and configuration."""
    folder = Path(model)
    if not folder.is_dir():
        config = try_to_load_from_cache(model, "config.json")
        return Path(config).parent.name if isinstance(config, str) else None
    patterns = ("*config.json", "tokenizer.json", "*.safetensors", "*.bin", "adapter/*")
    files = sorted(file for pattern in patterns for file in folder.glob(pattern) if file.is_file())
    return {file.relative_to(folder).as_posix(): sha256(file) for file in files}


def _blocks(rows: Iterable[AnalysedRow]) -> Iterator[tuple[int, list[AnalysedRow]]]:
    """Always the same blocks, so that a resumed job batches, and rounds, as a whole one does."""
    rows = iter(rows)
    return enumerate(iter(lambda: list(islice(rows, BLOCK_ROWS)), []))


def _analyse(
    sources: Sources, journal: Journal, analyst: Analyst, ray: str | None, settings: Settings
) -> None:
    total = len(sources)
    sizes = [min(BLOCK_ROWS, total - start) for start in range(0, total, BLOCK_ROWS)]
    done = sum(size for number, size in enumerate(sizes) if number in journal)
    if done:
        _tell(f"Going on from an earlier run, which finished {done:,} of {total:,} rows.")
    elif journal.restarted:
        _tell("The input, model or options differ from the unfinished run. Starting afresh.")
    pending: Iterator[tuple[int, Block]] = (
        (number, [{} if row.error else row.texts for row in rows])
        for number, rows in _blocks(sources)
        if number not in journal
    )
    finished: Iterator[tuple[int, list[Outcome]]]
    if ray:
        from zero_shot_absa.batch.cluster import analyse_on_ray

        finished = analyse_on_ray(ray, settings, pending)
    else:
        finished = ((number, analyst(block)) for number, block in pending)
    interval = 0.1 if sys.stderr.isatty() else 30
    with tqdm(total=total, initial=done, unit=" rows", mininterval=interval) as progress:
        for number, outcomes in finished:
            journal.save(number, outcomes)
            progress.update(len(outcomes))
    sources.check_unchanged()


def _analysed_rows(sources: Sources, journal: Journal) -> Iterator[AnalysedRow]:
    for number, rows in _blocks(sources):
        for row, outcome in zip(rows, journal.load(number), strict=True):
            yield row if row.error else replace(row, **outcome)


def _deliver(
    job: Job, sources: Sources, journal: Journal, summary: Summary, about: dict[str, object]
) -> int:
    rows = partial(_analysed_rows, sources, journal)
    if job.output:
        write_results(job.output, rows, sources.columns, about)
        _tell(f"Saved the findings in {job.output}.")
    broken = 0
    for row in rows():
        summary.add(row)
        broken += bool(row.error)
        if row.error and broken <= _ERRORS_SHOWN:
            _tell(f"Not analysed: {row.error}.")
    if job.report:
        from zero_shot_absa.report import write_report  # the chart library is slow to import

        write_report(summary, job.report)
        _tell(f"Saved the report in {job.report}.")
    print_summary(summary)
    return broken
