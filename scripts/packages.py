"""Real source code from the registries, kept under `target/`."""

import json
import subprocess
import sys
import tarfile
from pathlib import Path

ROOT = Path(__file__).parents[1]
CACHE = ROOT / "target/packages"


def run(*command: str | Path, cwd: Path | None = None) -> str:
    return subprocess.run(command, cwd=cwd, stdout=subprocess.PIPE, check=True, text=True).stdout


def npm(name: str, version: str) -> Path:
    folder = CACHE / f"{name.replace('/', '-')}-{version}"
    if not (folder / "package").exists():
        folder.mkdir(parents=True, exist_ok=True)
        archive = folder / run("npm", "pack", "--silent", "--ignore-scripts", f"{name}@{version}", cwd=folder).strip()
        with tarfile.open(archive) as packed:
            packed.extractall(folder, filter="data")
    return folder / "package"


def pypi(name: str, version: str) -> Path:
    folder = CACHE / f"{name}-{version}"
    if not folder.exists():
        options = ["--quiet", "--disable-pip-version-check", "--no-deps", "--no-compile", "--only-binary=:all:"]
        run(sys.executable, "-m", "pip", "install", *options, "--target", folder, f"{name}=={version}")
    return folder


def crate(name: str) -> Path:
    """One of our own dependencies."""
    host = run("rustc", "--print", "host-tuple").strip()
    listed = json.loads(run("cargo", "metadata", "--format-version=1", "--filter-platform", host, cwd=ROOT))
    return next(Path(each["manifest_path"]).parent for each in listed["packages"] if each["name"] == name)
