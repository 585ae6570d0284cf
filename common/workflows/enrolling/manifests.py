"""A manifest's specimens go into the line, each signer's together. Sending it again adds only what is new."""

import math
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial

from paraph.batch.attention import Standing, problems_with
from paraph.batch.manifest import Entry, Manifest, contents_of
from paraph.common.records.keys import in_key
from paraph.common.stores.buckets import ENROLLMENTS, BadObjectError
from paraph.common.stores.line import Line
from paraph.common.workflows.admission import specimens_changed
from paraph.common.workflows.enrolling.waiting import TOGETHER
from paraph.common.workflows.manifests import CONTENT, UPLOADS_AT_ONCE, digest_of, key_of, stored_metadata
from paraph.enrollment.reports import Status
from paraph.parallel import map_in_threads

POLL_SECONDS = 0.2


class Enrolment:
    def __init__(self, line: Line, manifest: Manifest) -> None:
        self._line, self._manifest = line, manifest
        self._rows: Counter[str] = manifest.rows_of_signers()
        self._problems: dict[int | None, list[str]] = {}  # with each signer's rows, by the line of their first
        self.signers = len(self._rows)

    def send(self) -> Iterator[None]:
        """Takes one step for each signer."""
        groups = self._manifest.by_signer(self._rows)
        for first, problems in map_in_threads(partial(_send, self._line), groups, UPLOADS_AT_ONCE):
            if problems:
                self._problems[first.line] = problems
            yield

    def standings(self, seconds: float = math.inf) -> Iterator[Standing]:
        """Waits for each signer to be learned, for so long in all."""
        deadline = time.monotonic() + seconds
        for first, *_ in self._manifest.by_signer(self._rows):
            while (standing := self._standing_of(first)).is_learning and time.monotonic() < deadline:
                time.sleep(POLL_SECONDS)
            yield standing

    def _standing_of(self, first: Entry) -> Standing:
        name, problems = first.claim.signer, [*self._problems.get(first.line, ())]
        with self._line.database.snapshot() as db:
            signer, samples = db.signers.get(name), [one for one in db.samples.of(name) if one.is_present]
        if signer.is_stale and not signer.is_being_erased:
            return Standing(name, first.line, 0, problems, cells=first.cells, is_learning=True)
        problems += problems_with(one.report for one in samples if one.status != Status.RETIRED)
        problems += [signer.problem] if signer.problem else []
        references = sum(one.status == Status.USED for one in samples) if signer.template else 0
        return Standing(name, first.line, references, problems, signer.warnings, first.cells)


def _send(line: Line, entries: Sequence[Entry]) -> tuple[Entry, list[str]]:
    contents, problems = contents_of(entries)
    files = {key_of(entry): (entry, content, digest_of(content)) for entry, content in contents}
    # A run that is resumed gives the rest of a signer's files the same name, so that they are still judged together.
    together = f"{digest_of(''.join(sorted(digest for *_, digest in files.values())).encode())}:{len(files)}"
    signer, is_new = entries[0].claim.signer, False
    for key, (entry, content, digest) in files.items():
        try:
            if stored_metadata(line, ENROLLMENTS, key).get(CONTENT) != digest:
                line.buckets.put(ENROLLMENTS, key, content, {TOGETHER: together, CONTENT: digest})
                is_new = True
        except BadObjectError as error:
            problems.append(entry.at_its_line(error))
    with line.database.read() as db:
        is_unknown = bool(files) and not db.signers.get(signer).is_known
    if is_new or is_unknown:  # the store's event may come late or never, and the report must wait for these files
        specimens_changed(line, in_key(signer))
    return entries[0], problems
