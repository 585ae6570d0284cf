"""Results and signers, as the commands, the API and the pages show them."""

from collections.abc import Iterator

from pydantic import BaseModel

from paraph.common.records.cases import ReviewedResult
from paraph.common.records.listings import PAGE, Selection
from paraph.common.stores.line import Line
from paraph.enrollment.reports import SampleReport
from paraph.errors import NotFoundError

DISPUTED = "New samples are held until a reviewer starts afresh with the right ones."


class SignerReport(BaseModel):
    signer: str
    samples: list[SampleReport]
    warnings: list[str]
    problem: str | None
    failed: bool  # learning was given up, and `problem` has the cause for the operator
    disputed: bool
    learning: bool  # new specimens or rulings are waiting to be learned


def report_on(line: Line, name: str, file: str | None = None) -> SignerReport:
    """With `file`, a SHA-256, only the samples that came in those bytes."""
    with line.database.snapshot() as db:
        signer, samples = db.signers.get(name), db.samples.of(name)
    if not signer.is_known:
        raise NotFoundError(f"There is no signer {name!r}. Enrol them first.")
    return SignerReport(
        signer=name,
        samples=[sample.report for sample in samples if sample.is_present and file in (None, sample.file)],
        warnings=signer.warnings + [DISPUTED] * signer.is_disputed,
        problem=signer.problem,
        failed=signer.has_failed,
        disputed=signer.is_disputed,
        learning=signer.is_stale and not signer.is_being_erased,
    )


def results_after(line: Line, selection: Selection, position: int = 0) -> Iterator[tuple[int, ReviewedResult]]:
    """Yields each result with its position. They are read a page at a time, so the memory use is constant."""
    while page := page_of_results(line, selection, position, PAGE):
        yield from page
        position = page[-1][0]


def page_of_results(line: Line, selection: Selection, after: int, count: int) -> list[tuple[int, ReviewedResult]]:
    with line.database.read() as db:
        page = db.results.page(selection, after, count)
        return list(zip((one.position for one in page), db.reviews.beside([one.result for one in page]), strict=True))
