"""Submitting a document, with or without waiting for its result."""

import asyncio
import time
from typing import Annotated, BinaryIO

from fastapi import APIRouter, Depends, Query, Request, Response
from fastapi.concurrency import run_in_threadpool
from pydantic import BaseModel

from paraph.common.records.batches import MOST_FILES
from paraph.common.records.keys import SignerId
from paraph.common.records.scans import ScanResult, Upload, metadata_for, signers_in
from paraph.common.stores.buckets import SCANS
from paraph.common.stores.line import the_line
from paraph.common.workflows.admission import admit
from paraph.common.workflows.intake import result_id_for
from paraph.errors import UnreadableError
from paraph.scans import cash_letter
from paraph.tasks.dispatch import dispatch
from paraph.workers.gateway.access import Anyone
from paraph.workers.gateway.api.parameters import FILE_BODY, FileName, new_key
from paraph.workers.gateway.api.uploads import head_of, uploaded_file

router = APIRouter(tags=["scans"])

POLL_SECONDS = (0.004, 0.25)
Name = Annotated[str | None, Query(max_length=100)]


class Submitted(BaseModel):
    key: str
    id: str | None  # of the result to come; a cash letter has one for each item instead


class Claim:
    def __init__(
        self,
        signer: Annotated[
            SignerId | None,
            Query(min_length=1, max_length=200, description="A cash letter needs none, nor a scan with `account`."),
        ] = None,
        name: FileName = None,
        signers: Annotated[list[str], Query(max_length=20, description="Of a joint account, with commas.")] = [],  # noqa: B006
        need: Annotated[str | None, Query(pattern=r"^(any|all|[1-9][0-9]?)$")] = None,
        policy: Name = None,
        profile: Name = None,
        household: Annotated[list[str], Query(max_length=20, description="Others at the address.")] = [],  # noqa: B006
        batch: Annotated[str | None, Query(max_length=200)] = None,
        batch_size: Annotated[int | None, Query(ge=1, lt=MOST_FILES, description="How many files it has.")] = None,
        account: Name = None,
        amount: Annotated[
            str | None, Query(max_length=100, description="As in 10000.00. Without it, the strictest tier applies.")
        ] = None,
        serial: Name = None,
        routing: Name = None,
        sequence: Name = None,
    ) -> None:
        self.key, self.names_someone = new_key(signer, name), bool(signer or account)
        joint, members = (signers_in(",".join(listed)) for listed in (signers, household))
        cheque = {"account": account, "amount": amount, "serial": serial, "routing": routing, "sequence": sequence}
        self.metadata = metadata_for(
            joint, need, policy, profile, members, {}, batch=batch, batch_size=str(batch_size or ""), **cheque
        )


@router.post("/scans", status_code=202, openapi_extra=FILE_BODY)
async def submit(_: Anyone, request: Request, claim: Annotated[Claim, Depends()], urgent: bool = False) -> Submitted:
    """Puts a document in the bucket `scans`."""
    async with uploaded_file(request) as file:
        submitted, _job = await run_in_threadpool(_store, claim, file, urgent)
    return submitted


@router.post("/verify", openapi_extra=FILE_BODY, responses={202: {"model": Submitted, "description": "Not done yet."}})
async def verify(
    _: Anyone,
    request: Request,
    response: Response,
    claim: Annotated[Claim, Depends()],
    wait: Annotated[float, Query(ge=0, le=60, description="Seconds.")] = 30,
) -> ScanResult | Submitted:
    """Submits a document as urgent, and waits for its result."""
    async with uploaded_file(request) as file:
        if cash_letter.recognises(head_of(file)):
            raise UnreadableError("A cash letter has a result for each cheque. Send it to /api/v1/scans.")
        submitted, job = await run_in_threadpool(_store, claim, file, True)
    began = time.monotonic()
    while (waited := time.monotonic() - began) < wait:
        await asyncio.sleep(min(max(waited / 20, POLL_SECONDS[0]), POLL_SECONDS[1]))
        if result := await run_in_threadpool(the_line().recent_results.get, job):
            return result
    response.status_code = 202
    return submitted


def _store(claim: Claim, file: BinaryIO, is_urgent: bool) -> tuple[Submitted, str]:
    """Stores the scan, and adds it to the backlog without waiting for an event. Returns the answer and the job's id."""
    line, metadata = the_line(), claim.metadata | ({"urgent": "true"} if is_urgent else {})
    if not ((is_letter := cash_letter.recognises(head_of(file))) or claim.names_someone):
        raise UnreadableError("Say whose it is, with `signer` or `account`.")
    stored = line.buckets.put(SCANS, claim.key, file, metadata)
    upload = Upload.of(claim.key, stored.version, stored.etag, metadata)
    if admit(line, upload):
        dispatch(line.scan_jobs)
    result_id = None if is_letter else result_id_for(line, upload, line.ids.scan(claim.key, file))
    return Submitted(key=claim.key, id=result_id), line.ids.upload(upload)
