"""Gives a world what a user has after a while: cases, a repository with branches and plans, and a log."""

import json
import random
import shutil
import subprocess
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import packages

from ..measure import EXAMPLES
from .providers import CONTESTED, QUESTION, URL
from .world import LARGE, World, encode

TOOL = EXAMPLES / "ledger_server"
CLIENT = {"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": {"name": "bench", "version": "1"}}
POLICY = '[tools]\n"*".price = 0.01\n[agents."*"]\ntools = ["*"]\n'
CAPABILITIES = ["law", "tax", "medicine", "travel", "code"]
CONSUMERS = 20
CALLERS = 10
GOODS = ["tiles", "pumps", "cables", "lenses", "valves", "drills", "sacks", "panels", "crates", "tyres", "lamps"]
TOWNS = ["Bergen", "Porto", "Lyon", "Graz", "Cork", "Turku", "Split", "Ghent", "Brno", "Malmo", "Bari", "Riga", "Faro"]


def sentence(number: int) -> str:
    goods, town = GOODS[number % len(GOODS)], TOWNS[number % len(TOWNS)]
    return f"Order {1000 + number} brought {number % 89 + 2} {goods} to {town} for EUR {number * 7 % 900 + 50}."


def batch(world: World) -> list[dict[str, Any]]:
    """Short cases, each with a source of twenty sentences."""
    cases = []
    for case in range(world.size.cases):
        source = " ".join(sentence(case + line) for line in range(20))
        answer = f"{sentence(case + 3)} {sentence(case + 11)}"
        cases.append({"query": "What was ordered?", "answers": [{"agent": "a", "text": answer}], "sources": [source]})
    return cases


def long_case(world: World) -> dict[str, Any]:
    """Three answers, each of which repeats a fiftieth of the source."""
    lines = [sentence(number) for number in range(world.size.sentences)]
    answers = [{"agent": f"a{agent}", "text": " ".join(lines[agent::50])} for agent in range(3)]
    return {"query": "What was ordered?", "answers": answers, "sources": ["\n".join(lines)]}


def write_cases(world: World) -> None:
    cases = batch(world)
    (world.folder / "batch.jsonl").write_text("".join(json.dumps(case) + "\n" for case in cases))
    (world.folder / "texts.json").write_text(json.dumps([{"text": case["sources"][0]} for case in cases]))
    (world.folder / "long.json").write_text(json.dumps(long_case(world)))


def git(world: World, *args: str) -> str:
    identity = ["-c", "user.name=Local", "-c", "user.email=local@example.com", "-c", "gc.auto=0"]
    return packages.run("git", *identity, *args, cwd=world.repo)


def make_repository(world: World) -> None:
    """Both sizes have `click`, which the scenarios work on. The other parts of the benchmark use other packages."""
    shutil.copytree(packages.pypi("click", "8.1.7") / "click", world.repo / "click")
    if world.size == LARGE:
        shutil.copytree(packages.pypi("sympy", "1.13.3") / "sympy", world.repo / "sympy")
        shutil.copytree(packages.pypi("django", "5.1.4") / "django", world.repo / "django", ignore=translations)
        shutil.copytree(packages.npm("three", "0.170.0") / "src", world.repo / "three")
    git(world, "init", "--quiet", "--initial-branch=main")
    git(world, "add", ".")
    git(world, "commit", "--quiet", "--message=Start")

    files = [path for path in git(world, "grep", "--name-only", "^def ", "*.py").split() if "/tests/" not in path]
    files = [path for path in files if path not in ("click/core.py", "click/utils.py")]
    chooser = random.Random(1)
    for branch in range(world.size.branches):
        git(world, "switch", "--quiet", "--create", f"work-{branch}", "main")
        for path in chooser.sample(files, 5):
            text = (world.repo / path).read_text(encoding="utf-8")
            (world.repo / path).write_text(text.replace("\ndef ", "\ndef renamed_", 1), encoding="utf-8")
        git(world, "commit", "--quiet", "--all", "--message=Rename")
    git(world, "switch", "--quiet", "main")
    # The guard reads a file again until it is this old.
    time.sleep(2)
    for plan in range(world.size.plans):
        written, *used = chooser.sample(files, 4)
        world.run(f"plan declare --actor agent-{plan} --writes {written} --uses", *used)


def translations(_: str, names: list[str]) -> list[str]:
    return [name for name in names if name == "locale"]


