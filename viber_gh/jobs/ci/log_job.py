"""Explains a log that was saved or pasted, from any CI. It needs no token, and no clone."""

import gzip
import sys
import zlib
from collections.abc import Iterator
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from io import BufferedIOBase
from itertools import groupby
from pathlib import Path
from typing import BinaryIO

from viber_gh.errors import BadInput
from viber_gh.formats.workflows.jobs import Step, find_job
from viber_gh.jobs.ci import causes, commands
from viber_gh.jobs.ci.code import Code, CodeInClone
from viber_gh.jobs.ci.failure import Failure, Symptoms
from viber_gh.jobs.ci.logs.excerpt import excerpt_of
from viber_gh.jobs.ci.logs.lines import PIECE_BYTES
from viber_gh.jobs.ci.logs.model import Line
from viber_gh.jobs.ci.logs.reader import read_log, shapes_in
from viber_gh.jobs.ci.logs.secrets import cleaned
from viber_gh.jobs.context import Context

_ARCHIVES = (b"PK\x03\x04", b"\x1f\x8b")


@dataclass(frozen=True)
class LogOptions:
    """The flags `--log` and `--passing`. Each is a file, or `-` for standard input."""

    log: str
    passing: str | None = None


def run(ctx: Context, options: LogOptions) -> list[Failure]:
    """Give a failure for each job in the log that shows one. Most logs are of one job."""
    if options.log == options.passing == "-":
        raise BadInput("Standard input can be only one of the two logs.", "Save the other in a file.")
    lines = read_log(_pieces(ctx, options.log))
    if not lines:
        raise BadInput("The log is empty.", "Give the output of the job that failed.")
    usual = shapes_in(_pieces(ctx, options.passing), lines) if options.passing else set()
    code = CodeInClone(ctx.code()) if ctx.checkout and ctx.checkout.head else None
    jobs = [list(each) for _, each in groupby(lines, key=lambda line: line.step.job)]
    failed = [each for each in jobs if any(line.step.has_failed for line in each)]
    name = "standard input" if options.log == "-" else Path(options.log).name
    failures = (_failure(ctx, name, each, usual, code) for each in failed or [lines])
    return [each for each in failures if each.symptoms.excerpt.text]


def _failure(ctx: Context, file: str, lines: list[Line], usual: set[str], code: Code | None) -> Failure:
    symptoms = Symptoms.of(excerpt_of(lines, usual), code)
    step = next((line.step for line in lines if line.step.has_failed), lines[-1].step)
    reproduction = None
    if code:
        reproduction = commands.reproduction_of(
            step.job, _step(code, step.job, step.name), symptoms, ctx.config, code
        )
    return Failure(
        name=cleaned(step.job or file),
        step=cleaned(step.name),
        url="",
        symptoms=symptoms,
        verdict=causes.judge(symptoms, step.name, causes.Comparison()),
        reproduction=reproduction,
    )


def _step(code: Code, job: str, name: str) -> Step | None:
    """Find the step in the clone's own workflows. The log only says which one it is."""
    if not (job and name):
        return None
    paths = [path for path in code.files if path.startswith(".github/workflows/")]
    definitions = filter(None, (find_job(code.text, path, job) for path in paths))
    steps = list(filter(None, (each.step_named(name) for each in definitions)))
    return steps[0] if len(steps) == 1 else None


def _pieces(ctx: Context, name: str) -> Iterator[bytes]:
    try:
        with _opened(ctx, name) as stream:
            piece = stream.read(PIECE_BYTES)
            if piece.startswith(_ARCHIVES):
                raise BadInput(
                    f"{name} is an archive, not a log.", "Unpack it, and give the failed job's file."
                )
            while piece:
                yield piece
                piece = stream.read(PIECE_BYTES)
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise BadInput(f"{name} is not a whole gzip file.", "Download it again.") from error


def _opened(ctx: Context, name: str) -> AbstractContextManager[BinaryIO | BufferedIOBase]:
    if name == "-":
        return nullcontext(sys.stdin.buffer)
    path = ctx.folder / name
    if not path.exists() or path.is_dir():
        raise BadInput(f"There is no file {name}.", "Give a file, or - to read standard input.")
    return gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb")
