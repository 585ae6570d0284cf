"""Many files against one template, each with a result whatever is wrong with it."""

from dataclasses import dataclass
from pathlib import Path

from paraph.errors import UnreadableError
from paraph.results import Decision, Result
from paraph.scans import cash_letter
from paraph.sources import load
from paraph.template import Template
from paraph.verification import verify


@dataclass(frozen=True)
class Job:
    file: str
    cheque: cash_letter.Cheque | None = None


def jobs_in(file: str) -> list[Job]:
    """One for each cheque of a cash letter, and one for any other file."""
    try:
        if Path(file).is_file() and cash_letter.recognises(_bytes_of(file, 0, 8)):
            content = load(file)
            assert isinstance(content, bytes)
            return [Job(file, cheque) for cheque in cash_letter.cheques_in(content)]
    except (UnreadableError, OSError):
        pass  # the job's result will name the cause
    return [Job(file)]


def verdict_on(template: Template, profile: str | None, job: Job) -> Result:
    try:
        if job.cheque and job.cheque.fault:
            return Result(Decision.UNREADABLE, job.cheque.fault)
        if job.cheque:
            front = _bytes_of(job.file, job.cheque.offset, job.cheque.length)
            return verify(template, cash_letter.checked_front(front), profile)
        return verify(template, job.file, profile)
    except UnreadableError as error:
        return Result(Decision.UNREADABLE, str(error))


def _bytes_of(file: str, offset: int, length: int) -> bytes:
    with open(file, "rb") as stream:
        stream.seek(offset)
        return stream.read(length)
