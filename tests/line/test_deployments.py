"""What deploy/ and docker-compose.yml describe, and stores other than a plain local MinIO."""

import json
import re
import shutil
import socket
import subprocess
import sys
from contextlib import ExitStack

import kubernetes_validate
import pytest
import trustme
import urllib3
import yaml
from minio.sse import SseCustomerKey

import paraph
from paraph.calibration.scorer import shipped_scorer
from paraph.calibration.thresholds import Rule, made_for, write_rules
from paraph.workers.stack.programs import find_program
from tests.commands import eventually, promtool, run
from tests.line.containers import (
    ROOT,
    Containers,
    compose_config,
    compose_containers,
    copy_deployment,
    kubernetes_containers,
    kubernetes_manifests,
)
from tests.line.running import Client
from tests.signatures import cheque, forged, genuine, session_of


def check_that_it_verifies(line, template):
    line.put_specimen("alice/visit.json", session_of(1))
    for scan in (genuine(1), forged(1), genuine(1)):
        line.put_scan("alice/a scan+1", scan)
    scores = [paraph.verify(template, scan).score for scan in (forged(1), genuine(1))]
    assert sorted(result["score"] for result in line.wait_for("alice/", 2)) == scores


def configure(folder, settings_file):
    """Does what the manual says: adds two files, and takes the comment signs off the lines that name them."""
    rules = made_for(shipped_scorer("elastic"), [Rule("elastic", 5, from_tablet=True, reject=-1.25, accept=1.25)])
    write_rules(rules, folder / "paraph-thresholds.json")
    (folder / "profiles.toml").write_text("[whole]")
    file = folder / settings_file
    file.write_text(re.sub(r"# (.*(thresholds.json|profiles.toml))$", r"\1", file.read_text(), flags=re.MULTILINE))


def check_that_it_is_configured(line):
    result = line.verify("alice", cheque(1, occasion=51), profile="whole")
    assert result["thresholds"] == {"reject": -1.25, "accept": 1.25}
    assert "is unknown" not in result["reason"]


def test_compose_has_no_default_password(tmp_path):
    (tmp_path / ".env").touch()
    assert "run deploy/make-env" in compose_config(tmp_path).stderr


def test_compose_can_scale_its_workers(tmp_path):
    services = compose_containers(tmp_path)
    for name in ("verify", "enroll"):
        assert not {"ports", "container_name"} & services[name].keys()
        assert all(volume["read_only"] for volume in services[name]["volumes"])


def test_the_kubernetes_manifests_fit_their_schemas_and_are_locked_down(tmp_path):
    manifests = list(yaml.safe_load_all(kubernetes_manifests(tmp_path)))
    for manifest in manifests:
        if "keda.sh" not in manifest["apiVersion"]:
            kubernetes_validate.validate(manifest, kubernetes_validate.utils.latest_version(), strict=True)
    pods = [manifest["spec"]["template"]["spec"] for manifest in manifests if "template" in manifest.get("spec", {})]
    assert [pod["securityContext"]["runAsNonRoot"] for pod in pods] == [True] * 8
    containers = [container for pod in pods for container in pod["containers"] + pod.get("initContainers", [])]
    assert all(one["securityContext"]["readOnlyRootFilesystem"] and one["resources"]["requests"] for one in containers)


def test_the_kubernetes_containers_make_a_line_that_passes_its_probes_and_shows_keda_its_backlog(tmp_path, template):
    configure(copy_deployment(tmp_path) / "kubernetes", "kustomization.yaml")
    containers = Containers(kubernetes_containers(tmp_path), tmp_path)

    def passes(name, probe):
        if "exec" in probe:
            return run(*probe["exec"]["command"][1:], environment=containers.environment(name)).returncode == 0
        return urllib3.request("GET", "http://127.0.0.1:{port}{path}".format(**probe["httpGet"])).status == 200

    assert not passes("verify", containers.services["verify"]["livenessProbe"])
    with containers.running():
        line = Client(containers.client_settings())
        check_that_it_verifies(line, template)
        check_that_it_is_configured(line)
        for name in containers.processes.keys() - {"redis"}:
            for probe in ("livenessProbe", "readinessProbe"):
                eventually(lambda name=name, probe=probe: passes(name, containers.services[name][probe]))

        containers.processes["verify"].terminate()
        assert containers.processes["verify"].wait(60) == 0
        for number in range(30):
            line.put_scan(f"alice/{number}", b"")
        scalers = yaml.safe_load_all((ROOT / "deploy/kubernetes/autoscaling.yaml").read_text())
        [trigger] = next(one for one in scalers if one["metadata"]["name"] == "verify")["spec"]["triggers"]
        eventually(lambda: line.redis.zcard(trigger["metadata"]["listName"]) == 30)


