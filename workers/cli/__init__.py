"""The command `paraph`. Each command imports what it needs when it runs, so that the others start quickly."""

import gc
import io
import os
import sys
import traceback

import typer

from paraph.errors import ParaphError
from paraph.workers.cli import (
    administration,
    backups,
    batches,
    client,
    exporting,
    folder,
    mandates,
    measuring,
    serving,
    signers,
    submitting,
    training,
)
from paraph.workers.cli.output import printable
from paraph.workers.cli.shortcut import arguments_to_verify_one_file

ERROR, CRASH, INTERRUPTED = 2, 3, 130  # 1 means "not accepted"

app = typer.Typer(
    help="Checks handwritten signatures: enrol once on a tablet or from paper, then verify scans.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
ON_THE_LINE = (serving, submitting, client, batches, exporting, mandates, signers, administration, backups)
for group in (folder, *ON_THE_LINE, measuring, training):
    app.add_typer(group.commands)


def main() -> None:
    # Work is spread over processes, and more threads in each would only compete.
    for variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "OPENCV_FOR_THREADS_NUM"):
        os.environ.setdefault(variable, "1")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # Windows gives a file or a pipe a code page of 256 letters
    gc.set_threshold(50_000)  # imports make many objects and no garbage
    try:
        if arguments := arguments_to_verify_one_file(sys.argv[1:]):
            folder.verify(**arguments)
        else:
            app(prog_name="paraph")
    except typer.Exit as ending:
        sys.exit(ending.exit_code)
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
    except (ParaphError, OSError) as error:
        print("\n".join(map(printable, f"Error: {error}".split("\n"))), file=sys.stderr)
        sys.exit(ERROR)
    except Exception:
        traceback.print_exc()
        sys.exit(CRASH)
    finally:
        gc.freeze()  # or Python would search all objects for garbage on its way out
