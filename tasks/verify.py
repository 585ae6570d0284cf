"""The chain that decides a scan: preprocess, overlay, extract, classify."""

from collections.abc import Callable
from dataclasses import replace

from common.intake import conclude, take_in
from common.line import VERIFY, Line
from common.records import Upload
from paraph import steps
from paraph.errors import UnreadableError
from paraph.packing import pack, unpack
from paraph.results import Decision, Result
from paraph.steps import Work
from paraph.template import Template
from tasks.guard import step
from tasks.parcel import Parcel


@step("paraph.preprocess", VERIFY)
def preprocess(line: Line, parcel: Parcel) -> Parcel | None:
    scan = take_in(line, parcel.lease, _upload(parcel))
    if scan is None:
        return None
    parcel = replace(parcel, scan_id=scan.id, template_id=scan.template.id)
    try:
        work = steps.preprocess(scan.template, scan.content)
    except UnreadableError as error:
        return _conclude(line, parcel, Result(Decision.UNREADABLE, str(error)))
    return replace(parcel, work=pack(work)) if work else _conclude(line, parcel, steps.unsigned(scan.template))


@step("paraph.overlay", VERIFY)
def overlay(line: Line, parcel: Parcel) -> Parcel | None:
    return _advance(line, parcel, steps.overlay)


@step("paraph.extract", VERIFY)
def extract(line: Line, parcel: Parcel) -> Parcel | None:
    return _advance(line, parcel, steps.extract)


@step("paraph.classify", VERIFY)
def classify(line: Line, parcel: Parcel) -> Parcel | None:
    return _advance(line, parcel, steps.classify)


def _advance(line: Line, parcel: Parcel, engine_step: Callable[[Template, Work], Work | Result]) -> Parcel | None:
    template = line.templates.exactly(_upload(parcel).signer or "", parcel.template_id)
    if template is None or not steps.fits(template, work := unpack(parcel.work)):
        # A new template or a new release came mid-chain. Start over, so that one of each makes the result.
        line.scans.postpone(parcel.lease, delay=0)
        return None
    outcome = engine_step(template, work)
    return _conclude(line, parcel, outcome) if isinstance(outcome, Result) else replace(parcel, work=pack(outcome))


def _conclude(line: Line, parcel: Parcel, result: Result) -> Parcel | None:
    conclude(line, parcel.lease, _upload(parcel), parcel.scan_id, result)
    return None


def _upload(parcel: Parcel) -> Upload:
    return Upload.model_validate_json(parcel.job)
