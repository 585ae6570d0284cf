"""The signatures that people have decided, as a corpus for evaluating, calibrating and training."""

import io
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from PIL import Image

from paraph.common.records.cases import Case, ReviewedResult
from paraph.common.records.keys import encode
from paraph.common.records.listings import Person, Selection
from paraph.common.stores.buckets import ENROLLMENTS
from paraph.common.stores.inks import InkStore
from paraph.common.stores.line import Line
from paraph.common.stores.specimens import identity_of, listing_of
from paraph.common.workflows.examining import holder_in_question, holders_of, ink_in, scan_of
from paraph.common.workflows.listing import results_after
from paraph.enrollment.reports import Status
from paraph.errors import NotFoundError, RulingError, UnreadableError
from paraph.ink.ink import Ink
from paraph.parallel import map_in_threads
from paraph.pen import read_traces, session
from paraph.results import Box

LABELS = {Person.ACCEPT: "genuine", Person.REJECT: "forged"}
MARGIN_PX = 20
LONGEST_FOLDER = 100
THREADS = 4


@dataclass(frozen=True)
class Example:
    signer: str
    label: str
    result: ReviewedResult
    box: Box


def corpus_files(line: Line, selection: Selection, reasons: Collection[str] = ()) -> Iterator[tuple[str, bytes]]:
    """Each by its path. With `reasons`, only the rejections with one of these codes count as forgeries."""
    decided = (result for person in LABELS for _, result in results_after(line, replace(selection, person=person)))
    examples = filter(None, (_example_in(line, result, reasons) for result in decided))
    folders = _Folders(line)
    for example, picture in map_in_threads(partial(_cut_out, line), examples, THREADS):
        if picture:
            yield f"{folders.of(example.signer)}/{example.label}/{example.result.id}.png", picture
    if not folders.by_signer:
        raise NotFoundError("No signature has been decided by a person yet, so there is no corpus.")
    for signer, folder in folders.by_signer.items():
        yield from ((f"{folder}/references/{name}", content) for name, content in _references_of(line, signer))


class _Folders:
    """One for each signer, also on a file system that ignores case."""

    def __init__(self, line: Line) -> None:
        self._line, self._taken = line, set[str]()
        self.by_signer: dict[str, str] = {}

    def of(self, signer: str) -> str:
        if signer not in self.by_signer:
            name = encode(signer).replace(".", "%2E")
            if len(name) > LONGEST_FOLDER or name.lower() in self._taken:
                name = f"{name[:LONGEST_FOLDER]}.{self._line.ids.signer(signer)}"
            self._taken.add(name.lower())
            self.by_signer[signer] = name
        return self.by_signer[signer]


def _example_in(line: Line, result: ReviewedResult, reasons: Collection[str]) -> Example | None:
    """None where the decision says nothing of whose hand it is, or the corpus has this signature already."""
    review, case = result.review, Case.of(result)
    if review is None or review.pending or review.kept or result.copy_of or result.signed_by:
        return None
    holders = holders_of(line, case)
    has_other_fault = len(holders) > 1 or result.presented_before or result.doubt
    if review.decision == "reject" and (has_other_fault or (reasons and review.reason_code not in reasons)):
        return None
    signer = holder_in_question(case, holders, review.signer if review.signer in holders else None)
    if signer is None or not (box := review.box or result.match_of(signer).box):
        return None
    with line.database.read() as db:
        is_enrolled = db.signers.get(signer).template is not None
        was_erased = db.signers.was_erased_after(line.ids.signer(signer), result.received_at)
    return Example(signer, LABELS[Person(review.decision)], result, box) if is_enrolled and not was_erased else None


def _cut_out(line: Line, example: Example) -> tuple[Example, bytes | None]:
    try:
        ink = ink_in(scan_of(line, example.result), example.box)
    except UnreadableError, RulingError:  # the scan has been deleted since
        ink = None
    return example, _picture_of(ink) if ink else None


def _references_of(line: Line, signer: str) -> Iterator[tuple[str, bytes]]:
    """Those from a tablet as pen files, since what the line keeps of them lacks the pen's pressure and speed."""
    with line.database.read() as db:
        used = [sample for sample in db.samples.of(signer) if sample.status == Status.USED]
        folders, digests = db.specimen_files.folders_of(signer), db.specimen_files.contents(signer)
    specimens = InkStore(line.buckets, line.ids, signer).of(used)
    files = {digests.get(identity_of(entry)): entry for entry in listing_of(line.buckets, folders)}
    for number, sample in enumerate((sample for sample in used if sample.id in specimens), 1):
        entry = None if specimens[sample.id].is_scanned else files.get(sample.file)
        if content := entry and line.buckets.get(ENROLLMENTS, entry.key, entry.version):
            yield f"{number:02}.json", session.write([read_traces(content)[sample.place]])
        else:
            yield f"{number:02}.png", _picture_of(specimens[sample.id].ink)


def _picture_of(ink: Ink) -> bytes:
    """The cleaned ink alone, so that nothing else of the document leaves the line."""
    picture, png = Image.fromarray(~np.pad(ink.darkness, MARGIN_PX)), io.BytesIO()
    picture.save(png, "PNG", dpi=(ink.dpi, ink.dpi) if ink.dpi else None)
    return png.getvalue()
