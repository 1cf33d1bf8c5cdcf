"""Builds the page that `nexus pack checker` prints. With `--check`, only says whether that is up to date.

Building needs a Rust toolchain with the target wasm32-unknown-unknown.
"""

import base64
import hashlib
import os
import shutil
import subprocess
import sys
from pathlib import Path
from string import Template

ROOT = Path(__file__).resolve().parent.parent
SOURCE = ROOT / "checker"
PAGE = ROOT / "crates/server/checker.html"
TARGET = "wasm32-unknown-unknown"


def sources_hash() -> str:
    own = [SOURCE / name for name in ("Cargo.toml", "lib.rs", "page.html", "page.js", "worker.js")]
    files = [*own, *sorted((ROOT / "crates/evidence/src").rglob("*.rs"))]
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()


def compile_program() -> bytes:
    # So that it has the libraries of the binary, at the same versions.
    shutil.copy(ROOT / "Cargo.lock", SOURCE / "Cargo.lock")
    # A panic's message names a source file, which must not give away this machine's folders.
    cargo_home = Path(os.environ.get("CARGO_HOME", Path.home() / ".cargo"))
    flags = [f"--remap-path-prefix={folder}=" for folder in (ROOT, *(cargo_home / "registry/src").iterdir())]
    folder = ROOT / "target/checker"
    command = ["cargo", "build", "--release", "--target", TARGET, "--target-dir", str(folder)]
    subprocess.run(command, cwd=SOURCE, env={**os.environ, "CARGO_ENCODED_RUSTFLAGS": "\x1f".join(flags)}, check=True)
    return (folder / TARGET / "release/nexus_checker.wasm").read_bytes()


def build() -> None:
    script = (SOURCE / "page.js").read_text()
    page = Template((SOURCE / "page.html").read_text()).substitute(
        program=base64.b64encode(compile_program()).decode(),
        worker=(SOURCE / "worker.js").read_text(),
        page=script,
        page_hash="sha256-" + base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        sources_hash=sources_hash(),
    )
    PAGE.write_text(page)


if __name__ == "__main__":
    if "--check" not in sys.argv:
        build()
    elif sources_hash() not in PAGE.read_text():
        sys.exit(f"{PAGE.relative_to(ROOT)} is older than its sources: run scripts/checker.py")
