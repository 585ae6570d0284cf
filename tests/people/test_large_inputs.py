"""Inputs that take other ways through the line, to save memory. `make bench PARTS=memory` measures that."""

import os
import subprocess
import sys

import paraph
from paraph.common.stores.redis.backlog import Lease
from paraph.common.workflows.intake import Comparison
from paraph.packing import pack
from paraph.tasks.message import StepMessage
from paraph.tasks.progress import MOST_OVERLAYS, Progress
from paraph.verification import signatures_of, verify_jointly
from tests.signatures import fresh, fresh_cheque, opened, saved


def test_many_signers_by_many_signatures_get_the_librarys_result(line, enrol):
    signers, pages = [enrol(hand) for hand in (1, 2, 3)], MOST_OVERLAYS // 3 + 1
    first, *rest = (opened(cheque) for cheque in [fresh_cheque(2), *[fresh_cheque(4)] * (pages - 1)])
    document = saved(first, "TIFF", save_all=True, append_images=rest)
    result = line.verify(signers[0], document, signers=signers, need="any")
    templates = {signer: line.stores.templates.current(signer) for signer in signers}
    expected = verify_jointly(templates, 1, document, None, {})
    assert (result["signatures"], result["score"], result["decision"]) == (pages, expected.score, expected.decision)
    assert result["matches"][0]["signer"] == signers[1]
    assert line.redis.keys("paraph:parcel:*") == []


def test_an_upload_that_is_spooled_to_disk_is_the_same_scan_as_one_in_the_bucket(line, enrol):
    signer, large = enrol(), fresh(1) + bytes(6 * 2**20)
    status, submitted = line.api("POST", "/scans", large, signer=signer, name="large")
    line.put_scan(submitted["key"], large)
    [result] = line.wait_for(submitted["key"])
    assert (status, result["id"], result["decision"]) == (202, submitted["id"], paraph.Decision.ACCEPT)


def test_a_process_that_has_replaced_a_large_one_can_take_up_a_chain_in_its_middle(line, templates):
    signer, template = "taken-up-midway", templates["envelope"]
    line.stores.templates.put(signer, template)
    progress = Progress.preprocess({signer: template}, signatures_of(fresh(1)))
    message = StepMessage(
        Lease("job", "token"), "", Comparison("id", [signer], {signer: template.id}, {}), pack(progress)
    )
    script = (
        "import sys; from paraph.tasks import verify; from paraph.common.stores.line import the_line; "
        "verify._opened(the_line(), verify.unpack(sys.stdin.buffer.read()))"
    )
    subprocess.run([sys.executable, "-c", script], input=pack(message), env=os.environ | line.environment, check=True)
