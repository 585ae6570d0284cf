"""The chain that decides a scan: preprocess, overlay, extract, classify."""

from collections.abc import Callable
from dataclasses import replace

from common import verdict
from common.intake import conclude, take_in, uncompared
from common.line import VERIFY, Line
from common.records import Upload
from paraph import steps
from paraph.errors import UnreadableError
from paraph.packing import pack, unpack
from paraph.results import Decision
from paraph.steps import Work
from paraph.template import Template
from paraph.verification import signatures_of, zone_of
from tasks.guard import step
from tasks.parcel import Parcel

Works = dict[str, list[Work]]  # for each signer, one for each signature


@step("paraph.preprocess", VERIFY)
def preprocess(line: Line, parcel: Parcel) -> Parcel | None:
    upload = _upload(parcel)
    scan = take_in(line, parcel.lease, upload)
    if scan is None:
        return None
    works: Works = {signer: [] for signer in scan.templates}
    try:
        for ink in signatures_of(scan.content, zone_of(upload.profile)[0]):
            for signer, template in scan.templates.items():
                works[signer].append(steps.preprocess(template, ink))
    except UnreadableError as error:
        conclude(line, parcel.lease, uncompared(upload, scan.id, Decision.UNREADABLE, str(error)))
        return None
    template_ids = {signer: template.id for signer, template in scan.templates.items()}
    return replace(parcel, scan_id=scan.id, template_ids=template_ids, works=pack(works))


@step("paraph.overlay", VERIFY)
def overlay(line: Line, parcel: Parcel) -> Parcel | None:
    return _advance(line, parcel, steps.overlay)


@step("paraph.extract", VERIFY)
def extract(line: Line, parcel: Parcel) -> Parcel | None:
    return _advance(line, parcel, steps.extract)


@step("paraph.classify", VERIFY)
def classify(line: Line, parcel: Parcel) -> None:
    if opened := _opened(line, parcel):
        result = verdict.decide(line, _upload(parcel), parcel.scan_id, *opened)
        if any([line.erasures.overtook(signer) for signer in parcel.template_ids]):  # noqa: C419  (each one tidies up)
            line.scans.postpone(parcel.lease, delay=0)
        else:
            conclude(line, parcel.lease, result)


def _advance(line: Line, parcel: Parcel, engine_step: Callable[[Template, Work], Work]) -> Parcel | None:
    if opened := _opened(line, parcel):
        templates, works = opened
        advanced = {signer: [engine_step(templates[signer], work) for work in works[signer]] for signer in works}
        return replace(parcel, works=pack(advanced))
    return None


def _opened(line: Line, parcel: Parcel) -> tuple[dict[str, Template], Works] | None:
    """None where a new template or release came mid-chain. It starts over, so that one of each makes the result."""
    found = {signer: line.templates.exactly(signer, wanted) for signer, wanted in parcel.template_ids.items()}
    templates = {signer: template for signer, template in found.items() if template}
    if len(templates) == len(found):
        works: Works = unpack(parcel.works)
        if all(steps.fits(templates[signer], work) for signer in works for work in works[signer]):
            return templates, works
    line.scans.postpone(parcel.lease, delay=0)
    return None


def _upload(parcel: Parcel) -> Upload:
    return Upload.model_validate_json(parcel.job)
