"""The chain that decides a scan: preprocess, overlay, extract, classify."""

from dataclasses import replace

from paraph.common.records.scans import ScanJob
from paraph.common.stores.errors import OvertakenError
from paraph.common.stores.line import VERIFY, Line
from paraph.common.workflows.cash_letters import split
from paraph.common.workflows.intake import CashLetter, Decided, Finished, NotYet, Ready, take_in, uncompared
from paraph.common.workflows.recording import conclude, decide_and_conclude, finish_without_result
from paraph.errors import UnreadableError
from paraph.packing import pack, unpack
from paraph.results import Decision
from paraph.tasks.leasing import begin, step
from paraph.tasks.message import StepMessage
from paraph.tasks.progress import Progress, Templates
from paraph.verification import signatures_of, zone_of

LARGEST_MESSAGE_BYTES = 2**19


@step("paraph.preprocess", VERIFY)
def preprocess(line: Line, message: StepMessage) -> StepMessage | None:
    job, lease = ScanJob.model_validate_json(message.job), message.lease
    match take_in(line, job, failure=begin(line, line.scan_jobs, lease)):
        case Ready() as scan:
            try:
                progress = _packed(line, _preprocessed(job, scan))
                return replace(message, job=scan.job.model_dump_json(), comparison=scan.comparison, progress=progress)
            except UnreadableError as error:
                conclude(
                    line,
                    lease,
                    Decided(uncompared(scan.job, scan.comparison.result_id, Decision.UNREADABLE, str(error))),
                )
        case Decided() as decided:
            conclude(line, lease, decided)
        case CashLetter() as letter:
            split(line, lease, letter)
        case NotYet(seconds):
            line.scan_jobs.postpone(lease, seconds)
        case Finished():
            finish_without_result(line, lease, job)
    return None


@step("paraph.overlay", VERIFY)
def overlay(line: Line, message: StepMessage) -> StepMessage:
    templates, progress = _opened(line, message)
    progress.overlay(templates)
    return replace(message, progress=_packed(line, progress))


@step("paraph.extract", VERIFY)
def extract(line: Line, message: StepMessage) -> StepMessage:
    templates, progress = _opened(line, message)
    progress.extract(templates)
    return replace(message, progress=_packed(line, progress))


@step("paraph.classify", VERIFY)
def classify(line: Line, message: StepMessage) -> None:
    assert message.comparison is not None
    job = ScanJob.model_validate_json(message.job)
    templates, progress = _opened(line, message)
    decide_and_conclude(line, message.lease, job, message.comparison, templates, progress.works(templates))


def _preprocessed(job: ScanJob, scan: Ready) -> Progress:
    return Progress.preprocess(scan.templates, signatures_of(scan.content, zone_of(job.profile)[0]))


def _packed(line: Line, progress: Progress) -> bytes | str:
    packed = pack(progress)
    return packed if len(packed) <= LARGEST_MESSAGE_BYTES else line.parcels.put(packed)


def _opened(line: Line, message: StepMessage) -> tuple[Templates, Progress]:
    """If a template or a model has changed since the chain began, the scan starts over. No result mixes two."""
    assert message.comparison is not None
    # The templates come first. Loading one imports its method, without which the progress cannot be unpacked.
    found = {signer: line.templates.exactly(signer, one) for signer, one in message.comparison.template_ids.items()}
    templates = {signer: template for signer, template in found.items() if template}
    packed = line.parcels.take(message.progress) if isinstance(message.progress, str) else message.progress
    if packed is None or len(templates) < len(found):
        raise OvertakenError("A template has changed, or Redis has lost the last step's output.")
    progress = unpack(packed)
    if not all(map(progress.fits, templates.values())):
        raise OvertakenError("The model has changed.")
    return templates, progress
