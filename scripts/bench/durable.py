"""A signed, durable MCP call beside `mcp-proxy` and a direct one, and the network's throughput."""

import http.client
import json
import os
import socket
import subprocess
import time
from functools import partial
from pathlib import Path

from packages import ROOT
from postgres import Postgres, free_port

from .measure import BASELINE, EXAMPLES, NEXUS, NODE_MODULES, Sample, Worker, in_turn, peak_megabytes, report

TOOL = EXAMPLES / "ledger_server"
CLIENT = {"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": {"name": "bench", "version": "1"}}
START = {"jsonrpc": "2.0", "id": 0, "method": "initialize", "params": CLIENT}


class OverHttp:
    def __init__(self, *command: str | Path) -> None:
        port = free_port()
        words = [str(port) if word == "PORT" else word for word in command]
        self.process = subprocess.Popen(words, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        while self.process.poll() is None:
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", port)) == 0:
                    break
            time.sleep(0.1)
        self.connection = http.client.HTTPConnection("127.0.0.1", port)
        self.headers = {"content-type": "application/json", "accept": "application/json, text/event-stream"}

    def ask(self, message: object, sample: Sample | None = None) -> None:
        start = time.perf_counter()
        self.connection.request("POST", "/mcp", json.dumps(message).encode(), self.headers)
        reply = self.connection.getresponse()
        assert b'"result"' in (body := reply.read()), body
        if session := reply.getheader("mcp-session-id"):
            self.headers["mcp-session-id"] = session
        if sample:
            sample.times.append(time.perf_counter() - start)
            sample.megabytes = peak_megabytes(self.process.pid)

    def close(self) -> None:
        self.connection.close()
        self.process.terminate()
        self.process.wait()


def calls(scratch: Path) -> None:
    def sync_twice(sample: Sample) -> None:
        start = time.perf_counter()
        for _ in range(2):
            os.write(file, bytes(4096))
            os.fsync(file)
        sample.times.append(time.perf_counter() - start)

    def call(client: Worker | OverHttp, memo: str, sample: Sample) -> None:
        params = {"name": "pay", "arguments": {"amount": 12.5, "memo": memo}}
        client.ask(
            {"jsonrpc": "2.0", "id": f"{len(memo)}-{len(sample.times)}", "method": "tools/call", "params": params},
            sample,
        )

    file = os.open(scratch / "synced", os.O_CREAT | os.O_WRONLY | os.O_APPEND)
    # By default it listens on every interface.
    peer: list[str | Path] = [
        NODE_MODULES / ".bin/mcp-proxy",
        "--host",
        "127.0.0.1",
        "--port",
        "PORT",
        "--server",
        "stream",
    ]
    clients: dict[str, Worker | OverHttp] = {
        "direct, on stdio": Worker(TOOL),
        "nexus proxy, on stdio": Worker(NEXUS, "proxy", "--", TOOL),
        "nexus proxy, over HTTP": OverHttp(NEXUS, "proxy", "--listen", "PORT", "--no-token", "--", TOOL),
        "mcp-proxy, over HTTP": OverHttp(*peer, "--", TOOL),
    }
    for client in clients.values():
        client.ask(START)
    for size in 1_000, 10_000:
        rivals = {name: partial(call, client, "x" * size) for name, client in clients.items()}
        report(f"An MCP call of {size:,} bytes", in_turn(1_000, {"two disk syncs": sync_twice, **rivals}), [0.99])
    for client in clients.values():
        client.close()


def bench(name: str, *args: str, database: str = "") -> None:
    print(f"\n{name} {' '.join(args)}{' on PostgreSQL' if database else ''}", flush=True)
    command = ["cargo", "bench", "--quiet", "--bench", name, "--", *args]
    subprocess.run(command, cwd=ROOT, check=True, env={**os.environ, "NEXUS_DATABASE_URL": database})


def receipts(_: Path) -> None:
    bench("receipts")


def network(_: Path) -> None:
    bench("network")
    with Postgres() as server:
        bench("network", database=server.new_database())


def network_beside(_: Path) -> None:
    """Takes turns with NEXUS_BASELINE, the path of an earlier binary."""
    if not BASELINE:
        return
    bench("network", "beside", BASELINE)
    with Postgres() as server:
        bench("network", "beside", BASELINE, database=server.new_database())


def history(_: Path) -> None:
    bench("network", "history")


def dashboard(_: Path) -> None:
    subprocess.run(["npm", "test", "--silent"], cwd=ROOT, check=True, env={**os.environ, "BENCHMARK": "1"})
