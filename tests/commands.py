"""Runs the real command."""

import json
import os
import shutil
import subprocess
import sys
import time

import pytest

PARAPH = [sys.executable, "-m", "paraph.workers"]


def run(*arguments, environment=None, cwd=None, typed=None):
    command = [*PARAPH, *map(str, arguments)]
    return subprocess.run(
        command, env=os.environ | (environment or {}), cwd=cwd, input=typed, capture_output=True, text=True, timeout=300
    )


def json_lines(finished):
    return [json.loads(line) for line in finished.stdout.splitlines()]


def eventually(condition, seconds=90, pause=0.1):
    """The condition's first true value. The limit only ends a test that would hang."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "It never happened."
        time.sleep(pause)
    return value


def promtool(*arguments, **options):
    if not shutil.which("promtool"):
        pytest.skip("needs promtool, which comes with Prometheus")
    return subprocess.run(["promtool", *arguments], **options).returncode
