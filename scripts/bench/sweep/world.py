"""One binary with its own home, repository and server, and the times of the calls that are made to it."""

import http.client
import json
import os
import resource
import subprocess
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from enum import Enum
from pathlib import Path
from typing import Any

from postgres import free_port

from ..measure import Sample

# On a busy machine, CLOCK=cpu counts the processor time of Nexus's processes instead of the time that passes.
COUNTS_CPU = os.environ.get("CLOCK") == "cpu"


class Floor(Enum):
    """The least that a call must do, as the names of samples to add up."""

    START = ("nexus --version",)
    START_AND_WRITE = ("nexus --version", "two disk syncs")
    REPLY = ("GET /health",)
    REPLY_AND_WRITE = ("GET /health", "two disk syncs")
    LOG = ("hashing the database",)
    REPOSITORY = ("git grep",)
    # It reads the sources of the batch, which have about as many figures as those of the long case.
    CASES = ("nexus claims",)


@dataclass(frozen=True)
class Size:
    providers: int
    requests: int
    verifications: int
    calls: int
    plans: int
    branches: int
    cases: int
    # In the source of the long case.
    sentences: int


SMALL = Size(providers=6, requests=10, verifications=4, calls=20, plans=1, branches=1, cases=1, sentences=5)
LARGE = Size(
    1_000, requests=8_000, verifications=2_000, calls=26_000, plans=50, branches=8, cases=1_000, sentences=20_000
)


class Failed(Exception):
    """A call did not work, so its time would mean nothing."""


def cpu_seconds(pids: Sequence[int]) -> float:
    """Of these running processes, and of all children that have ended."""
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    # This is the clock that Linux's `clock_getcpuclockid` gives, which Python does not offer.
    running = sum(time.clock_gettime(~pid << 3 | 2) for pid in pids)
    return children.ru_utime + children.ru_stime + running


class World:
    def __init__(self, binary: str, size: Size, folder: Path, database: str = "", is_baseline: bool = False) -> None:
        self.binary, self.size, self.folder, self.is_baseline = binary, size, folder, is_baseline
        self.home, self.repo = folder / "home", folder / "repo"
        self.repo.mkdir(parents=True)
        self.env = {name: value for name, value in os.environ.items() if not name.startswith("NEXUS_")}
        self.env |= {"NEXUS_HOME": str(self.home), "NEXUS_DATABASE_URL": database, "NEXUS_MODEL": "none"}
        self.env |= {"NEXUS_OFFLINE_AFTER": "9999", "NEXUS_SPOT_CHECKS": "0", "NEXUS_LOG": "error"}
        self.samples: dict[str, Sample] = {}
        self.floors: dict[str, Floor] = {}
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.server: subprocess.Popen[bytes] | None = None
        self.token = self.run("token create --role operator")[0]["token"]
        self.consumer_key = ""
        # The round that is being played, by which scenarios name what they make.
        self.round = 0

    def record(self, name: str, floor: Floor, seconds: float) -> None:
        self.samples.setdefault(name, Sample()).times.append(seconds)
        self.floors[name] = floor

    @contextmanager
    def timed(self, name: str, floor: Floor, *pids: int) -> Iterator[None]:
        """What follows a comma in `name` is a variant of the interface before it."""
        start = cpu_seconds(pids) if COUNTS_CPU else time.perf_counter()
        yield
        end = cpu_seconds(pids) if COUNTS_CPU else time.perf_counter()
        self.record(name, floor, end - start)

    def output(self, words: str, *args: object, stdin: str = "", env: Mapping[str, str] = {}) -> bytes:
        command = [self.binary, *words.split(), *map(str, args)]
        done = subprocess.run(
            command, input=stdin.encode(), capture_output=True, cwd=self.repo, env={**self.env, **env}
        )
        if done.returncode not in (0, 1):
            raise Failed(f"nexus {words}: {done.stderr.decode()}")
        return done.stdout

    def run(self, words: str, *args: object) -> list[Any]:
        """A command that is not timed."""
        return [json.loads(line) for line in self.output(f"--json {words}", *args).splitlines()]

    def command(
        self, words: str, *args: object, floor: Floor = Floor.START, variant: str = "", **options: Any
    ) -> bytes:
        """Times a command. Options that are among `words` name a variant, as `variant` does."""
        name = "nexus " + words.replace(" --", ", --", 1) + (f", {variant}" if variant else "")
        try:
            with self.timed(name, floor):
                return self.output(words, *args, **options)
        except Failed:
            # An older binary lacks some commands and options.
            if self.is_baseline:
                return b""
            raise

    def write(self, words: str, *args: object, **options: Any) -> bytes:
        """Times a command that changes the log."""
        return self.command(words, *args, floor=Floor.START_AND_WRITE, **options)

    def start(self, words: str, *args: object, **options: Any) -> "subprocess.Popen[bytes]":
        command = [self.binary, *words.split(), *map(str, args)]
        return subprocess.Popen(command, stdout=subprocess.PIPE, cwd=self.repo, env=self.env, **options)

    def serve(self, dispute_window: int) -> None:
        self.stop()
        self.server = self.start("serve --repo . --listen", self.port, "--dispute-window", dispute_window)
        assert self.server.stdout
        self.server.stdout.readline()

    def stop(self) -> None:
        if self.server:
            self.server.terminate()
            self.server.communicate()
            self.server = None

    @property
    def pid(self) -> int:
        assert self.server
        return self.server.pid

    def connect(self) -> http.client.HTTPConnection:
        connection = http.client.HTTPConnection("127.0.0.1", self.port)
        connection.connect()
        return connection

    def send(self, connection: http.client.HTTPConnection, route: str, body: bytes, token: str | None) -> bytes:
        method, path = route.split()
        token = self.token if token is None else token
        connection.request(method, path, body, {"authorization": f"Bearer {token}"} if token else {})
        reply = connection.getresponse()
        text = reply.read()
        # Some routes answer an error with status 200, for the clients of timmeck/nexus.
        if reply.status >= 300 or text.startswith(b'{"error":"'):
            raise Failed(f"{route}: {reply.status} {text[:300]!r}")
        return text

    def call(self, route: str, body: object = None, token: str | None = None) -> Any:
        """A request that is not timed."""
        connection = self.connect()
        try:
            return json.loads(self.send(connection, route, encode(body), token) or "null")
        finally:
            connection.close()

    def route(
        self,
        route: str,
        id: object = "",
        body: object = None,
        token: str | None = None,
        floor: Floor | None = None,
        variant: str = "",
    ) -> Any:
        """Times a request, as the operator unless `token` says otherwise. A query names a variant."""
        floor = floor or (Floor.REPLY if route.startswith("GET") else Floor.REPLY_AND_WRITE)
        name = route.replace("?", ", ?") + (f", {variant}" if variant else "")
        connection, encoded = self.connect(), encode(body)
        try:
            with self.timed(name, floor, self.pid):
                text = self.send(connection, route.replace("{id}", str(id)), encoded, token)
        except Failed:
            if self.is_baseline:
                return None
            raise
        finally:
            connection.close()
        # No scenario needs what is in a long reply.
        return json.loads(text) if text.startswith((b"{", b"[")) and len(text) < 1_000_000 else text


def encode(body: object) -> bytes:
    return b"" if body is None else json.dumps(body).encode()
