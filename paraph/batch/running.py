"""Spreads a batch over all cores, and gives its outcomes in the manifest's order."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING

from paraph.batch.verifying import Job, verdict_on
from paraph.folder_store import FolderStore
from paraph.parallel import map_if_worth_it
from paraph.results import Decision, Result

if TYPE_CHECKING:
    from paraph.batch.journal import Journal
    from paraph.batch.report import Exhibit

FILES_WORTH_A_POOL = 40


@dataclass(frozen=True)
class Checked:
    job: Job
    result: Result
    exhibit: Exhibit | None = None  # for the report


def check_all(
    store: FolderStore, jobs: Iterable[Job], journal: Journal | None = None, draws: bool = False
) -> Iterator[Checked]:
    """`draws` asks for an exhibit of each document that is not accepted."""
    keyed = ((job, journal.key_of(job) if journal else None) for job in jobs)
    tasks = ((job, key, journal.recall(key) if journal else None) for job, key in keyed)
    return _noted(map_if_worth_it(partial(_check, store, draws), tasks, FILES_WORTH_A_POOL), journal)


def _noted(outcomes: Iterable[tuple[bytes | None, Checked]], journal: Journal | None) -> Iterator[Checked]:
    for key, checked in outcomes:
        if journal:
            journal.note(key, checked.result)
        yield checked


def _check(
    store: FolderStore, draws: bool, task: tuple[Job, bytes | None, Result | None]
) -> tuple[bytes | None, Checked]:
    job, key, recalled = task
    checked = Checked(job, recalled or verdict_on(store, job))
    if draws and checked.result.decision is not Decision.ACCEPT:
        from paraph.batch.report import exhibit_of

        checked = replace(checked, exhibit=exhibit_of(store, job, checked.result))
    return None if recalled else key, checked
