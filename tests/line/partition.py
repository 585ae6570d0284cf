"""Runs inside a new network namespace, which holds the stores. Two workers join it from namespaces of their own."""

import json
import os
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import paraph
from tests.commands import PARAPH, eventually
from tests.line.containers import Containers
from tests.line.running import Client
from tests.signatures import genuine, session_of

NETWORK = "192.0.2"  # reserved for documentation
SCANS = 80


def ip(words, inside=()):
    subprocess.run([*inside, "ip", *words.split()], check=True)


def new_host(stack, name, number):
    """The command prefix that runs a program on that host."""
    holder = stack.enter_context(subprocess.Popen(["unshare", "--net", "sleep", "600"]))
    stack.callback(holder.kill)
    eventually(lambda: os.readlink(f"/proc/{holder.pid}/ns/net") != os.readlink("/proc/self/ns/net"))
    inside = ["nsenter", f"--target={holder.pid}", "--net"]
    ip(f"link add {name} type veth peer name wire netns {holder.pid}")
    ip(f"link set {name} master hub up")
    ip(f"address add {NETWORK}.{number}/24 dev wire", inside)
    ip("link set wire up", inside)
    return inside


def main(folder):
    for words in (
        "link set lo up",
        "link add hub type bridge",
        f"address add {NETWORK}.1/24 dev hub",
        "link set hub up",
    ):
        ip(words)
    services = json.loads((folder / "services.json").read_text())
    worker = services.pop("verify")
    del services["flower"]
    with ExitStack() as stack:
        containers = Containers(services | {"east": worker, "west": worker}, folder, host=f"{NETWORK}.1")
        for number, name in enumerate(("east", "west"), 2):
            containers.services[name]["program"] = [*new_host(stack, name, number), *PARAPH]
        stack.enter_context(containers.running())
        line = Client(containers.client_settings())
        line.put_specimen("alice/visit.json", session_of(1))
        eventually(lambda: sum(name.startswith("verify") for name in line.redis.zrange("paraph:alive", 0, -1)) == 2)
        score = paraph.verify(paraph.enroll(session_of(1)), genuine(1)).score

        def passes_with_a_cut(prefix, victim):
            for number in range(SCANS):
                line.put_scan(f"{prefix}{number}", genuine(1))
            eventually(lambda: line.results(prefix), pause=0.01)
            ip(f"link set {victim} nomaster")  # packets vanish, and no connection is closed
            eventually(lambda: containers.restart_stopped() or len(line.results(prefix)) >= SCANS)
            results = line.wait_for(prefix, SCANS)
            ip(f"link set {victim} master hub")
            assert sorted((r["key"], r["score"]) for r in results) == sorted(
                (f"{prefix}{n}", score) for n in range(SCANS)
            )

        passes_with_a_cut("alice/first/", "east")
        passes_with_a_cut("alice/second/", "west")  # so the one that came back must do the work
        assert len(line.results()) == 2 * SCANS


if __name__ == "__main__":
    main(Path(sys.argv[1]))
