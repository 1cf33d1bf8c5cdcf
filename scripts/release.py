"""Builds what a release consists of into target/dist, for this machine's platform. It publishes nothing."""

import json
import os
import shutil
import sys
import tempfile
import tomllib
from pathlib import Path

from packages import ROOT, run

DIST = ROOT / "target/dist"
VERSION = tomllib.loads((ROOT / "Cargo.toml").read_text(encoding="utf-8"))["workspace"]["package"]["version"]
PROGRAM = "nexus.exe" if sys.platform == "win32" else "nexus"
# On Windows it is npm.cmd, which a bare name does not start.
NPM = shutil.which("npm") or "npm"


def main() -> None:
    run("cargo", "build", "--release", "--locked", cwd=ROOT)
    shutil.rmtree(DIST, ignore_errors=True)
    DIST.mkdir()
    system, cpu = run("node", "--print", "process.platform + ' ' + process.arch").split()
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, f"nexus-{VERSION}-{system}-{cpu}")
        (folder / "completions").mkdir(parents=True)
        for file in f"target/release/{PROGRAM}", "README.md", "LICENSE", "crates/server/dashboard/LICENSES.md":
            shutil.copy(ROOT / file, folder)
        shutil.copytree(ROOT / "docs", folder / "docs")
        for shell in "bash", "zsh", "fish":
            (folder / f"completions/nexus.{shell}").write_text(run(folder / PROGRAM, "completions", shell))
        shutil.make_archive(str(DIST / folder.name), "gztar", scratch, folder.name)
        manifest = {"name": "nexus-trust", "version": VERSION, "description": "The trust layer for AI agents"}
        manifest |= {"license": "Apache-2.0", "bin": {"nexus": PROGRAM}, "os": [system], "cpu": [cpu]}
        (folder / "package.json").write_text(json.dumps(manifest))
        for package in folder, ROOT / "sdk/node":
            run(NPM, "pack", "--silent", "--pack-destination", DIST, cwd=package)
    os.environ["NEXUS_BINARY"] = str(ROOT / "target/release" / PROGRAM)
    run(sys.executable, "-m", "build", "--wheel", "--outdir", DIST, ROOT / "sdk/python")
    run("cargo", "package", "--workspace", "--no-verify", "--allow-dirty", "--locked", "--quiet", cwd=ROOT)
    for crate in (ROOT / "target/package").glob(f"*-{VERSION}.crate"):
        shutil.copy(crate, DIST)
    print(*sorted(file.name for file in DIST.iterdir()), sep="\n")


if __name__ == "__main__":
    main()
