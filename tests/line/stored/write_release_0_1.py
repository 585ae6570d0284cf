"""How release-0.1.tar.xz was written, from synthetic signatures. It must never be written again.

In a checkout of cd2a721: PYTHONPATH=. python THIS_FILE release-0.1.tar.xz
"""

import io
import json
import sys
import tarfile
import tempfile
from pathlib import Path
from urllib.parse import quote

import paraph
from paraph.folder_store import file_name_of
from paraph.synthetic import Signer
from paraph.synthetic.documents import card_of
from tests.commands import eventually, json_lines
from tests.line.running import RunningLine
from tests.signatures import blank, cash_letter, cheque, forged, genuine, session_of


def first_day(line):
    for signer, hand in {"alice": 1, "000000000-77": 3, "Zo\u00eb": 1, "Zoe\u0308": 2, "erased": 3}.items():
        line.put_specimen(f"{quote(signer)}/visit.json", session_of(hand))
        line.enrollment(signer, 5)
    line.put_specimen("alice/intruder.json", session_of(2, range(6)))
    samples = line.enrollment("alice", 11)["samples"]
    for sample in (samples[0], *samples[5:10]):
        line.run("retire", "alice", sample["name"])
    line.put_specimen("paper/card.tif", card_of([Signer(3).sign(occasion) for occasion in range(4)]))
    line.enrollment("paper", 4)
    template = paraph.enroll(session_of(2), method="envelope").to_bytes()
    line.s3.put_object("templates", file_name_of("copied"), io.BytesIO(template), len(template))
    line.api("PUT", "/policies/checked", {"always_review": True})

    for signer, name, scan in [
        ("alice", "good", genuine(1)),
        ("copied", "good", genuine(2)),
        ("erased", "x", genuine(3)),
    ]:
        line.verify(signer, scan, name=name)
    decided = line.verify("alice", forged(1), name="forged")["id"]
    line.api("POST", f"/cases/{decided}/reviews", {"decision": "accept"})
    line.api(
        "POST", f"/cases/{decided}/reviews", {"decision": "reject", "corrects": True, "note": "on second thoughts"}
    )
    line.run("erase", "erased", "--yes")
    eventually(lambda: line.redis.xlen("paraph:results:stream") == 0)  # all have moved to the ledger


def second_day(line):
    line.verify("alice", genuine(1, 51), name="checked", policy="checked")
    line.verify("alice", blank(), name="blank")
    line.verify("awaited", genuine(2, 52), name="early")
    kept = line.verify("paper", genuine(3, 53), name="kept")["id"]
    line.api("POST", f"/cases/{kept}/reviews", {"decision": "accept", "add_reference": True})
    line.enrollment("paper", 5)
    line.put_scan("night.x937", cash_letter([("77/", cheque(3)), ("88/", cheque(1))]))
    line.wait_for("night", 2)
    line.run("account", "set", "reader", "--role=reviewer", typed="a synthetic password\n")
    signers = line.api("GET", "/signers")[1]["signers"]
    return {
        "token": line.run("token", "add", "reader", "--role=reviewer").stdout.strip(),
        "results": line.results(),
        "cursor": line.api("GET", "/results")[1]["cursor"],
        "reviews": json_lines(line.run("export", "reviews", "--format=jsonl")),
        "cases": line.api("GET", "/cases")[1]["cases"],
        "signers": {signer: line.api("GET", f"/signers/{quote(signer)}")[1] for signer in signers},
    }


def anonymous(member):
    return None if ".minio.sys/tmp/" in member.name else member.replace(uid=0, gid=0, uname="", gname="", deep=False)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch, tarfile.open(sys.argv[1], "w:xz") as archive:
        folder = Path(scratch)
        with RunningLine(folder, PARAPH_RESULTS_IN_REDIS_SECONDS="1", PARAPH_AUDIT_SHARE="0") as running:
            first_day(running)
        with RunningLine(folder, PARAPH_AUDIT_SHARE="0") as running:
            (folder / "expected.json").write_text(json.dumps(second_day(running)))
        for name in ("minio", "expected.json"):
            archive.add(folder / name, name, filter=anonymous)
