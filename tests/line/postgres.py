"""A real PostgreSQL server: the one on PATH, or else conda-forge's."""

import os
import secrets
import shutil
import signal
import socket
import subprocess
import tempfile
from contextlib import suppress
from functools import cache
from pathlib import Path

import psutil
import psycopg

from paraph.workers.stack.programs import find_program
from tests.commands import eventually

NOBODY = 65534


@cache
def unprivileged():
    """PostgreSQL refuses to run as root. Gives a command's prefix, and options for Popen."""
    if os.getuid():
        return [], {}
    renamed = ["unshare", f"--map-user={NOBODY}", f"--map-group={NOBODY}"]  # which can still read root's cache
    if shutil.which("unshare") and subprocess.run([*renamed, "true"]).returncode == 0:
        return renamed, {}
    return [], {"user": NOBODY, "group": NOBODY}


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


class Postgres:
    def __init__(self, host="127.0.0.1", port=None, user="paraph", password=None):
        self.host, self.port, self.user = host, port or free_port(), user
        self._password = password or secrets.token_hex(12)
        self._programs = find_program("postgres", "postgresql").resolve().parent

    def __enter__(self):
        self._folder = Path(tempfile.mkdtemp(prefix="paraph-postgres-"))
        (self._folder / "password").write_text(self._password)
        if unprivileged()[1]:
            os.chown(self._folder, NOBODY, NOBODY)
            (self._folder / "password").chmod(0o644)
        options = ["--no-sync", "--encoding=UTF8", "--locale=C", "--auth=scram-sha-256", "--pwfile=password"]
        assert self._launch("initdb", f"--username={self.user}", *options).wait() == 0
        with (self._folder / "data/pg_hba.conf").open("a") as rules:
            rules.write("host all all samenet scram-sha-256\n")
        self._start()
        return self

    def __exit__(self, *_):
        self.process.send_signal(signal.SIGQUIT)
        self.process.wait()
        shutil.rmtree(self._folder)

    def url(self, database):
        return f"postgresql://{self.user}:{self._password}@{self.host}:{self.port}/{database}"

    def new_database(self, name=None):
        name = name or f"line_{secrets.token_hex(4)}"
        with psycopg.connect(self.url("postgres"), autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return self.url(name)

    def crash(self):
        """Kills every process of the server, and starts it again."""
        server = psutil.Process(self.process.pid)
        server.suspend()
        backends = server.children()
        for process in (server, *backends):
            with suppress(psutil.NoSuchProcess):
                process.kill()
        self.process.wait()
        psutil.wait_procs(backends, timeout=3)
        self._start()

    def _start(self):
        self.process = self._launch("postgres", "-h", self.host, "-p", str(self.port), "-k", "")

        def answers():
            assert self.process.poll() is None, (self._folder / "log").read_text()
            with suppress(psycopg.OperationalError), psycopg.connect(self.url("postgres")):
                return True

        eventually(answers)

    def _launch(self, program, *arguments):
        prefix, options = unprivileged()
        with (self._folder / "log").open("a") as log:
            command = [*prefix, self._programs / program, "-D", "data", *arguments]
            return subprocess.Popen(command, cwd=self._folder, stdout=log, stderr=log, **options)
