import os
import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]


def test_the_demo_runs_from_a_built_wheel_outside_the_checkout(tmp_path):
    site = tmp_path / "site"
    subprocess.run([sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--target", site, ROOT], check=True)
    assert sum(file.stat().st_size for file in (site / "paraph/models").iterdir()) < 10 * 2**20
    assert (site / "paraph/evaluation/report.html").exists()
    assert (site / "paraph/workers/gateway/static/desk.js").exists()
    assert {entry.name for entry in site.iterdir() if entry.suffix != ".dist-info"} == {"bin", "paraph"}
    for name in ("common", "tasks", "workers"):
        (tmp_path / f"{name}.py").write_text("raise SystemExit('this module belongs to the user')")

    environment = os.environ | {"PYTHONPATH": f"{tmp_path}{os.pathsep}{site}"}
    demo = subprocess.run([site / "bin/paraph", "demo"], env=environment, cwd=tmp_path, capture_output=True, text=True)
    assert demo.returncode == 0, demo.stderr
    assert re.findall(r"^(.+?) +\d{7} +\d+ +([\d.]+) +(\w+)", demo.stdout, re.MULTILINE) == [
        ("genuine", "1250.00", "pay"),
        ("a skilled forgery", "1250.00", "refer"),
        ("signed by a stranger", "1250.00", "refer"),
        ("not signed", "1250.00", "refer"),
        ("one of two holders", "1250.00", "pay"),
        ("one of two holders", "25000.00", "refer"),
        ("both holders", "25000.00", "pay"),
        ("the first again", "1250.00", "refer"),
        ("no card on file", "1250.00", "refer"),
    ]
