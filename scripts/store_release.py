"""Writes what this release stores to a new folder of crates/nexus/tests/stored, which every later release must open."""

import argparse
import json
import os
import shutil
import sqlite3
import subprocess
import tempfile
from contextlib import closing
from pathlib import Path

from packages import ROOT, run
from postgres import Postgres

NEXUS = os.environ.get("NEXUS", str(ROOT / "target/release/nexus"))
TOOL = ROOT / "target/release/examples/ledger_server"
# The demo signs the paths of its files into the log, so this one says nothing of the machine.
HOME = Path("/tmp/home")
POLICY = """
approval_seconds = 1
tools.pay.price_from = "/amount"
agents.clerk = { tools = ["pay"], per_day = 500, approve_above = 100, when.pay = "args.amount > 0" }
"""


def store_home(release: Path, scratch: Path) -> None:
    """The demo's log, and then a call that is accepted, one that is refused, and one that waits in vain."""
    run(NEXUS, "demo", "--keep", HOME)
    (scratch / "policy.toml").write_text(POLICY)
    calls = ""
    for amount in 5, 0, 200:
        params = {"name": "pay", "arguments": {"amount": amount}}
        calls += json.dumps({"jsonrpc": "2.0", "id": amount, "method": "tools/call", "params": params}) + "\n"
    proxy = [NEXUS, "proxy", "--policy", str(scratch / "policy.toml"), "--agent", "clerk", "--", str(TOOL)]
    subprocess.run(proxy, input=calls, text=True, stdout=subprocess.DEVNULL, check=True)
    run(NEXUS, "token", "create", "--role", "caller", "--agent", "clerk")
    run(NEXUS, "log", "retain", "--days", "100000")

    for name in "pack.json", "keys.json":
        shutil.copy(HOME / name, release)
    (release / "period.json").write_text(run(NEXUS, "pack", "export", "--since", "2020-01-01", "--disclose"))
    shutil.copytree(HOME / "keys", release / "home/keys")
    for name in "nexus.db", "published.checkpoint":
        shutil.copy(HOME / name, release / "home")


def store_postgres(release: Path, scratch: Path) -> None:
    """The same log, and then a new key and a second project."""
    with Postgres() as server:
        url = server.new_database()
        nexus = ["env", f"NEXUS_HOME={scratch / 'home'}", f"NEXUS_DATABASE_URL={url}", NEXUS]
        run(*nexus, "restore", HOME)
        run(*nexus, "key", "rotate")
        run(*nexus, "project", "create", "shop")
        run(*nexus, "--project", "shop", "wallet", "topup", "operator", "5")
        dump = run("pg_dump", "--no-owner", "--no-privileges", url)
    # A stored leaf has control characters, some of which `splitlines` takes for line breaks.
    statements = [line for line in dump.split("\n") if line and not line.startswith(("--", "\\restrict", "\\unre"))]
    (release / "postgres.sql").write_text("\n".join(statements) + "\n")


def store_guard(release: Path, scratch: Path) -> None:
    """A repository's state with one plan."""
    run("git", "init", "--quiet", cwd=scratch)
    (scratch / "billing.ts").write_text("export function charge(cents: number) {}\n")
    run(NEXUS, "plan", "declare", "--actor", "checkout", "--uses", "billing.ts#charge", cwd=scratch)
    shutil.copytree(scratch / ".git/nexus", release / "guard", ignore=shutil.ignore_patterns("*-journal", "*.lock"))
    with closing(sqlite3.connect(release / "guard/guard.db", isolation_level=None)) as state:
        state.execute("UPDATE plans SET data = json_set(data, '$.worktree', '/repository')")
        state.execute("VACUUM")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("number", help="the folder's name: the next number")
    release = ROOT / "crates/nexus/tests/stored" / parser.parse_args().number
    HOME.mkdir()
    os.environ.update(NEXUS_HOME=str(HOME), NEXUS_DATABASE_URL="")
    try:
        release.mkdir()
        with tempfile.TemporaryDirectory() as scratch:
            for step in store_home, store_postgres, store_guard:
                step(release, Path(scratch))
    finally:
        shutil.rmtree(HOME)


if __name__ == "__main__":
    main()
