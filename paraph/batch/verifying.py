"""Files against the templates in a folder, each with a result whatever is wrong with it."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace

from paraph import limits
from paraph.batch.manifest import Entry
from paraph.claims import doubt_about_signers, needed_of
from paraph.errors import ConfigurationError, TemplateError, UnreadableError
from paraph.folder_store import FolderStore
from paraph.results import Decision, Result
from paraph.scans import cash_letter
from paraph.steps import in_doubt
from paraph.verification import verify_jointly


@dataclass(frozen=True)
class Job:
    entry: Entry
    cheque: cash_letter.Cheque | None = None

    @property
    def title(self) -> str:
        return self.entry.file + (f" #{self.cheque.item}" if self.cheque else "")

    def content(self) -> bytes:
        if self.cheque is None:
            return self.entry.content()
        if self.cheque.fault:
            raise UnreadableError(self.cheque.fault)
        return cash_letter.checked_front(self.entry.part(self.cheque.offset, self.cheque.length))


def jobs_for(entries: Iterable[Entry]) -> Iterator[Job]:
    """One for each cheque of a cash letter, and one for any other file."""
    for entry in entries:
        yield from [Job(entry, cheque) for cheque in _cheques_in(entry)] or [Job(entry)]


def verdict_on(store: FolderStore, job: Job) -> Result:
    try:
        return _verdict_on(store, job)
    except UnreadableError as error:
        return Result(Decision.UNREADABLE, job.entry.at_its_line(error))
    except ConfigurationError:
        raise  # it would fail every other file too
    except (TemplateError, OSError) as error:
        return Result(Decision.FAILED, job.entry.at_its_line(error))
    except Exception as error:
        return Result(Decision.FAILED, job.entry.at_its_line(f"paraph failed on this file: {error!r}"))


def _verdict_on(store: FolderStore, job: Job) -> Result:
    claim, region = job.entry.claim, job.entry.region
    if job.entry.fault:
        raise UnreadableError(job.entry.fault)
    if not claim.names:
        return Result(Decision.UNKNOWN_SIGNER, job.entry.at_its_line("No signer is named."))
    limits.SIGNERS.check(len(claim.signers) + len(claim.members))
    found = {name: store.find(name) for name in claim.names}
    # Beside `signers`, the signer may be a mere account.
    holders = {name: one for name, one in found.items() if one or name in claim.signers or not claim.signers}
    missing = [name for name, template in holders.items() if template is None]
    if len(holders) - len(missing) < (needed_of(claim.need, len(holders)) or 1):
        return Result(Decision.UNKNOWN_SIGNER, store.why_unknown(missing[0]))

    need, household = needed_of(claim.need, len(holders)), {name: store.find(name) for name in claim.members}
    result = verify_jointly(holders, need or len(holders), job.content(), None if region else claim.profile, household)
    if region and result.box:
        result = replace(result, box=region.on_the_page(result.box))
    if claim.policy:
        return in_doubt(result, f"The policy {claim.policy!r} is unknown, since only a line keeps policies.")
    doubt = doubt_about_signers(claim.signers, claim.need, len(holders)) or (job.cheque and job.cheque.imbalance)
    return in_doubt(result, doubt) if doubt else result


def _cheques_in(entry: Entry) -> list[cash_letter.Cheque]:
    with suppress(UnreadableError, OSError):  # the job's result will name the cause
        if entry.is_cash_letter():
            return cash_letter.cheques_in(entry.content())
    return []
