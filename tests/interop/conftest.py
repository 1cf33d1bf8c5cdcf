"""Nexus against other people's programs. `.ci/run` installs them."""

import json
import os
import socket
import subprocess
import sys
import time
from pathlib import Path

import pytest

HERE = Path(__file__).parent
RELEASE = HERE.parents[1] / "target/release"
NEXUS = os.environ.get("NEXUS", str(RELEASE / "nexus"))
PACKAGES = HERE / "node_modules/@modelcontextprotocol"
EVERYTHING = ["node", "--import", str(HERE / "loopback.js"), str(PACKAGES / "server-everything/dist/index.js")]
FILESYSTEM = ["node", str(PACKAGES / "server-filesystem/dist/index.js")]
FIXTURE = [sys.executable, str(HERE / "fixture_server.py")]


class Home:
    """One identity with its log."""

    def __init__(self, folder):
        self.folder = folder
        self.command = ["env", f"NEXUS_HOME={folder}", NEXUS]

    def run(self, *args, stdin=None):
        return subprocess.run([*self.command, *map(str, args)], input=stdin, capture_output=True, text=True)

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


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def is_open(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def eventually(is_so):
    deadline = time.monotonic() + 60
    while not is_so():
        assert time.monotonic() < deadline
        time.sleep(0.05)


@pytest.fixture
def world(tmp_path):
    world = World(tmp_path)
    yield world
    world.stop()
