import os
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
    verdicts = {
        (row[0].partition("/")[2], row[2])
        for row in map(str.split, demo.stdout.splitlines())
        if ".tif" in "".join(row[:1])
    }
    # A skilled forgery may be close enough for a person to look at.
    assert verdicts - {("forged.tif", "review")} == {
        ("genuine-1.tif", "accept"),
        ("genuine-2.tif", "accept"),
        ("forged.tif", "reject"),
        ("stranger.tif", "reject"),
        ("unsigned.tif", "unsigned"),
        ("presented-twice.tif", "review"),
        ("cut-off.tif", "unreadable"),
        ("never-enrolled.tif", "unknown_signer"),
    }
