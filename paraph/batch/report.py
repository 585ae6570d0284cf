"""A page of the documents that a person must see, each beside its signer's references."""

import json
import os
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from functools import lru_cache
from pathlib import Path
from tempfile import NamedTemporaryFile, TemporaryFile
from typing import IO

from PIL import Image

from paraph.batch.verifying import Job
from paraph.errors import ParaphError
from paraph.explanation import with_boxes
from paraph.finding.signatures import signature_at
from paraph.folder_store import FolderStore
from paraph.html_pages import data_url, ink_url, page_named
from paraph.results import Box, Decision, Result
from paraph.scans import read_pages
from paraph.sources import load
from paraph.template import Template

QUESTIONED_PX, REFERENCE_PX, PAGE_PX = (440, 200), (280, 110), (440, 440)
SHOWN_REFERENCES = 6
CLOSE_UP = 0.3  # a signature that fills this share of its page is a crop, whose page would show nothing more


@dataclass
class Exhibit:
    """Pictures are data URLs."""

    title: str
    line: int | None
    cells: dict[str, str]
    score: float | None
    reason: str
    questioned: str | None = None
    page: str | None = None
    references: dict[str, list[str]] = field(default_factory=dict)  # by signer


def exhibit_of(store: FolderStore, job: Job, result: Result) -> Exhibit:
    """Shows as much as can be read."""
    entry = job.entry
    cells = {name: text for name, text in ({"signer": entry.claim.signer} | entry.cells).items() if name != "file"}
    exhibit = Exhibit(job.title, entry.line, cells, result.score, result.reason)
    for signer in filter(None, (*entry.claim.names, result.signed_by)):
        with suppress(ParaphError, OSError):
            if template := store.find(signer):
                exhibit.references[signer] = _references_of(template)
    if result.decision not in (Decision.UNREADABLE, Decision.FAILED):
        with suppress(ParaphError, OSError):
            _add_document(exhibit, job, result.box)
    return exhibit


class Report:
    """The exhibits wait on disk, so that memory stays flat."""

    def __init__(self) -> None:
        self._counts: Counter[Decision] = Counter()
        self._spools: dict[Decision, IO[str]] = {}

    def add(self, decision: Decision, exhibit: Exhibit | None) -> None:
        self._counts[decision] += 1
        if exhibit:
            if decision not in self._spools:
                self._spools[decision] = TemporaryFile("w+", encoding="ascii")  # noqa: SIM115
            print(json.dumps(vars(exhibit)), file=self._spools[decision])

    def write(self, file: Path, title: str) -> None:
        """Only the owner can read it."""
        sections = {decision: self._exhibits(decision) for decision in Decision if decision in self._spools}
        parts = page_named(__package__, "report.html").generate(
            title=title, made_at=datetime.now(), counts=self._counts, sections=sections
        )
        with NamedTemporaryFile(dir=file.parent, prefix=".", delete=False) as draft:
            draft.writelines(part.encode(errors="replace") for part in parts)
        os.replace(draft.name, file)

    def _exhibits(self, decision: Decision) -> Iterator[Exhibit]:
        with self._spools[decision] as spool:
            spool.seek(0)
            yield from (Exhibit(**json.loads(line)) for line in spool)


def _add_document(exhibit: Exhibit, job: Job, box: Box | None) -> None:
    region = job.entry.region
    content = load(job.entry.path) if region else job.content()
    page = next(read_pages(content, box.page if box else region.page if region else 1), None)
    if page is None:
        return
    if box and (ink := signature_at(page, box)):
        exhibit.questioned = ink_url(ink.mask, QUESTIONED_PX)
    if not (box and exhibit.questioned and box.width * box.height > CLOSE_UP * page.grey.size):
        picture = Image.fromarray(with_boxes(page, [box] if box else [], box, PAGE_PX))
        exhibit.page = data_url(picture, "JPEG", quality=50)


@lru_cache(maxsize=32)
def _references_of(template: Template) -> list[str]:
    return [ink_url(ink.mask, REFERENCE_PX) for ink in template.inks()[-SHOWN_REFERENCES:]]
