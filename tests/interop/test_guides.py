"""Every `sh` block of the manual runs as it is written, from a binary on the PATH."""

import contextlib
import os
import re
import shutil
import signal
import subprocess

import pytest
from conftest import NEXUS, RELEASE, ROOT, Home, git
from postgres import free_port
from servers import days

PAGES = [page for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))] if "```sh\n" in page.read_text()]
# 1 is a result that is not green, which a guide may show. Anything else is a fault.
PRELUDE = 'set -e; nexus() { "$NEXUS" "$@" || [ $? = 1 -a "$1" != pack ]; }\n'


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_the_commands_run(page, tmp_path, providers, postgres):
    folder, home = tmp_path / "work", Home(tmp_path / "home")
    (folder / "src").mkdir(parents=True)
    git(folder, "init")
    shutil.copytree(ROOT / "examples", folder / "examples")
    for name in "a.txt", "b.txt", "contract.txt", "report.pdf":
        (folder / name).write_text(days(30)["answer"])
    for name in "case.json", "cases.jsonl":
        shutil.copy(ROOT / "examples/refund.json", folder / name)
    (folder / "src/users.ts").write_text("export function getUser(id: string) {}")
    home.pay()
    port = free_port()
    stand_ins = {
        "http://localhost:11434": providers.at("models", {"choices": [{"message": {"content": days(30)["answer"]}}]}),
        "postgres://nexus@db.internal/nexus": postgres.new_database(),
        "npx -y @modelcontextprotocol/server-filesystem .": str(RELEASE / "examples/ledger_server"),
        "cargo run --release --": "nexus",
        "cargo test --release": "",
        ":9500": f":{port}",
    }
    script = PRELUDE + "".join(re.findall(r"```sh\n(.*?)```", page.read_text(), re.DOTALL)).replace(
        "curl ", "curl --fail "
    )
    for old, new in stand_ins.items():
        script = script.replace(old, new)
    settings = {"NEXUS": NEXUS, "NEXUS_HOME": str(home.folder), "NEXUS_LISTEN": str(port)}
    with open(tmp_path / "output", "w") as output:
        shell = subprocess.Popen(
            ["bash", "-xc", script],
            cwd=folder,
            env={**os.environ, **settings},
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            start_new_session=True,
        )
        code = shell.wait()
    # A guide may leave its server running.
    with contextlib.suppress(ProcessLookupError):
        os.killpg(shell.pid, signal.SIGKILL)
    assert code == 0, (tmp_path / "output").read_text()[-3000:]
