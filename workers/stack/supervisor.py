"""Starts the line's processes in order, restarts those that die, and stops them in order."""

import os
import shlex
import shutil
import signal
import socket
import stat
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock, Timeout

from paraph.common.records.roles import Role
from paraph.common.settings import load_settings
from paraph.common.stores.errors import OUTAGES
from paraph.common.stores.line import Line
from paraph.common.workflows.accounts import put_account
from paraph.common.workflows.setup import set_up
from paraph.common.workflows.status import WITHOUT
from paraph.errors import ConfigurationError
from paraph.workers.stack.layout import ADMIN, HOST, Layout, write_private
from paraph.workers.stack.log_rotation import rotate_if_large
from paraph.workers.stack.process import Process
from paraph.workers.stack.processes import roles, stores

START_SECONDS = 180
POLL_SECONDS = 0.1


@dataclass(frozen=True)
class LocalLine:
    line: Line
    layout: Layout
    processes: Sequence[Process]

    def supervise(self, report: Callable[[str], None]) -> None:
        """Runs until it is interrupted."""
        while True:
            for process in self.processes:
                rotate_if_large(process.log)
                if process.revive():
                    report(f"{process.name} had stopped, and was started again. Its log: {process.log}")
            time.sleep(POLL_SECONDS)


@contextmanager
def local_line(folder: Path, workers: int, report: Callable[[str], None]) -> Iterator[LocalLine]:
    """Starts the line, and enters once it is ready. SIGTERM and SIGHUP then raise KeyboardInterrupt, as Ctrl-C does."""
    folder = folder.resolve()
    _make_private(folder)
    _on_stop_signals(signal.default_int_handler)
    with ExitStack() as stack:
        stack.enter_context(_sole_user_of(folder))
        (folder / "env").unlink(missing_ok=True)
        layout = Layout.of(folder)
        os.environ.update(layout.environment())
        line = Line(load_settings())

        servers = stack.enter_context(_running(stores(folder, layout)))
        _wait_for(lambda: _is_set_up(line, layout, report), servers)
        layout.save(folder)
        # Release 0.1 had Redis write an append-only file. Nothing in it is needed, and erasure cannot reach its
        # signatures.
        shutil.rmtree(folder / "redis" / "appendonlydir", ignore_errors=True)
        ours = stack.enter_context(_running(roles(folder, layout, workers)))
        _wait_for(lambda: _is_ready(line, layout), [*servers, *ours])

        settings = (f"{name}={value and shlex.quote(value)}\n" for name, value in layout.environment().items())
        write_private(folder / "env", "".join(settings))
        stack.callback((folder / "env").unlink, missing_ok=True)
        yield LocalLine(line, layout, [*servers, *ours])


def _make_private(folder: Path) -> None:
    """Creates the folders with mode 700, or changes them to it. A shared folder such as /tmp is left as it is."""
    os.umask(0o077)
    for part in (folder, *(folder / name for name in ("database", "logs", "minio", "pids", "redis"))):
        part.mkdir(parents=True, exist_ok=True)
        if part.stat().st_uid == os.getuid() and not part.stat().st_mode & stat.S_ISVTX:
            part.chmod(0o700)


def _is_set_up(line: Line, layout: Layout, report: Callable[[str], None]) -> bool:
    set_up(line, is_minio=True, report=report)
    with line.database.read() as db:
        has_accounts = bool(db.accounts.all())
    if not has_accounts:
        put_account(line, ADMIN, Role.ADMINISTRATOR, layout.admin_password)
    line.heartbeats.forget()  # the heartbeats of the last run would make the line seem ready
    return True


def _is_ready(line: Line, layout: Layout) -> bool:
    for port in layout.ports.values():
        socket.create_connection((HOST, port), timeout=1).close()
    return WITHOUT.keys() <= line.heartbeats.alive().keys()


def _wait_for(condition: Callable[[], bool], processes: Sequence[Process]) -> None:
    deadline, cause = time.monotonic() + START_SECONDS, "A role gave no sign of life."
    while time.monotonic() < deadline:
        for process in processes:
            if process.has_died:
                ending = process.log.read_text(errors="replace")[-1500:]
                raise ConfigurationError(f"{process.name} did not start. The end of {process.log}:\n{ending}")
        try:
            if condition():
                return
        except (*OUTAGES, OSError) as error:
            cause = str(error)
        time.sleep(POLL_SECONDS)
    raise ConfigurationError(f"The line was not ready after {START_SECONDS} s. {cause} See {processes[0].log.parent}.")


@contextmanager
def _running(processes: list[Process]) -> Iterator[list[Process]]:
    try:
        for process in processes:
            process.start()
        yield processes
    finally:
        _on_stop_signals(signal.SIG_IGN)  # a second Ctrl-C must not leave the stores running
        for process in processes:
            process.ask_to_stop()
        for process in processes:
            process.wait_or_kill()


@contextmanager
def _sole_user_of(folder: Path) -> Iterator[None]:
    with suppress(Timeout), FileLock(folder / "lock", blocking=False):
        yield
        return
    raise ConfigurationError(f"Another `paraph up` is using {folder}. Stop it, or choose another folder.")


def _on_stop_signals(handler: Callable[..., object] | signal.Handlers) -> None:
    under_nohup = signal.getsignal(signal.SIGHUP) is signal.SIG_IGN
    for number in (signal.SIGINT, signal.SIGTERM, *([] if under_nohup else [signal.SIGHUP])):
        signal.signal(number, handler)