def listing(number: int) -> dict[str, Any]:
    capability = CAPABILITIES[number // 6 % len(CAPABILITIES)]
    words = random.Random(number).sample(GOODS + TOWNS, 8)
    return {
        "name": f"provider-{number}",
        "endpoint": f"{URL}/{number}",
        "description": f"Desk {number} answers on {', '.join(words)}.",
        "capabilities": [{"name": capability, "price_per_request": 0.01}],
    }


def post_all(world: World, requests: Sequence[tuple[str, object, str | None]]) -> None:
    """Sends each path's body under its token, over several connections."""

    def post_share(first: int) -> None:
        connection = world.connect()
        for path, body, token in requests[first::16]:
            world.send(connection, f"POST {path}", encode(body), token)
        connection.close()

    with ThreadPoolExecutor(16) as pool:
        list(pool.map(post_share, range(16)))


def fill_network(world: World) -> None:
    size = world.size
    world.serve(dispute_window=0)
    post_all(world, [("/api/registry/agents", listing(number), None) for number in range(size.providers)])
    keys = []
    for name in ["shop", *(f"shop-{number}" for number in range(1, min(CONSUMERS, size.providers)))]:
        keys.append(world.call("POST /api/registry/agents", {"name": name, "endpoint": ""})["api_key"])
        world.call(f"POST /api/payments/wallets/{name}/topup", {"amount": 1000})
    world.call("POST /api/payments/wallets/operator/topup", {"amount": 1000})
    world.consumer_key = keys[0]

    requests: list[tuple[str, object, str | None]] = []
    for number in range(size.requests):
        body = {"query": QUESTION, "to_agent": f"provider-{number % size.providers}"}
        requests.append(("/api/protocol/request", body, keys[number % len(keys)]))
    for number in range(size.verifications):
        # The budget covers three answers.
        case = {"query": CONTESTED if number % 4 == 0 else QUESTION, "capability": "law", "budget": 0.03}
        requests.append(("/api/protocol/verify", case, keys[number % len(keys)]))
    random.Random(1).shuffle(requests)
    post_all(world, requests)
    world.call("POST /api/defense/escrows/release-mature")


class McpSession:
    """A command that speaks MCP on its standard input and output."""

    def __init__(self, world: World, words: str, *args: object) -> None:
        self.process = world.start(words, *args, stdin=subprocess.PIPE, stderr=subprocess.DEVNULL)
        self.last_id = 0
        self.ask("initialize", CLIENT)
        self.send_line({"method": "notifications/initialized"})

    def send_line(self, message: dict[str, Any]) -> None:
        assert self.process.stdin
        self.process.stdin.write(encode({"jsonrpc": "2.0", **message}) + b"\n")
        self.process.stdin.flush()

    def send(self, method: str, params: object) -> None:
        self.last_id += 1
        self.send_line({"id": self.last_id, "method": method, "params": params})

    def receive(self) -> bytes:
        assert self.process.stdout
        while b'"id":' not in (line := self.process.stdout.readline()):
            assert line, "the process has ended"
        return line

    def ask(self, method: str, params: object) -> Any:
        self.send(method, params)
        return json.loads(self.receive())["result"]

    def close(self) -> None:
        self.process.communicate()


def fill_calls(world: World) -> None:
    policy = world.folder / "policy.toml"
    policy.write_text(POLICY)
    for caller in range(CALLERS):
        session = McpSession(world, "proxy --name ledger --agent", f"clerk-{caller}", "--policy", policy, "--", TOOL)
        numbers = range(world.size.calls // CALLERS)
        for first in numbers[::50]:
            in_flight = numbers[first : first + 50]
            for number in in_flight:
                tool = "fail" if number % 100 == 1 else "pay" if number % 3 else "echo"
                session.send("tools/call", {"name": tool, "arguments": {"amount": 12.5, "memo": sentence(number)}})
            for _ in in_flight:
                session.receive()
        session.close()


def fill(world: World) -> None:
    write_cases(world)
    make_repository(world)
    fill_network(world)
    fill_calls(world)
    # From here on a payment waits, so that it can be disputed.
    world.serve(dispute_window=3600)


def paid_request(world: World) -> tuple[str, str]:
    """The ids of a new request to `provider-0`, and of its escrow."""
    request = world.call(
        "POST /api/protocol/request", {"query": QUESTION, "to_agent": "provider-0"}, world.consumer_key
    )
    return request["request_id"], world.call("GET /api/defense/escrows?limit=1")["escrows"][0]["escrow_id"]


def open_review(world: World) -> str:
    _, escrow = paid_request(world)
    dispute = world.call(f"POST /api/defense/escrows/{escrow}/dispute", {"reason": "Too vague"}, world.consumer_key)
    return str(dispute["review_id"])


def held_calls(world: World) -> tuple[McpSession, list[str]]:
    """A proxy with two calls that wait for a person, and their ids."""
    policy = world.folder / "strict.toml"
    policy.write_text(POLICY + "approve_above = 0\n")
    session = McpSession(world, "proxy --name ledger --agent clerk-0 --policy", policy, "--", TOOL)
    for amount in 1, 2:
        session.send("tools/call", {"name": "pay", "arguments": {"amount": amount}})
    while len(waiting := world.run("approval list")) < 2:
        assert session.process.poll() is None
    return session, [call["id"] for call in waiting]
