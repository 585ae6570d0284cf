"""Follows a how-to page of the manual, as its reader would."""

import os
import re
import subprocess
import sys
from pathlib import Path

DOCS = Path(__file__).parent.parent / "docs"
BLOCK = re.compile(r"^```(sh|csv) ?(\S*)\n(.*?)^```", re.MULTILINE | re.DOTALL)


class HowTo:
    """A block that opens with ```csv NAME is saved as that file, and one that opens with ```sh is run."""

    def __init__(self, page, folder, environment):
        sections = re.split(r"^## (.*)\n", (DOCS / page).read_text("utf-8"), flags=re.MULTILINE)
        self.left = {
            heading: blocks
            for heading, text in zip(["", *sections[1::2]], sections[::2], strict=True)
            if (blocks := BLOCK.findall(text))
        }
        self.folder = folder
        self.environment = os.environ | environment
        self.environment["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"

    def follow(self, heading, status=0):
        """What one section's commands print. The first that does not exit with 0 ends its block, with `status`."""
        printed, statuses = "", {0}
        for kind, name, text in self.left.pop(heading):
            if kind == "csv":
                (self.folder / name).write_text(text, "utf-8")
                continue
            options = {"cwd": self.folder, "env": self.environment, "timeout": 300, "text": True}
            finished = subprocess.run(
                ["bash", "-ec", text], stdout=subprocess.PIPE, stderr=subprocess.STDOUT, **options
            )
            printed += finished.stdout
            statuses.add(finished.returncode)
        assert statuses == {0, status}, printed
        return printed
