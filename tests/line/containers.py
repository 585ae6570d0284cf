"""Runs each container's exact command and environment as a process, since tests have no container engine."""

import json
import os
import re
import shutil
import subprocess
from base64 import b64decode
from contextlib import contextmanager
from pathlib import Path

import yaml

from paraph.workers.stack.layout import Layout
from paraph.workers.stack.programs import find_program
from tests.commands import PARAPH
from tests.line.postgres import Postgres, free_port
from tests.line.running import QUICK

ROOT = Path(__file__).parents[2]
PORTS = {"postgres": 5432, "redis": 6379, "minio": 9000, "gateway": 8000, "flower": 5555}
STORES = {"redis": "redis-server", "minio": "minio"}


def make_secrets(folder):
    subprocess.run([ROOT / "deploy/make-env"], cwd=folder, check=True)


def compose_config(folder):
    """From a copy of the files. A test may have put its own in `folder`/deploy/config."""
    if not (folder / "deploy").exists():
        copy_deployment(folder)
    compose = [find_program("docker-compose", "docker-compose"), "config", "--format=json"]
    return subprocess.run(compose, cwd=folder, capture_output=True, text=True)


def copy_deployment(folder):
    shutil.copy(ROOT / "docker-compose.yml", folder)
    return shutil.copytree(ROOT / "deploy", folder / "deploy", ignore=shutil.ignore_patterns(".env"))


def compose_containers(folder):
    make_secrets(folder)
    return json.loads(compose_config(folder).stdout)["services"]


def kubernetes_manifests(folder):
    if not (folder / "deploy").exists():
        copy_deployment(folder)
    make_secrets(copy := folder / "deploy/kubernetes")
    return subprocess.check_output([find_program("kustomize", "kustomize"), "build", copy], text=True)


def kubernetes_containers(folder):
    """In Compose's shape."""
    objects = list(yaml.safe_load_all(kubernetes_manifests(folder)))
    maps = {one["metadata"]["name"]: one.get("data", {}) for one in objects if one["kind"] == "ConfigMap"}
    [secrets] = [one["data"] for one in objects if one["kind"] == "Secret"]

    for name, files in maps.items():
        (folder / name).mkdir()
        for file, text in files.items():
            (folder / name / file).write_text(text)

    def resolved(container, pod):
        sources = {one["name"]: str(folder / one["configMap"]["name"]) for one in pod["volumes"] if "configMap" in one}
        mounts = [one for one in container.get("volumeMounts", ()) if one["name"] in sources]
        volumes = [{"type": "bind", "source": sources[one["name"]], "target": one["mountPath"]} for one in mounts]
        environment = {
            k: v for source in container.get("envFrom", ()) for k, v in maps[source["configMapRef"]["name"]].items()
        }

        def expanded(text):  # as the kubelet does: from the variables that came earlier
            return re.sub(r"\$\((\w+)\)", lambda match: environment[match[1]], text)

        for variable in container["env"]:
            if "value" in variable:
                environment[variable["name"]] = expanded(variable["value"])
            elif not (secret := variable["valueFrom"]["secretKeyRef"]).get("optional"):
                environment[variable["name"]] = b64decode(secrets[secret["key"]]).decode()
        command = [expanded(word) for word in container.get("command", []) + container["args"]]
        return container | {"command": command, "environment": environment, "volumes": volumes}

    pods = {
        one["metadata"]["name"]: one["spec"]["template"]["spec"] for one in objects if "template" in one.get("spec", {})
    }
    main = {name: resolved(pod["containers"][0], pod) for name, pod in pods.items()}
    return main | {one["name"]: resolved(one, pod) for pod in pods.values() for one in pod.get("initContainers", ())}


class Containers:
    """With service names, ports and volumes turned into those of this machine."""

    def __init__(self, services, folder, host="127.0.0.1"):
        self.folder, self.host, self.ports, self.processes = folder, host, Layout.of(folder).ports, {}
        self.ports["postgres"] = free_port()
        self.services = {name: self._localised(name, service) for name, service in services.items()}
        self.services["redis"]["command"] += ["--bind", host]

    def _localised(self, name, service):
        (self.folder / name).mkdir()
        text = json.dumps(service | {"environment": {"HOME": "/tmp"} | QUICK | service.get("environment", {})})
        text = re.sub(r'"/(data|tmp)\b', lambda _: f'"{self.folder / name}', text)
        text = re.sub(r"\b(postgres|redis|minio|gateway):(?=\d)|(?<==):(?=\d)", f"{self.host}:", text).replace(
            "0.0.0.0", self.host
        )
        for server, port in PORTS.items():
            text = re.sub(rf"(?<![\w/-]){port}\b", str(self.ports[server]), text)
        for volume in service.get("volumes", ()):
            if volume["type"] == "bind":
                text = text.replace(f'"{volume["target"]}/', f'"{volume["source"]}/')
        return json.loads(text)

    def environment(self, name):
        return {"PATH": os.environ["PATH"]} | self.services[name]["environment"]

    def client_settings(self):
        settings = {name: value for service in self.services.values() for name, value in service["environment"].items()}
        login = f"operator:{settings.get('PARAPH_FLOWER_PASSWORD')}"
        return settings | {
            "PARAPH_REDIS_URL": self.environment("gateway")["PARAPH_REDIS_URL"],
            "PARAPH_API_URL": f"http://{self.host}:{self.ports['gateway']}",
            "PARAPH_FLOWER_URL": f"http://{login}@{self.host}:{self.ports['flower']}",
        }

    def start(self, name):
        service = self.services[name]
        program = service.get("program") or ([find_program(STORES[name])] if name in STORES else PARAPH)
        command = [*program, *(word for word in service["command"] if word != "redis-server")]
        return subprocess.Popen(command, env=self.environment(name), cwd=self.folder / name)

    def restart_stopped(self):
        """What a restart policy does."""
        self.processes |= {name: self.start(name) for name, old in self.processes.items() if old.poll() is not None}

    @contextmanager
    def running(self):
        given = self.environment("postgres")  # the image's entry point does what this helper does
        with Postgres(self.host, self.ports["postgres"], given["POSTGRES_USER"], given["POSTGRES_PASSWORD"]) as server:
            server.new_database(given["POSTGRES_USER"])
            yield from self._with_all_others()

    def _with_all_others(self):
        try:
            for name in sorted(
                self.services.keys() - {"postgres"}, key=lambda name: (name not in STORES, name != "setup")
            ):
                self.processes[name] = self.start(name)
                if name == "setup":
                    assert self.processes[name].wait(120) == 0
                    del self.processes[name]
            yield
        finally:
            for process in self.processes.values():
                process.kill()
                process.wait()
