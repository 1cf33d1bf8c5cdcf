"""Nexus against other people's programs. `.ci/run` installs them."""

import json
import os
import socket
import subprocess
import sys
import time
from pathlib import Path

import pytest
from postgres import Postgres, free_port
from servers import Providers, Server

HERE = Path(__file__).parent
ROOT = HERE.parents[1]
RELEASE = ROOT / "target/release"
NEXUS = os.environ.get("NEXUS", str(RELEASE / "nexus"))
PACKAGES = ROOT / "node_modules/@modelcontextprotocol"
EVERYTHING = ["node", "--import", str(HERE / "loopback.js"), str(PACKAGES / "server-everything/dist/index.js")]
FILESYSTEM = ["node", str(PACKAGES / "server-filesystem/dist/index.js")]
FIXTURE = [sys.executable, str(HERE / "fixture_server.py")]


class Home:
    """One identity with its log."""

    def __init__(self, folder, database="", project="", cwd=None):
        self.folder, self.database, self.cwd = folder, database, cwd
        settings = [f"NEXUS_HOME={folder}", f"NEXUS_DATABASE_URL={database}", f"NEXUS_PROJECT={project}"]
        self.command = ["env", *settings, NEXUS]

    def run(self, *args, stdin=None):
        command = [*self.command, *map(str, args)]
        return subprocess.run(command, input=stdin, capture_output=True, text=True, cwd=self.cwd)

    def token(self, role, *options):
        return self.json("token", "create", "--role", role, *options)[0]["token"]

    def keys(self):
        (self.folder / "keys.json").write_text(self.run("key", "export").stdout)
        return self.folder / "keys.json"

    def json(self, *args):
        done = self.run(*args, "--json")
        assert done.returncode == 0, done
        return [json.loads(line) for line in done.stdout.split("\n") if line]

    def pay(self, count=1):
        calls = [{"jsonrpc": "2.0", "id": n, "method": "tools/call", "params": {"name": "pay"}} for n in range(count)]
        done = self.run("proxy", "--", RELEASE / "examples/ledger_server", stdin="\n".join(map(json.dumps, calls)))
        assert done.stdout.count("paid") == count

    def check(self, pack, trust, *options):
        return json.loads(self.run("pack", "verify", "-", "--trust", trust, "--json", *options, stdin=pack).stdout)

    def assert_sound(self, trust):
        """The log audits, every call has an outcome, and every pack verifies. Returns the number of calls."""
        self.json("log", "audit")
        entries = self.json("log", "list")
        traces = {entry["trace_id"] for entry in entries}
        assert traces == {entry["trace_id"] for entry in entries if entry["kind"] == "execution"}
        for trace in traces:
            assert self.check(self.run("pack", "export", trace, "--disclose").stdout, trust)["verified"]
        return len(traces)


class World:
    """A caller's home, a tool's home, a trust file for both, and the servers that a test starts."""

    def __init__(self, folder):
        self.folder = folder
        self.caller, self.tool = Home(folder / "caller"), Home(folder / "tool")
        self.trust = folder / "trust.json"
        self.trust.write_text(self.caller.run("key", "export").stdout + self.tool.run("key", "export").stdout)
        self.processes = []

    def side(self, side):
        return [*getattr(self, side).command, "proxy", "--side", side, "--trust", str(self.trust)]

    def sidecars(self, count, server):
        """The command of a stdio server behind this many sidecars."""
        both = [*self.side("caller"), "--", *self.side("tool"), "--"]
        return [[], [*self.caller.command, "proxy", "--"], both][count] + server

    def serve(self, command, port=None):
        """Starts a server, with `PORT` in its arguments and environment, and returns its address."""
        port = port or free_port()
        command = [str(port) if word == "PORT" else str(word) for word in command]
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        self.processes.append(subprocess.Popen(command, env={**os.environ, "PORT": str(port)}, **quiet))
        eventually(lambda: is_open(port))
        return f"http://127.0.0.1:{port}"

    def listen(self, proxy, *server):
        return self.serve([*proxy, "--listen", "PORT", "--no-token", *server]) + "/mcp"

    def stop(self):
        for process in reversed(self.processes):
            process.terminate()
            process.wait()


def git(folder, *args):
    identity = ["-c", "user.name=Local", "-c", "user.email=local@example.com"]
    subprocess.run(["git", *identity, *args], cwd=folder, capture_output=True, check=True)


def is_open(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def eventually(is_so):
    deadline = time.monotonic() + 60
    while not is_so():
        assert time.monotonic() < deadline
        time.sleep(0.05)


@pytest.fixture(scope="session")
def postgres():
    with Postgres() as server:
        yield server


@pytest.fixture(params=["sqlite", "postgres"])
def home(request, tmp_path):
    return Home(
        tmp_path / "home", request.getfixturevalue("postgres").new_database() if request.param == "postgres" else ""
    )


@pytest.fixture
def world(tmp_path):
    world = World(tmp_path)
    yield world
    world.stop()


@pytest.fixture
def serve():
    servers = []
    yield lambda *args, **options: servers.append(Server(*args, **options)) or servers[-1]
    for server in servers:
        server.kill()


@pytest.fixture
def providers():
    providers = Providers()
    yield providers
    providers.shutdown()
