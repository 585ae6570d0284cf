"""One supervised program."""

import ctypes
import os
import signal
import subprocess
import sys
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

PAUSE_SECONDS = 1.0  # between starts, so that a program that cannot start does not spin
GRACE_SECONDS = 10.0
PR_SET_PDEATHSIG = 1


@dataclass
class Process:
    name: str
    command: Sequence[str | Path]
    environment: Mapping[str, str]
    folder: Path
    _child: subprocess.Popen[bytes] | None = field(default=None, init=False)
    _started: float = field(default=0, init=False)

    @property
    def log(self) -> Path:
        return self.folder / "logs" / f"{self.name}.log"

    @property
    def has_died(self) -> bool:
        return self._child is not None and self._child.poll() is not None

    def start(self) -> None:
        with self.log.open("ab") as log:
            # It gets its own session, so that Ctrl-C reaches only the supervisor, which then stops the roles in order.
            self._child = subprocess.Popen(
                self.command,
                env=self.environment,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
                preexec_fn=_die_with_parent if sys.platform == "linux" else None,
            )
        self._started = time.monotonic()
        with suppress(OSError):  # on a full disk the line stays up, so that it goes on once there is room
            (self.folder / "pids" / self.name).write_text(f"{self._child.pid}\n")

    def revive(self) -> bool:
        if not self.has_died or time.monotonic() < self._started + PAUSE_SECONDS:
            return False
        self._kill_group()
        self.start()
        return True

    def ask_to_stop(self) -> None:
        if self._child:
            self._child.terminate()

    def wait_or_kill(self) -> None:
        if self._child:
            with suppress(subprocess.TimeoutExpired):
                self._child.wait(GRACE_SECONDS)
            self._kill_group()
            self._child.wait()
            (self.folder / "pids" / self.name).unlink(missing_ok=True)

    def _kill_group(self) -> None:
        assert self._child is not None
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self._child.pid, signal.SIGKILL)


def _die_with_parent() -> None:
    """Has Linux kill this child if the supervisor dies. Otherwise two sets of servers could end up using one folder."""
    ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, signal.SIGKILL)
