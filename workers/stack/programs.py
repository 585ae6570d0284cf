"""Finds the programs that the line needs: on PATH, or else fetched once from conda-forge."""

import asyncio
import shutil
import sys
from pathlib import Path

import rattler
from filelock import FileLock
from platformdirs import user_cache_path

from paraph.errors import ConfigurationError

PACKAGES = {"redis-server": "redis-server>=7", "minio": "minio-server>=2025"}


def find_program(name: str, package: str | None = None) -> Path:
    if on_path := shutil.which(name):
        return Path(on_path).absolute()
    cache = user_cache_path("paraph", ensure_exists=True)
    prefix, complete = cache / name, cache / name / "complete"
    with FileLock(cache / f"{name}.lock"):
        if not complete.exists():
            print(f"Fetching {name} from conda-forge into {prefix}", file=sys.stderr)
            try:
                asyncio.run(_install(package or PACKAGES[name], prefix))
            except Exception as error:  # rattler's errors share no base class
                raise ConfigurationError(f"{name} could not be fetched ({error}). Install it on PATH.") from error
            complete.touch()
    return prefix / "bin" / name


async def _install(package: str, prefix: Path) -> None:
    records = await rattler.solve(["conda-forge"], [package], virtual_packages=rattler.VirtualPackage.detect())
    await rattler.install(records, prefix, show_progress=False)
