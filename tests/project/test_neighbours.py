"""paraph beside a user's own code, and on a system without Unix's modules and calls."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

import paraph
from tests.commands import json_lines, run
from tests.signatures import genuine, session_of

FOLDERS = ("common", "tasks", "workers")
# Python runs this at start-up. Some libraries try Unix's modules only on Unix, so the ban is for paraph's own imports.
AS_ON_WINDOWS = """
import builtins, os, signal, sys

UNIX_ONLY = {"fcntl", "grp", "posix", "pty", "pwd", "resource", "syslog", "termios", "tty"}
import_anywhere = builtins.__import__

def import_on_windows(name, importer=None, *more, **options):
    if name in UNIX_ONLY and (importer or {}).get("__name__", "").startswith("paraph"):
        raise ModuleNotFoundError(name)
    return import_anywhere(name, importer, *more, **options)

builtins.__import__ = import_on_windows
for call in ("fork", "register_at_fork", "killpg", "getuid", "sched_getaffinity", "sync", "setsid", "nice"):
    delattr(os, call)
del signal.SIGHUP, signal.SIGKILL
"""


def users_project(folder, has_init):
    for name in FOLDERS:
        (folder / name).mkdir()
        (folder / name / "settings.py").write_text("OWNER = 'user'")
        if has_init:
            (folder / name / "__init__.py").touch()
    return {"PYTHONPATH": str(folder)}


@pytest.mark.parametrize("has_init", [False, True], ids=["namespace packages", "regular packages"])
def test_a_users_own_common_tasks_and_workers_stay_theirs(tmp_path, has_init):
    environment = users_project(tmp_path, has_init)
    checks = "; ".join(f"import {name}.settings; assert {name}.settings.OWNER == 'user'" for name in FOLDERS)
    subprocess.run([sys.executable, "-c", f"import paraph.tasks.app; {checks}"], cwd=tmp_path, check=True)
    status = run("status", environment=environment, cwd=tmp_path)
    assert "The line's settings are incomplete" in status.stderr


def test_the_folder_commands_need_nothing_that_windows_lacks(tmp_path):
    (tmp_path / "sitecustomize.py").write_text(AS_ON_WINDOWS)
    (tmp_path / "visit.json").write_bytes(session_of(1))
    (tmp_path / "scan.png").write_bytes(genuine(1))
    options = {"environment": {"PYTHONPATH": str(tmp_path)}, "cwd": tmp_path}
    enrolled = run("enroll", "alice", "visit.json", **options)
    assert enrolled.returncode == 0, enrolled.stderr
    verified = run("verify", "alice", "scan.png", "--json", **options)
    assert [result["decision"] for result in json_lines(verified)] == ["accept"], verified.stderr


def test_every_module_of_the_library_can_be_imported_on_windows(tmp_path):
    engine = Path(paraph.__file__).parent
    files = [file.relative_to(engine.parent).with_suffix("") for file in engine.rglob("[a-z]*.py")]
    modules = [".".join(file.parts) for file in files if file.parts[1] not in (*FOLDERS, "training")]
    subprocess.run([sys.executable, "-c", f"{AS_ON_WINDOWS}\nimport {', '.join(modules)}"], cwd=tmp_path, check=True)


def test_up_says_that_it_cannot_run_on_windows(tmp_path):
    script = "from paraph.workers.cli import *; serving.sys = type('Windows', (), {'platform': 'win32'}); main()"
    command = [sys.executable, "-c", script, "up", "--dir=line"]
    finished = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert (finished.returncode, "not on Windows" in finished.stderr, os.listdir(tmp_path)) == (2, True, [])
