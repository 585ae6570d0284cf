"""Commands that run the line: all of it on one machine, or one role for a container."""

import os
import sys
import tempfile
import time
from contextlib import suppress
from enum import StrEnum
from pathlib import Path
from shlex import quote
from typing import TYPE_CHECKING, Annotated

from typer import Option, Typer

from paraph.errors import ParaphError
from paraph.workers.cli.client import connected_line

if TYPE_CHECKING:
    from paraph.workers.stack.supervisor import LocalLine

commands = Typer()

Host = Annotated[str, Option(help="The address to listen on.")]
SILENT_SECONDS = 60
LOOPBACK = "127.0.0.1"


class Queue(StrEnum):
    VERIFY = "verify"
    ENROLL = "enroll"


@commands.command()
def demo(
    keep: Annotated[bool, Option("--keep", help="Leave the line and its pages open until Ctrl-C.")] = False,
    files: Annotated[
        Path | None, Option(metavar="NEW_FOLDER", help="Only write its cards, mandates and cash letter there.")
    ] = None,
) -> None:
    """Run a synthetic bank's night on the real line: cards, mandates, a cash letter and the list."""
    if files:
        from paraph.synthetic.bank import write_files

        if files.exists() and any(files.iterdir()):
            raise ParaphError(f"{files} is not empty. Name a new folder, so that nothing of yours is overwritten.")
        write_files(files)
        return
    _refuse_on_windows("demo")
    from paraph.workers.demo import run_a_night
    from paraph.workers.stack.layout import ADMIN
    from paraph.workers.stack.supervisor import local_line

    os.environ.pop("PARAPH_DATABASE_URL", None)  # the demo keeps to its own folder
    print("Starting Redis, MinIO, the gateway, the sweeper, Celery workers and Flower...", flush=True)
    with tempfile.TemporaryDirectory(prefix="paraph-demo-") as folder, local_line(Path(folder), 1, _report) as local:
        run_a_night(Path(folder) / "bank")
        if keep:
            print(
                f"\nLog in as {ADMIN} with the password {local.layout.admin_password}. Ctrl-C stops and removes it all."
            )
            _stay_open(local, Path(folder))
    print("\nThe line has stopped. To try its pages: paraph demo --keep. To keep one running: paraph up --dir line")


@commands.command()
def up(
    folder: Annotated[Path, Option("--dir", file_okay=False, help="Where the line keeps its data.")],
    workers: Annotated[int | None, Option(min=1, help="Processes that verify. [default: one a core]")] = None,
) -> None:
    """Run the whole line on this machine, until Ctrl-C."""
    _refuse_on_windows("up")
    from joblib import cpu_count

    from paraph.workers.stack.supervisor import local_line

    with suppress(KeyboardInterrupt), local_line(folder, workers or cpu_count(), _report) as local:
        print("The line is ready. Its first account is admin, with the password PARAPH_ADMIN_PASSWORD.")
        _stay_open(local, folder)


def _refuse_on_windows(command: str) -> None:
    if sys.platform == "win32":
        raise ParaphError(
            f"`paraph {command}` runs on Linux and macOS, but not on Windows, which Redis and Celery do not support. "
            "Run it in WSL 2, or use docker-compose.yml. `paraph enroll` and `paraph verify` do run here."
        )


def _stay_open(local: LocalLine, folder: Path) -> None:
    for label, server in (("Pages, API", "gateway"), ("S3", "minio"), ("Flower", "flower")):
        print(f"  {label:11} http://{local.layout.address(server)}")
    print(f"The credentials are in {folder / 'env'}. To use the line from another shell:")
    print(f"  set -a; . {quote(str(folder.absolute() / 'env'))}; paraph status", flush=True)
    with suppress(KeyboardInterrupt):
        local.supervise(_report)


def _report(message: str) -> None:
    print(message, flush=True)


@commands.command()
def setup(
    minio: Annotated[bool, Option(help="Also subscribe to events and add the scanner's account.")] = True,
) -> None:
    """Create the buckets and the tables in stores that you run yourself, or upgrade them. It waits for both."""
    from paraph.common.stores.line import the_line
    from paraph.common.workflows.setup import set_up_patiently

    set_up_patiently(the_line(), is_minio=minio, report=_report)
    print("The buckets and the database are ready.")


@commands.command()
def worker(
    queue: Annotated[list[Queue] | None, Option(help="The queue to serve. [default: both]")] = None,
    processes: Annotated[int, Option(min=1)] = 1,
) -> None:
    """Run a Celery worker."""
    _refuse_on_windows("worker")
    from paraph.workers.worker import run_worker

    run_worker(queue or list(Queue), processes)


@commands.command()
def gateway(host: Host = LOOPBACK, port: int = 8000) -> None:
    """Receive bucket events and serve the HTTP API and the pages."""
    from paraph.workers.gateway import run_gateway

    run_gateway(host, port)


@commands.command()
def sweeper() -> None:
    """Find lost work, and feed the webhook."""
    from paraph.workers.sweeper import run_sweeper

    run_sweeper()


@commands.command()
def flower(host: Host = LOOPBACK, port: int = 5555) -> None:
    """Serve Flower, read-only and behind a password."""
    from paraph.workers.flower import run_flower

    run_flower(host, port)


@commands.command()
def probe(
    heartbeat_file: Annotated[Path, Option(envvar="PARAPH_HEARTBEAT_FILE")],
    ready: Annotated[bool, Option("--ready", help="Also check that the three stores answer.")] = False,
) -> None:
    """Check a worker's or sweeper's health. Exits with 0 if it gave a sign of life lately."""
    if not heartbeat_file.exists() or time.time() - heartbeat_file.stat().st_mtime > SILENT_SECONDS:
        raise ParaphError(f"No sign of life in {heartbeat_file} for {SILENT_SECONDS} s.")
    if ready:
        with connected_line() as line:
            line.check_stores()
