"""Runs in a mount namespace of its own, where a small file system holds the line and is then filled."""

import subprocess
import sys
from contextlib import suppress
from pathlib import Path

from tests.commands import eventually
from tests.line.running import RunningLine
from tests.signatures import fresh, session_of


def main(folder):
    subprocess.run(["mount", "-t", "tmpfs", "-o", "size=128m", "tmpfs", folder], check=True)
    with RunningLine(folder / "line") as line:
        line.put_specimen("alice/visit.json", session_of(1))
        line.enrollment("alice", 5)
        with line.frozen("verify"):
            line.put_scan("alice/waiting", fresh(1))
            with suppress(OSError), (folder / "filler").open("wb", buffering=0) as filler:
                while filler.write(bytes(2**16)):
                    pass
        status = line.run("status")
        print(status.stdout, status.stderr)
        assert status.returncode == 1
        assert f"The disk that holds {folder / 'line/database'} is full" in status.stdout
        assert "The object store's disk or quota is full" in status.stdout

        (folder / "filler").unlink()
        assert [result["decision"] for result in line.wait_for("alice/")] == ["accept"]
        eventually(lambda: line.run("status").returncode == 0)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
