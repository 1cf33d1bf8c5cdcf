"""Puts the `nexus` binary into the wheel, from where an installer puts it on the PATH."""

import json
import os
import shutil
import subprocess
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface
from packaging.tags import platform_tags


class BinaryHook(BuildHookInterface):  # type: ignore[misc]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        binary = os.environ.get("NEXUS_BINARY") or build(Path(self.root).parents[1])
        if binary is None:
            self.app.display_warning("Cargo was not found, so this wheel has no binary and uses `nexus` from the PATH")
            return
        build_data["shared_scripts"] = {str(Path(binary).resolve()): "nexus" + Path(binary).suffix}
        build_data["pure_python"] = False
        # The binary needs this system's C library or a later one, and no particular Python. PyPI refuses `linux_*`.
        portable = [tag for tag in platform_tags() if not tag.startswith("linux_")]
        build_data["tag"] = f"py3-none-{[*portable, *platform_tags()][0]}"


def build(workspace: Path) -> str | None:
    if not shutil.which("cargo") or not (workspace / "crates/nexus").is_dir():
        return None
    command = ["cargo", "build", "--release", "--locked", "--bin=nexus", "--message-format=json-render-diagnostics"]
    messages = subprocess.run(command, cwd=workspace, stdout=subprocess.PIPE, check=True).stdout.splitlines()
    programs: list[str | None] = [json.loads(message).get("executable") for message in messages]
    return next(filter(None, programs))
