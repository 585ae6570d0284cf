"""No container engine is needed: each container's command and environment runs as a process."""

import json
import os
import subprocess
from contextlib import ExitStack
from pathlib import Path

import paraph
from tests.commands import PARAPH, eventually
from tests.line.running import Client
from tests.signatures import genuine, session_of
from workers.stack.layout import Layout
from workers.stack.programs import find_program

ROOT = Path(__file__).parents[2]
PORTS = {"redis": 6379, "minio": 9000, "gateway": 8000, "flower": 5555}


def compose_config(folder):
    compose = find_program("docker-compose", "docker-compose")
    (folder / ".env").touch()
    command = [compose, "--env-file", folder / ".env", "-f", ROOT / "docker-compose.yml", "config", "--format=json"]
    return subprocess.run(command, capture_output=True, text=True)


def on_this_machine(text, folder, ports):
    for server, port in PORTS.items():
        text = text.replace(f"{server}:{port}", f"127.0.0.1:{ports[server]}")
        text = text.replace(f'"{port}"', f'"{ports[server]}"').replace(f"={port}", f"={ports[server]}")
    return (
        text.replace("=:9000", f"=127.0.0.1:{ports['minio']}")
        .replace("0.0.0.0", "127.0.0.1")
        .replace("/data", str(folder))
    )


def test_compose_has_no_default_password(tmp_path):
    assert "run deploy/make-env" in compose_config(tmp_path).stderr


def test_the_containers_commands_make_a_working_line(tmp_path, template):
    subprocess.run([ROOT / "deploy/make-env"], cwd=tmp_path, check=True)
    ports = Layout.of(tmp_path).ports
    services = json.loads(on_this_machine(compose_config(tmp_path).stdout, tmp_path, ports))["services"]
    services["redis"]["command"] = [*services["redis"]["command"][1:], "--bind", "127.0.0.1"]
    programs = {"redis": [find_program("redis-server")], "minio": [find_program("minio")]}
    with ExitStack() as running:

        def start(name):
            environment = {"PATH": os.environ["PATH"], "HOME": str(tmp_path), **services[name].get("environment", {})}
            command = [*programs.get(name, PARAPH), *services[name]["command"]]
            process = running.enter_context(subprocess.Popen(command, env=environment, cwd=tmp_path))
            running.callback(process.terminate)
            return process

        stores = [start(name) for name in programs]
        assert start("setup").wait(120) == 0
        roles = [start(name) for name in services.keys() - {"setup", *programs}]
        settings = services["setup"]["environment"] | services["gateway"]["environment"]
        line = Client(settings | {"PARAPH_API_URL": f"http://127.0.0.1:{ports['gateway']}"})
        line.put_specimen("alice/visit.json", session_of(1))
        line.put_scan("alice/scan", genuine(1))
        assert line.wait_for("alice/")[0]["score"] == paraph.verify(template, genuine(1)).score
        eventually(lambda: line.run("status").returncode == 0)
        assert all(process.poll() is None for process in stores + roles)