def test_the_compose_containers_make_a_line_over_tls(tmp_path, template):
    configure(copy_deployment(tmp_path) / "config", "settings.env")
    containers, authority = Containers(compose_containers(tmp_path), tmp_path), trustme.CA()
    ca, certificate, key = (tmp_path / "certs" / name for name in ("ca.pem", "public.crt", "private.key"))
    ca.parent.mkdir()
    issued = authority.issue_cert("127.0.0.1")
    for pem, file in (
        (authority.cert_pem, ca),
        (issued.cert_chain_pems[0], certificate),
        (issued.private_key_pem, key),
    ):
        pem.write_to_path(file)
    redis_tls = f"--port 0 --tls-port {containers.ports['redis']} --tls-auth-clients no".split()
    containers.services["redis"]["command"] += [*redis_tls, "--tls-cert-file", certificate, "--tls-key-file", key]
    containers.services["minio"]["command"].insert(1, f"--certs-dir={ca.parent}")
    for environment in (service["environment"] for service in containers.services.values()):
        for name, secure in (("PARAPH_REDIS_URL", "rediss:"), ("PARAPH_S3_ENDPOINT", "https:")):
            if name in environment:
                environment |= {name: secure + environment[name].partition(":")[2], "PARAPH_CA_FILE": str(ca)}
    with containers.running():
        line = Client(containers.client_settings(), str(ca))
        check_that_it_verifies(line, template)
        check_that_it_is_configured(line)
        assert eventually(lambda: line.flower("/api/workers?refresh=1").json())

        distrustful = run("status", environment=line.environment | {"PARAPH_CA_FILE": ""})
        assert "certificate verify failed" in distrustful.stdout
        assert "SSLError" in distrustful.stdout

        line.scanner.fput_object("scans", "alice/sealed", ca, sse=SseCustomerKey(bytes(32)))
        assert line.wait_for("alice/sealed")[0]["decision"] == "unreadable"


def test_the_sweep_alone_feeds_the_line_from_seaweedfs(tmp_path, template):
    containers = Containers(compose_containers(tmp_path), tmp_path)
    settings = containers.environment("setup")
    keys = [
        {"accessKey": settings[f"PARAPH_{who}_ACCESS_KEY"], "secretKey": settings[f"PARAPH_{who}_SECRET_KEY"]}
        for who in ("S3", "SCANNER")
    ]
    (tmp_path / "s3.json").write_text(
        json.dumps({"identities": [{"name": "all", "credentials": keys, "actions": ["Admin"]}]})
    )
    with ExitStack() as held:
        names = [f"{part}.port{kind}" for part in ("master", "volume", "filer") for kind in ("", ".grpc")] + [
            "s3.port.grpc"
        ]
        ports = [
            f"-{name}={held.enter_context(socket.create_server(('127.0.0.1', 0))).getsockname()[1]}" for name in names
        ]
    options = (
        "-dir=. -ip=127.0.0.1 -ip.bind=127.0.0.1 -master.telemetry=false -master.volumeSizeLimitMB=16 -volume.max=100"
    )
    s3 = ["-s3", f"-s3.port={containers.ports['minio']}", "-s3.port.iceberg=0", f"-s3.config={tmp_path / 's3.json'}"]
    containers.services["minio"] |= {
        "program": [find_program("weed", "seaweedfs")],
        "command": ["server", *options.split(), *ports, *s3],
    }
    containers.services["setup"]["command"].append("--no-minio")
    with containers.running():
        check_that_it_verifies(Client(containers.client_settings()), template)


def test_workers_in_networks_of_their_own_lose_nothing_when_one_is_cut_off(tmp_path):
    isolated = ["unshare", "--map-root-user", "--net"]
    if not (shutil.which("ip") and shutil.which("unshare")) or subprocess.run([*isolated, "true"]).returncode:
        pytest.skip("needs iproute2 and the right to make network namespaces")
    for program in (["redis-server"], ["minio"], ["postgres", "postgresql"]):
        find_program(*program)  # there is no way out of the namespace to fetch them
    (tmp_path / "services.json").write_text(json.dumps(compose_containers(tmp_path)))
    assert subprocess.run([*isolated, sys.executable, "-m", "tests.line.partition", tmp_path], cwd=ROOT).returncode == 0


@pytest.mark.parametrize(
    "check",
    [
        ["check", "config", "--syntax-only", "prometheus.yml"],
        ["check", "rules", "alerts.yml"],
        ["test", "rules", "alerts.test.yml"],
    ],
    ids=" ".join,
)
def test_promtool_accepts_the_monitoring(check):
    assert promtool(*check, cwd=ROOT / "deploy/monitoring") == 0


def test_the_manual_explains_every_alert():
    alerts = re.findall(r"- alert: (\w+)", (ROOT / "deploy/monitoring/alerts.yml").read_text())
    assert re.findall(r"^## (\w+)", (ROOT / "docs/alerts.md").read_text(), re.MULTILINE) == alerts
